/** @import { Link, Relationship, Workspace } from '../types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { call, linkOf } from '../api.js';
import { useAction, useText } from '../hooks.js';
import { baseName, LinkName, percent, Problem, Select, submitting, summary } from '../widgets.js';
import { Limited } from './limited.js';

/** @typedef {'confirm' | 'reject' | 'reset'} Verdict */

const OUTCOMES = { confirm: 'is in use', reject: 'is rejected', reset: 'is back to what was inferred' };

/** @param {Link} link */
const endsOf = ({ table, columns, ref_table, ref_columns }) => [`${table}.${columns.join(', ')}`, `${ref_table}.${ref_columns.join(', ')}`];

/** The same in either direction and any case, as on the server. @param {Link} link */
const idOf = (link) => endsOf(link).map((end) => end.toLowerCase()).sort().join('\n');

/** A column refers to one table, so two links from it are rivals. @param {Link} one @param {Link} other */
const areRivals = (one, other) => endsOf(one)[0] === endsOf(other)[0] && idOf(one) !== idOf(other);

/** The verdict that holds now. @param {Link} link @param {Workspace} workspace @returns {Verdict} */
function verdictOn(link, { graph, overview }) {
  if (overview.rejected.some((other) => idOf(other) === idOf(link))) return 'reject';
  return graph.relationships.some((other) => other.origin === 'user' && idOf(other) === idOf(link)) ? 'confirm' : 'reset';
}

/** @param {Workspace} workspace */
function useVerdict(workspace) {
  const action = useAction();
  /** @param {Verdict} verdict @param {Link} link */
  const decide = (verdict, link, onSaved = () => {}) => action.run(async () => {
    const before = verdictOn(link, workspace);
    const { warnings } = await /** @type {Promise<{warnings?: string[]}>} */ (call(verdict, linkOf(link)));
    onSaved();
    await workspace.reload();
    const undo = before === verdict ? undefined : () => call(before, linkOf(link));
    workspace.announce(`${endsOf(link).join(' → ')} ${OUTCOMES[verdict]}.`, undo, warnings);
  });
  return { ...action, decide };
}

/** @param {{link: Link, workspace: Workspace}} props */
function WouldDisplace({ link, workspace }) {
  return workspace.graph.relationships.filter((used) => used.origin === 'inferred' && areRivals(used, link)).map((rival) => html`
    <p class="notice warning">This would take the place of <${LinkName} link=${rival} />, which is in use.</p>`);
}

/** A relationship with its evidence, or a rejected link, which has none. @param {{link: Link | Relationship, workspace: Workspace}} props */
function RelationshipRow({ link, workspace }) {
  const { decide, busy, failure } = useVerdict(workspace);
  const found = 'origin' in link ? link : undefined;
  const waiting = found !== undefined && workspace.graph.candidates.includes(found);
  const certain = found?.origin === 'user' || found?.origin === 'declared';
  const confirmed = found?.origin === 'user';
  const displaced = confirmed ? (workspace.graph.displaced ?? []).filter((other) => areRivals(other, link)) : [];
  return html`<div class="relationship">
    <div>
      <${LinkName} link=${link} />
      ${found && html`<p class="muted">
        <span class=${`badge ${waiting ? 'warning' : certain ? 'good' : ''}`}>
          ${confirmed ? 'confirmed' : waiting ? 'candidate' : found.origin}${!certain && `, confidence ${percent(Math.floor(found.confidence * 100) / 100)}`}
        </span> ${[summary(found), ...(found.evidence ?? [])].join(' · ')}
      </p>`}
      ${found?.matched === 0 && html`<p class="notice warning">No row matches, so a join on this finds nothing.</p>`}
      ${displaced.map((rival) => html`<p class="notice note">It takes the place of <${LinkName} link=${rival} /> (${summary(rival)}). Reset brings that back.</p>`)}
      ${!certain && html`<${WouldDisplace} link=${link} workspace=${workspace} />`}
      <${Problem} failure=${failure} />
    </div>
    <div class="row">
      ${!certain && html`<button class="accept" disabled=${busy} onClick=${() => decide('confirm', link)}>Accept</button>`}
      ${found && html`<button class="reject" disabled=${busy} onClick=${() => decide('reject', link)}>Reject</button>`}
      ${(confirmed || !found) && html`
        <button class="reset" title="Return it to what was inferred" disabled=${busy} onClick=${() => decide('reset', link)}>Reset</button>`}
    </div>
  </div>`;
}

/** @param {{links: Link[], workspace: Workspace}} props */
export function RelationshipRows({ links, workspace }) {
  return html`<${Limited} items=${links} row=${(/** @type {Link} */ link) => html`<${RelationshipRow} key=${idOf(link)} link=${link} workspace=${workspace} />`} />`;
}

const NO_ENDS = [{ table: '', column: '' }, { table: '', column: '' }];

/** @param {{workspace: Workspace}} props */
function AddRelationship({ workspace }) {
  const { decide, busy, failure } = useVerdict(workspace);
  const [ends, setEnds] = useState(NO_ENDS);
  const { tables } = workspace.graph;
  const [child, parent] = ends;
  const pick = (/** @type {number} */ at, /** @type {string} */ role) => html`
    <${Select} label=${`${role} table`} options=${tables.map((table) => table.name)} value=${ends[at].table}
      onChange=${(/** @type {string} */ table) => setEnds(ends.with(at, { table, column: '' }))} />
    <${Select} label=${`${role} column`} options=${tables.find((table) => table.name === ends[at].table)?.columns.map((column) => column.name) ?? []} value=${ends[at].column}
      onChange=${(/** @type {string} */ column) => setEnds(ends.with(at, { ...ends[at], column }))} />`;
  const link = { table: child.table, columns: [child.column], ref_table: parent.table, ref_columns: [parent.column] };
  const complete = child.column && parent.column && JSON.stringify(child) !== JSON.stringify(parent);
  return html`<form class="add-relationship" onSubmit=${submitting(() => decide('confirm', link, () => setEnds(ends.map((end) => ({ ...end, column: '' })))))}>
    <p class="row">${pick(0, 'From')} → ${pick(1, 'To')}<button disabled=${busy || !complete}>Add</button></p>
    <${WouldDisplace} link=${link} workspace=${workspace} />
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
    return shown.length > 0 && html`<section id=${id} key=${id}>
      <h3>${title} · ${shown.length}</h3><p class="muted">${meaning}</p>
      <div class="card"><${RelationshipRows} links=${shown} workspace=${workspace} /></div>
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
    <h3>Add one that was missed</h3>
    <${AddRelationship} workspace=${workspace} />
    ${groups.some(Boolean) ? groups : html`<p class="empty">${filter.text ? 'Nothing matches.' : 'No relationship was found between these tables.'}</p>`}
  </div></main>`;
}
