/** @import { Workspace } from '../types.js' */
/** @import { Conversation } from '../ask/conversation.js' */
/** @import { Suggestion } from '../report/types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { count, tableAddress } from '../widgets.js';

const LISTED_TABLES = 12;
const LISTED_QUESTIONS = 6;

/** @typedef {{workspace: Workspace, conversation: Conversation, ask: (question: string) => void}} Asking */

/** Questions that are answered at once, with no model. @param {Asking & {period?: string}} props */
export function Questions({ period, workspace, conversation, ask }) {
  const load = (/** @type {AbortSignal} */ signal) => /** @type {Promise<{questions: Suggestion[]}>} */ (call('questions', { period }, signal));
  const { value } = useLoaded(load, [period, workspace.graph]);
  const verified = workspace.overview.verified.slice(-LISTED_QUESTIONS).map(({ question }) => ({ question }));
  const fresh = value?.questions.filter(({ question }) => !verified.some((other) => other.question === question)) ?? [];
  /** @param {string} title @param {Suggestion[]} questions */
  const offer = (title, questions) => questions.length > 0 && html`
    <h2>${title}</h2>
    <div class="starters">${questions.map(({ question, query }) => html`
      <button disabled=${conversation.busy} onClick=${() => (query ? conversation.writeSQL(query, question) : ask(question))}>${question}</button>`)}
    </div>`;
  return [offer('Worth asking', fresh), offer('Verified questions', verified)];
}

/** @param {{workspace: Workspace}} props */
export function Tables({ workspace: { graph } }) {
  const largest = graph.tables.toSorted((a, b) => b.rows - a.rows).slice(0, LISTED_TABLES);
  return html`
    <h2>${count(graph.tables.length, 'table')} and ${count(graph.relationships.length, 'relationship')}</h2>
    <p class="row">
      ${largest.map((table) => html`<a class="chip" href=${tableAddress(table.name)}>${table.name} <span class="muted">${count(table.rows, 'row')}</span></a>`)}
      ${graph.tables.length > largest.length && html`<a href="#/schema">and ${graph.tables.length - largest.length} more</a>`}
    </p>`;
}
