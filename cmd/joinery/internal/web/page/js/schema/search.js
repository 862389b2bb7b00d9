/** @import { Graph, Meaning, Table, Value } from '../types.js' */
import { html, useEffect, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Problem, submitting, tableAddress } from '../widgets.js';

/** @typedef {{table: Table, columns: string[], fit: number, address: string}} Hit */

/** How well a term fits a table or column. */
const FITS = { none: 0, described: 1, part: 2, whole: 3 };
const LISTED_COLUMNS = 5;

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** @param {string} table @param {string} [column] */
export const columnAddress = (table, column) => tableAddress(table) + (column ? `/${encodeURIComponent(column)}` : '');

/** @param {string} text */
const fold = (text) => text.normalize('NFD').replace(/[\p{M}\s_"`[\]]/gu, '').toLowerCase();

/** What a folded word shares with its plural or singular: "categor" of category and categories. @param {string} word */
const stem = (word) => word.replace(/(?<=...)(?:ies|e?s|[ey])(?=$|\.)/g, '');

/** Finds tables by their own or their columns' names, synonyms and descriptions, best first. Each leads to what fits best.
 * @param {Graph} graph @param {string} term @returns {Hit[]} */
export function search(graph, term) {
  const wanted = stem(fold(term));
  if (!wanted) return graph.tables.map((table) => ({ table, columns: [], fit: FITS.none, address: tableAddress(table.name) }));
  /** @param {Meaning & {name: string}} meaning @param {string[]} paths */
  function fitOf({ name, description, synonyms = [] }, paths) {
    const names = [name, ...synonyms, ...paths].map(fold);
    if (names.some((other) => stem(other) === wanted)) return FITS.whole;
    if (names.some((other) => other.includes(wanted) || stem(other).includes(wanted))) return FITS.part;
    return fold(description).includes(wanted) ? FITS.described : FITS.none;
  }
  return graph.tables.map((table) => {
    const columns = table.columns
      .map((column) => ({ name: column.name, fit: fitOf(column, wanted.includes('.') ? [`${table.name}.${column.name}`] : []) }))
      .filter(({ fit }) => fit > FITS.none).sort((a, b) => b.fit - a.fit);
    const [own, best] = [fitOf(table, []), columns[0]?.fit ?? FITS.none];
    // A table's own name outranks a column that fits as well.
    const fit = own > FITS.none && own >= best ? own + 0.5 : best;
    return { table, columns: columns.map(({ name }) => name), fit, address: columnAddress(table.name, best > own ? columns[0].name : '') };
  }).filter(({ fit }) => fit > FITS.none).sort((a, b) => b.fit - a.fit);
}

/** Where Enter leads: to a whole name, else to a whole value, else to whatever fits best. @param {Hit[]} hits @param {Value[]} values @param {string} term */
function bestAddress([hit], values, term) {
  const whole = values.find(({ value }) => fold(value) === fold(term));
  const value = hit?.fit >= FITS.whole ? undefined : (whole ?? (hit ? undefined : values[0]));
  return value ? columnAddress(value.table, value.column) : hit?.address;
}

/** The list is one stop for Tab, and the arrows move within it. @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function moveByArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = /** @type {HTMLElement[]} */ ([...event.currentTarget.querySelectorAll('input, a')]);
  stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
}

/** @param {{hits: Hit[], term: string, onTerm: (term: string) => void, selected: string}} props */
export function TableList({ hits, term, onTerm, selected }) {
  const { value: found, failure } = useLoaded(async (signal) => ({
    term, values: term.trim() ? (await /** @type {Promise<{values: Value[]}>} */ (call('find', { text: term }, signal))).values : [],
  }), [term]);
  const isFound = found?.term === term;
  const values = isFound ? found.values : [];
  const [entered, setEntered] = useState('');
  // Enter waits for the values, unless a whole name fits.
  useEffect(() => {
    if (!entered || entered === term && !isFound && !failure && !(hits[0]?.fit >= FITS.whole)) return;
    const address = entered === term && bestAddress(hits, values, term);
    if (address) location.hash = address;
    setEntered('');
  }, [entered, term, isFound, failure]);
  const stop = hits.find((hit) => hit.table.name === selected) ?? hits[0];
  return html`<aside class="tables" aria-label="Tables and values" onKeyDown=${moveByArrows}>
    <form role="search" onSubmit=${submitting(() => setEntered(term))}>
      <input class="main-field" type="search" aria-label="Search" placeholder="Table, column or value" value=${term}
        onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => onTerm(event.currentTarget.value)} />
    </form>
    <nav aria-label="Tables">
      <${Problem} failure=${failure && { ...failure, message: `Values could not be searched. ${failure.message}` }} />
      ${hits.map((hit) => html`<div key=${hit.table.name}>
        <a href=${hit.address} title=${hit.table.name} tabindex=${hit === stop ? 0 : -1} aria-current=${hit.table.name === selected ? 'true' : undefined}>
          <span>${hit.table.name}</span><small>${compact.format(hit.table.rows)}</small>
        </a>
        ${hit.columns.slice(0, LISTED_COLUMNS).map((column) => html`
          <a class="hit" href=${columnAddress(hit.table.name, column)} tabindex="-1"><small class="where">${column}</small></a>`)}
        ${hit.columns.length > LISTED_COLUMNS && html`<small class="hit">and ${hit.columns.length - LISTED_COLUMNS} more</small>`}
      </div>`)}
      ${values.length > 0 && html`<h3>Values</h3>`}
      ${values.map(({ table, column, value }, i) => html`<a class="value" href=${columnAddress(table, column)} tabindex=${i === 0 ? 0 : -1}>
        <span>${value}</span><small class="where">${table}.${column}</small>
      </a>`)}
      ${isFound && !failure && hits.length + values.length === 0 && html`<p class="empty">Nothing matches.</p>`}
    </nav>
  </aside>`;
}
