/** @import { Cell, Column, Rows, Table } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { approximate, cellText } from '../result/cells.js';
import { count, percent, Problem } from '../widgets.js';

const LISTED = 12;
const BINS = 24;
/** A column with more distinct values than this shows its commonest, and no histogram. */
const MOST_BINNED = 50_000;
const ORDERED = ['integer', 'decimal', 'date', 'timestamp'];

/** Where a number or a date lies on an axis. @param {Cell} cell */
const position = (cell) => (typeof cell === 'string' ? Date.parse(cell) : approximate(cell));

/** @param {{counts: Cell[][], total: number}} props */
function Bars({ counts, total }) {
  const most = Math.max(...counts.map(([, rows]) => Number(rows)));
  return html`<table class="bars">${counts.map(([value, rows]) => html`<tr>
    <th class=${value === null ? 'null' : ''} title=${cellText(value)}>${cellText(value)}</th>
    <td><div style=${{ width: `${(100 * Number(rows)) / most}%` }} /></td>
    <td class="number">${Number(rows).toLocaleString('en')}</td><td class="number muted">${percent(Number(rows) / total)}</td>
  </tr>`)}</table>`;
}

/** @param {{counts: Cell[][]}} props */
function Histogram({ counts }) {
  const points = counts.map(([value, rows]) => ({ at: position(value), text: cellText(value), rows: Number(rows) }))
    .filter((point) => Number.isFinite(point.at)).sort((a, b) => a.at - b.at);
  const [low, high] = [points[0], points.at(-1)];
  if (!high) return null;
  // Whole numbers get bins of a whole width, or some bins would hold more values than others.
  const span = high.at - low.at || 1;
  const width = points.every((point) => Number.isInteger(point.at)) ? Math.ceil((span + 1) / BINS) : span / (BINS - 1e-9);
  const bins = Array.from({ length: Math.floor(span / width) + 1 }, () => ({ rows: 0, from: '', to: '' }));
  for (const { at, text, rows } of points) {
    const bin = bins[Math.floor((at - low.at) / width)];
    Object.assign(bin, { rows: bin.rows + rows, from: bin.from || text, to: text });
  }
  const most = Math.max(...bins.map((bin) => bin.rows));
  return html`
    <div class="histogram" role="img" aria-label=${`Rows by value, from ${low.text} to ${high.text}`}>
      ${bins.map(({ rows, from, to }) => html`<div title=${rows ? `${from} to ${to}: ${count(rows, 'row')}` : ''} style=${{ height: rows ? `max(2px, ${(100 * rows) / most}%)` : 0 }} />`)}
    </div>
    <p class="row muted"><small>${low.text}</small><span class="spacer" /><small>${high.text}</small></p>`;
}

/** How a column's rows spread over its values, counted now. @param {{table: Table, column: Column}} props */
export function Distribution({ table, column }) {
  const binned = ORDERED.includes(column.kind) && !column.values?.length && column.distinct <= MOST_BINNED;
  const limit = binned ? MOST_BINNED : column.values?.length ? column.values.length + 1 : LISTED;
  const { value: result, failure } = useLoaded((signal) =>
    /** @type {Promise<Rows>} */ (call('values', { table: table.name, column: column.name, limit }, signal)), [table]);
  if (!result) return failure ? html`<${Problem} failure=${failure} />` : html`<span class="spinner" />`;
  if (binned && !result.truncated && result.rows.length > LISTED) return html`<${Histogram} counts=${result.rows} />`;
  return html`
    ${result.truncated && html`<small class="muted">The commonest values</small>`}
    <${Bars} counts=${result.truncated ? result.rows.slice(0, LISTED) : result.rows} total=${table.rows} />`;
}
