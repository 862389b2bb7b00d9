import { html, useState } from '../../third_party/htm-preact.js';

const FIRST_SHOWN = 50;

/** The first rows of a list that may be long. @template T @param {{items: T[], row: (item: T) => unknown}} props */
export function Limited({ items, row }) {
  const [shown, setShown] = useState(FIRST_SHOWN);
  return html`
    ${items.slice(0, shown).map(row)}
    ${items.length > shown && html`<p class="more"><button class="quiet" onClick=${() => setShown(shown * 4)}>Show more of the ${items.length}</button></p>`}`;
}
