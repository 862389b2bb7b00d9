/** @import { Workspace } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { count, tableAddress } from '../widgets.js';

const LISTED_TABLES = 12;
const LISTED_QUESTIONS = 6;

/** @param {{workspace: Workspace, ask: (question: string) => void}} props */
export function Welcome({ workspace: { graph, overview }, ask }) {
  const verified = overview.verified.map((entry) => entry.question).slice(-LISTED_QUESTIONS);
  const largest = graph.tables.toSorted((a, b) => b.rows - a.rows).slice(0, LISTED_TABLES);
  /** @param {string} title @param {string[]} questions */
  const offer = (title, questions) => questions.length > 0 && html`
    <h3>${title}</h3>
    <div class="starters">${questions.map((question) => html`<button onClick=${() => ask(question)}>${question}</button>`)}</div>`;
  return html`<section class="welcome">
    <h1>What would you like to know?</h1>
    <p class="muted">${count(graph.tables.length, 'table')} and ${count(graph.relationships.length, 'relationship')}. Every answer shows its SQL, checked against the data.</p>
    ${offer('Verified questions', verified)}
    ${offer('Try one of these', overview.starters.filter((question) => !verified.includes(question)).slice(0, LISTED_QUESTIONS))}
    <h3>Tables</h3>
    <p class="row">
      ${largest.map((table) => html`<a class="chip" href=${tableAddress(table.name)}>${table.name} <span class="muted">${table.rows.toLocaleString('en')}</span></a>`)}
      ${graph.tables.length > largest.length && html`<a href="#/schema">and ${graph.tables.length - largest.length} more</a>`}
    </p>
  </section>`;
}
