/** @import { Graph, Meaning, Table, Value } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Problem, submitting, tableAddress } from '../widgets.js';

/** @typedef {{table: Table, columns: string[]}} Hit */

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** @param {string} text */
const fold = (text) => text.normalize('NFD').replace(/[\p{M}\s_]/gu, '').toLowerCase();

/** Finds tables by their own or their columns' names, synonyms and descriptions, those with the term in their name first.
 * @param {Graph} graph @param {string} term @returns {Hit[]} */
export function search(graph, term) {
  // A plural finds its singular, since the rest of it is a part of both.
  const wanted = fold(term).replace(/(?<=...)(?:ies|es|s)$/, '');
  if (!wanted) return graph.tables.map((table) => ({ table, columns: [] }));
  const hasPath = (/** @type {Table} */ table, /** @type {string} */ column) => wanted.includes('.') && fold(`${table.name}.${column}`).includes(wanted);
  const has = (/** @type {Meaning & {name: string}} */ { name, description, synonyms = [] }) => [name, description, ...synonyms].some((text) => fold(text).includes(wanted));
  const rank = (/** @type {Hit} */ { table }) => Number(fold(table.name) === wanted) + Number(fold(table.name).includes(wanted));
  return graph.tables
    .map((table) => ({ table, columns: table.columns.filter((column) => has(column) || hasPath(table, column.name)).map((column) => column.name) }))
    .filter((hit) => has(hit.table) || hit.columns.length > 0)
    .sort((a, b) => rank(b) - rank(a));
}

/** @param {{hits: Hit[], term: string, onTerm: (term: string) => void, selected: string}} props */
export function TableList({ hits, term, onTerm, selected }) {
  const { value: values = [], busy, failure } = useLoaded(async (signal) => (!term.trim() ? []
    : (await /** @type {Promise<{values: Value[]}>} */ (call('find', { text: term }, signal))).values), [term]);
  const first = hits[0]?.table.name ?? values[0]?.table;
  return html`<aside class="tables">
    <form onSubmit=${submitting(() => first && (location.hash = tableAddress(first)))}>
      <input class="main-field" type="search" aria-label="Search" placeholder="Table, column or value" value=${term}
        onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => onTerm(event.currentTarget.value)} />
    </form>
    <nav aria-label="Tables">
      ${hits.map(({ table, columns }) => html`<a key=${table.name} href=${tableAddress(table.name)} title=${table.name} aria-current=${table.name === selected ? 'true' : undefined}>
        <span>${table.name}</span><small>${compact.format(table.rows)}</small>
        ${columns.length > 0 && html`<small class="where">${columns.join(', ')}</small>`}
      </a>`)}
      ${values.length > 0 && html`<h3>Values</h3>`}
      ${values.map(({ table, column, value }) => html`<a href=${tableAddress(table)}><span>${value}</span><small class="where">${table}.${column}</small></a>`)}
      <${Problem} failure=${failure} />
      ${!first && !busy && !failure && html`<p class="empty">Nothing matches.</p>`}
    </nav>
  </aside>`;
}
