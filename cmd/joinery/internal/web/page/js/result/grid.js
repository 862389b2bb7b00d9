/** @import { Drawn, Rows } from '../types.js' */
/** @import { Explore } from '../controls/types.js' */
import { html, useMemo, useState } from '../../third_party/htm-preact.js';
import { count } from '../widgets.js';
import { cellText, compareCells } from './cells.js';

/** The figures are one stop for Tab, and the arrow keys move among them. @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function moveAmongFigures(event) {
  const figures = /** @type {HTMLElement[]} */ ([...event.currentTarget.querySelectorAll('.figure')]);
  const at = figures.indexOf(/** @type {HTMLElement} */ (event.target));
  const perRow = figures[at]?.closest('tr')?.querySelectorAll('.figure').length ?? 0;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perRow, ArrowDown: perRow }[event.key];
  if (at < 0 || !step) return;
  event.preventDefault();
  figures[at + step]?.focus();
}

/** The rows as people read them. A cell that is shown otherwise than it is stored has its exact value as a tip.
 * @param {{result: Rows & {display: Drawn}, explore?: Explore}} props */
export function Grid({ result, explore }) {
  const { columns, rows, truncated, display: { names, formats, cells } } = result;
  const [sort, setSort] = useState({ at: -1, direction: 0 });
  const alignment = formats.map((format) => (format.numeric ? 'number' : ''));
  const body = useMemo(() => {
    const { at, direction } = sort;
    const lines = rows.map((row, i) => ({ row, texts: cells[i], place: i }));
    if (direction !== 0) {
      lines.sort(({ row: a }, { row: b }) =>
        a[at] === null || b[at] === null ? Number(a[at] === null) - Number(b[at] === null) : direction * compareCells(a[at], b[at]));
    }
    const first = { row: lines[0]?.place, column: columns.findIndex((_, column) => explore?.has({ row: 0, column })) };
    /** @param {string} text @param {number} row @param {number} column */
    const content = (text, row, column) => (!explore?.has({ row, column }) ? text : html`<button class="figure" aria-haspopup="dialog"
      tabindex=${row === first.row && column === first.column ? 0 : -1}
      onClick=${(/** @type {{currentTarget: HTMLElement}} */ { currentTarget }) => explore.open({ row, column }, currentTarget.getBoundingClientRect())}>${text}</button>`);
    return html`<tbody onKeyDown=${moveAmongFigures}>${lines.map(({ row, texts, place }) => html`<tr>
      ${row.map((cell, i) => html`<td class=${`${alignment[i]} ${cell === null ? 'null' : ''}`}
        title=${cellText(cell) === texts[i] ? undefined : cellText(cell)}>${content(texts[i], place, i)}</td>`)}
    </tr>`)}</tbody>`;
  }, [result, sort]);

  /** Ascending, then descending, then as the query gave them. @param {number} at */
  const cycle = (at) => setSort({ at, direction: sort.at !== at || sort.direction === 0 ? 1 : sort.direction === 1 ? -1 : 0 });
  const order = (/** @type {number} */ at) => ['descending', 'none', 'ascending'][sort.at === at ? sort.direction + 1 : 1];
  return html`<div>
    <div class="grid" tabindex="0" role="region" aria-label="Rows">
      <table>
        <thead><tr>${columns.map((column, at) => html`<th class=${alignment[at]} aria-sort=${order(at)}>
          <button title=${`${column.type}. Click to sort.`} onClick=${() => cycle(at)}>${names[at]}</button>
        </th>`)}</tr></thead>
        ${body}
      </table>
      ${rows.length === 0 && html`<p class="empty">No rows match.</p>`}
    </div>
    ${truncated && sort.direction !== 0 && html`<p class="notice warning">Only the first ${count(rows.length, 'row')} are sorted here. To sort them all, change the query's order.</p>`}
  </div>`;
}
