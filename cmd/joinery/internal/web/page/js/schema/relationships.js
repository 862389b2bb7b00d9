/** @import { Link, Relationship, Workspace } from '../types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { call, linkOf } from '../api.js';
import { useAction, useText } from '../hooks.js';
import { baseName, LinkName, percent, Problem, Select, submitting, summary } from '../widgets.js';

/** @param {Workspace} workspace */
function useVerdict(workspace) {
  const action = useAction();
  /** @param {'confirm' | 'reject'} verdict @param {Link} link */
  const decide = (verdict, link) => action.run(async (signal) => {
    await call(verdict, linkOf(link), signal);
    await workspace.reload();
  });
  return { ...action, decide };
}

/** A column refers to one table, so a new relationship puts its inferred one out of use. @param {{link: Link, workspace: Workspace}} props */
function Displaced({ link, workspace }) {
  const from = (/** @type {Link} */ { table, columns }) => JSON.stringify([table, columns]);
  const rival = workspace.graph.relationships.find((used) => used !== link && used.origin === 'inferred' && from(used) === from(link));
  return rival && html`<p class="notice warning">This would take the place of <${LinkName} link=${rival} />, which is in use.</p>`;
}

/** A relationship with its evidence, or a rejected link, which has none. @param {{link: Link | Relationship, workspace: Workspace}} props */
export function RelationshipRow({ link, workspace }) {
  const { decide, busy, failure } = useVerdict(workspace);
  const found = 'origin' in link ? link : undefined;
  const waiting = found !== undefined && workspace.graph.candidates.includes(found);
  const certain = found?.origin === 'user' || found?.origin === 'declared';
  // The second click of a double click would land on the row that has taken this one's place.
  const onClick = (/** @type {'confirm' | 'reject'} */ verdict) => (/** @type {MouseEvent} */ event) => event.detail < 2 && decide(verdict, link);
  return html`<div class="relationship">
    <div>
      <${LinkName} link=${link} />
      ${found && html`<p class="muted">
        <span class=${`badge ${waiting ? 'warning' : certain ? 'good' : ''}`}>
          ${found.origin === 'user' ? 'confirmed' : waiting ? 'candidate' : found.origin}${!certain && `, confidence ${percent(Math.floor(found.confidence * 100) / 100)}`}
        </span> ${[summary(found), ...(found.evidence ?? [])].join(' · ')}
      </p>`}
      ${found?.matched === 0 && html`<p class="notice warning">No row matches, so a join on this finds nothing.</p>`}
      ${!certain && html`<${Displaced} link=${link} workspace=${workspace} />`}
      <${Problem} failure=${failure} />
    </div>
    <div class="row">
      ${!certain && html`<button class="accept" disabled=${busy} onClick=${onClick('confirm')}>Accept</button>`}
      ${found && html`<button class="reject" disabled=${busy} onClick=${onClick('reject')}>Reject</button>`}
    </div>
  </div>`;
}

/** @param {{workspace: Workspace}} props */
function AddRelationship({ workspace }) {
  const { decide, busy, failure } = useVerdict(workspace);
  const [ends, setEnds] = useState([{ table: '', column: '' }, { table: '', column: '' }]);
  const { tables } = workspace.graph;
  const [child, parent] = ends;
  const pick = (/** @type {number} */ at, /** @type {string} */ role) => html`
    <${Select} label=${`${role} table`} options=${tables.map((table) => table.name)} value=${ends[at].table}
      onChange=${(/** @type {string} */ table) => setEnds(ends.with(at, { table, column: '' }))} />
    <${Select} label=${`${role} column`} options=${tables.find((table) => table.name === ends[at].table)?.columns.map((column) => column.name) ?? []} value=${ends[at].column}
      onChange=${(/** @type {string} */ column) => setEnds(ends.with(at, { ...ends[at], column }))} />`;
  const link = { table: child.table, columns: [child.column], ref_table: parent.table, ref_columns: [parent.column] };
  const complete = child.column && parent.column && JSON.stringify(child) !== JSON.stringify(parent);
  return html`<form onSubmit=${submitting(() => decide('confirm', link))}>
    <p class="row">${pick(0, 'From')} → ${pick(1, 'To')}<button disabled=${busy || !complete}>Add</button></p>
    <${Displaced} link=${link} workspace=${workspace} />
    <${Problem} failure=${failure} />
  </form>`;
}

/** @param {{workspace: Workspace}} props */
export function RelationshipsView({ workspace }) {
  const { graph, overview } = workspace;
  const filter = useText('');
  /** @param {string} id @param {string} title @param {string} meaning @param {Link[]} links */
  const group = (id, title, meaning, links) => {
    const shown = links.filter((link) => Object.values(linkOf(link)).join(' ').toLowerCase().includes(filter.text.trim().toLowerCase()));
    return shown.length > 0 && html`<section id=${id}>
      <h3>${title} · ${shown.length}</h3><p class="muted">${meaning}</p>
      <div class="card">${shown.map((link) => html`<${RelationshipRow} key=${JSON.stringify(link)} link=${link} workspace=${workspace} />`)}</div>
    </section>`;
  };
  const groups = [
    group('candidates', 'To review', 'Weaker guesses. None is used until you accept it.', graph.candidates),
    group('used', 'In use', 'Answers join on these.', graph.relationships),
    group('rejected', 'Rejected', 'Never used, whatever discovery finds.', overview.rejected),
  ];
  return html`<main class="relationships"><div>
    <header class="row">
      <h1 class="spacer">Relationships</h1>
      <input class="main-field" type="search" aria-label="Filter" placeholder="Filter by table or column" value=${filter.text} onInput=${filter.onInput} />
    </header>
    <p class="muted">Your decisions are saved in <code title=${overview.config}>${baseName(overview.config)}</code>, and outlast every refresh.</p>
    ${graph.stale?.map((entry) => html`<p class="notice warning">${baseName(overview.config)}: ${entry}</p>`)}
    ${groups.some(Boolean) ? groups : html`<p class="empty">${filter.text ? 'Nothing matches.' : 'No relationship was found between these tables.'}</p>`}
    <h3>Add one that was missed</h3>
    <${AddRelationship} workspace=${workspace} />
  </div></main>`;
}
