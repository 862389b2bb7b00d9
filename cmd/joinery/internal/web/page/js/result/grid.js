/** @import { Rows } from '../types.js' */
import { html, useMemo, useState } from '../../third_party/htm-preact.js';
import { count } from '../widgets.js';
import { compareCells, display, isNumeric } from './cells.js';

const MOST_FIGURES = 4;

/** A lone row of a few short cells, as large figures. @param {{rows: Rows}} props */
function Figures({ rows: { columns, rows } }) {
  return html`<dl class="figures">
    ${columns.map((column, i) => html`<div><dt>${column.name}</dt><dd>${display(rows[0][i], column)}</dd></div>`)}
  </dl>`;
}

/** @param {{rows: Rows}} props */
export function Grid({ rows: result }) {
  const { columns, rows, truncated } = result;
  const [sort, setSort] = useState({ at: -1, direction: 0 });
  const numeric = useMemo(() => columns.map((_, at) => isNumeric(rows, at)), [result]);
  const body = useMemo(() => {
    const { at, direction } = sort;
    const sorted = direction === 0 ? rows : rows.toSorted((a, b) =>
      a[at] === null || b[at] === null ? Number(a[at] === null) - Number(b[at] === null) : direction * compareCells(a[at], b[at]));
    return html`<tbody>${sorted.map((row) => html`<tr>
      ${row.map((cell, i) => html`<td class=${`${numeric[i] ? 'number' : ''} ${cell === null ? 'null' : ''}`}>${display(cell, columns[i])}</td>`)}
    </tr>`)}</tbody>`;
  }, [result, sort]);

  if (rows.length === 1 && !truncated && columns.length <= MOST_FIGURES && rows[0].every((cell, i) => display(cell, columns[i]).length < 48)) {
    return html`<${Figures} rows=${result} />`;
  }
  /** Ascending, then descending, then as the query gave them. @param {number} at */
  const cycle = (at) => setSort({ at, direction: sort.at !== at || sort.direction === 0 ? 1 : sort.direction === 1 ? -1 : 0 });
  const order = (/** @type {number} */ at) => ['descending', 'none', 'ascending'][sort.at === at ? sort.direction + 1 : 1];
  return html`<div>
    <div class="grid" tabindex="0" role="region" aria-label="Rows">
      <table>
        <thead><tr>${columns.map((column, at) => html`<th class=${numeric[at] ? 'number' : ''} aria-sort=${order(at)}>
          <button title=${`${column.type}. Click to sort.`} onClick=${() => cycle(at)}>${column.name}</button>
        </th>`)}</tr></thead>
        ${body}
      </table>
      ${rows.length === 0 && html`<p class="empty">No rows match.</p>`}
    </div>
    ${truncated && sort.direction !== 0 && html`<p class="notice warning">Only the first ${count(rows.length, 'row')} are sorted here. To sort them all, change ORDER BY.</p>`}
  </div>`;
}
