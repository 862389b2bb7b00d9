import { html, useLayoutEffect, useRef } from '../../third_party/htm-preact.js';
import { tableAddress } from '../widgets.js';

/** Shows a diagram that the server drew. A click on a table opens it. @param {{svg: string}} props */
export function Picture({ svg }) {
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => holder.current?.replaceChildren(new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement), [svg]);
  /** @param {MouseEvent} event */
  function open(event) {
    const table = tableAt(event);
    if (table) location.hash = tableAddress(table);
  }
  return html`<div class="picture" ref=${holder} onClick=${open} />`;
}

/** The name of the table under the pointer. @param {Event} event */
export const tableAt = (event) => /** @type {Element} */ (event.target).closest('[data-table]')?.getAttribute('data-table') ?? '';

/**
 * Marks the given tables, and with `withNeighbours` their lines and the tables at the far ends. The rest fade.
 * @param {Element} picture @param {string[]} tables @param {boolean} withNeighbours
 */
export function spotlight(picture, tables, withNeighbours) {
  const lit = new Set(tables);
  for (const link of picture.querySelectorAll('.link')) {
    const ends = [link.getAttribute('data-child') ?? '', link.getAttribute('data-parent') ?? ''];
    const touches = withNeighbours && ends.some((end) => tables.includes(end));
    if (touches) ends.forEach((end) => lit.add(end));
    link.classList.toggle('lit', touches);
    link.classList.toggle('faded', tables.length > 0 && !touches);
  }
  for (const box of picture.querySelectorAll('[data-table]')) {
    const name = box.getAttribute('data-table') ?? '';
    box.classList.toggle('lit', tables.includes(name));
    box.classList.toggle('faded', tables.length > 0 && !lit.has(name));
  }
}
