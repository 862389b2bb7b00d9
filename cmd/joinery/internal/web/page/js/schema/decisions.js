/** @import { Link, Noted, Term, Workspace } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call, linkOf } from '../api.js';
import { useAction, useText } from '../hooks.js';
import { baseName, Problem } from '../widgets.js';
import { nameOf, saveNotes } from './description.js';
import { Limited } from './limited.js';
import { RelationshipRows } from './relationships.js';
import { columnAddress } from './search.js';

/** @typedef {{name: string, detail?: string, code?: string, address?: string, label: string, takeBack: () => Promise<void>}} Decision */

/** Lists what people have decided, by kind, each with the way to take it back. @param {Workspace} workspace */
function decisionsOf(workspace) {
  const { graph: { terms = [] }, overview } = workspace;
  /** @param {string} message @param {() => Promise<unknown>} change @param {() => Promise<unknown>} [undo] */
  const announced = (message, change, undo) => async () => {
    await change();
    await workspace.reload();
    workspace.announce(message, undo);
  };
  /** @param {Noted} noted @param {{description?: string, synonyms?: string[]}} notes */
  const changing = (noted, notes) => ({
    address: columnAddress(noted.table, noted.column),
    takeBack: () => saveNotes(noted, notes, { description: noted.description, synonyms: noted.synonyms }, workspace),
  });
  /** @param {Term} term */
  const ofTerm = ({ name, sql, table, meaning, synonyms }) => ({
    name, detail: meaning, code: sql, label: 'Forget',
    takeBack: announced(`Forgot “${name}”.`, () => call('forget', { word: name }), () => call('define', { name, sql, table, meaning, synonyms })),
  });
  /** @type {Record<string, Decision[]>} */
  const decisions = {
    verified: overview.verified.map(({ question, sql }) => ({
      name: question, code: sql, label: 'Remove',
      takeBack: announced(`“${question}” is no longer verified.`, () => call('unverify', { question }), () => call('verify', { question, sql })),
    })),
    words: [
      ...terms.filter((term) => term.origin !== 'proposed').map(ofTerm),
      ...overview.notes.flatMap((noted) => [...new Set(noted.synonyms)].map((word) => ({
        name: word, code: nameOf(noted), label: 'Forget', ...changing(noted, { synonyms: noted.synonyms?.filter((other) => other !== word) }),
      }))),
    ],
    descriptions: overview.notes.filter((noted) => noted.description).map((noted) => ({
      name: nameOf(noted), detail: noted.description, label: 'Clear', ...changing(noted, { description: '' }),
    })),
    dates: overview.notes.filter((noted) => noted.date).map(({ table, date }) => ({
      name: table, code: date, label: 'Clear', address: columnAddress(table, date),
      takeBack: announced(`${table} is dated as was inferred.`, () => call('annotate', { table, clear: ['date'] })),
    })),
    removed: overview.removed_metrics.map((name) => ({
      name, label: 'Bring back',
      takeBack: announced(`“${name}” is proposed again.`, () => call('forget', { word: name }), () => call('remove', { name })),
    })),
  };
  return decisions;
}

const TITLES = { verified: 'Verified questions', words: 'Words and metrics', descriptions: 'Descriptions', dates: 'Dates', removed: 'Removed metrics' };

/** @param {{decision: Decision}} props */
function DecisionRow({ decision: { name, detail, code, address, label, takeBack } }) {
  const action = useAction();
  return html`<div class="relationship decision">
    <div>
      <strong>${address ? html`<a href=${address}>${name}</a>` : name}</strong>
      ${detail && html`<p>${detail}</p>`}
      ${code && html`<p><code>${code}</code></p>`}
      <${Problem} failure=${action.failure} />
    </div>
    <div class="row"><button aria-label=${`${label} ${name}`} disabled=${action.busy} onClick=${() => action.run(takeBack)}>${label}</button></div>
  </div>`;
}

/** All that the knowledge file says, and a way to take each entry back. @param {{workspace: Workspace}} props */
export function DecisionsView({ workspace }) {
  const { graph, overview } = workspace;
  const filter = useText('');
  const matches = (/** @type {unknown[]} */ texts) => texts.join(' ').toLowerCase().includes(filter.text.trim().toLowerCase());
  const decisions = decisionsOf(workspace);
  /** @param {string} id @param {string} title @param {unknown[]} items @param {unknown} rows */
  const section = (id, title, items, rows) => items.length > 0 && html`
    <section id=${id} key=${id}><h2>${title} · ${items.length}</h2><div class="card">${rows}</div></section>`;
  const row = (/** @type {Decision} */ decision) => html`<${DecisionRow} key=${`${decision.name} ${decision.code}`} decision=${decision} />`;
  const hasLink = (/** @type {Link} */ link) => matches(Object.values(linkOf(link)));
  const confirmed = graph.relationships.filter((link) => link.origin === 'user' && hasLink(link));
  const rejected = overview.rejected.filter(hasLink);
  const sections = [
    ...Object.entries(TITLES).map(([id, title]) => {
      const items = decisions[id].filter(({ name, detail, code }) => matches([name, detail, code]));
      return section(id, title, items, html`<${Limited} items=${items} row=${row} />`);
    }),
    section('confirmed', 'Accepted relationships', confirmed, html`<${RelationshipRows} links=${confirmed} workspace=${workspace} />`),
    section('rejected', 'Rejected relationships', rejected, html`<${RelationshipRows} links=${rejected} workspace=${workspace} />`),
  ];
  return html`<main class="relationships decisions"><div>
    <header class="row">
      <h1 class="spacer">Decisions</h1>
      <input class="main-field" type="search" aria-label="Filter" placeholder="Filter" value=${filter.text} onInput=${filter.onInput} />
    </header>
    <p class="muted">What you have told joinery, as it is saved in <code title=${overview.config}>${baseName(overview.config)}</code>. Each can be taken back.</p>
    ${sections.some(Boolean) ? sections : html`
      <p class="empty">${filter.text ? 'Nothing matches.' : 'Nothing yet. Verified questions, remembered words, descriptions and verdicts on relationships come here.'}</p>`}
  </div></main>`;
}
