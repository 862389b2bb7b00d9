/** @import { Result } from '../types.js' */
/** @import { Conversation } from '../ask/conversation.js' */
/** @import { Controls, Offer, Place } from '../controls/types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { Picker } from '../controls/picker.js';
import { Popup } from '../controls/popup.js';
import { useAction } from '../hooks.js';
import { Problem } from '../widgets.js';

/** What lies behind one figure: its rows, a split, or why it changed. Each becomes a card of its own.
 * @param {{result: Result, controls: Controls, place: Place, beside: DOMRect, conversation: Conversation, onClose: () => void}} props */
export function Behind({ result, controls, place: { row, column }, beside, conversation, onClose }) {
  const [splitting, setSplitting] = useState(false);
  const action = useAction();
  const { names, cells } = result.display;
  const groups = cells[row].filter((_, at) => controls.columns?.[at].kind !== 'metric');
  const name = names[column] + (groups.length > 0 ? ` for ${groups.join(', ')}` : '');
  const figure = { query: controls.query, row: row + 1, column: String(column + 1), cells: result.rows[row] };

  /** @param {string} title @param {string[]} by */
  const drill = (title, by) => action.run(async (signal) => {
    const { query } = /** @type {{query: string}} */ (await call('drill', { ...figure, by, limit: 1 }, signal));
    onClose();
    conversation.writeSQL(query, title);
  });
  const explain = () => action.run(async (signal) => {
    const request = /** @type {Parameters<Conversation['why']>[0]} */ (await call('change', figure, signal));
    onClose();
    conversation.why(request);
  });
  return html`<${Popup} label=${name} beside=${beside} onClose=${onClose}>
    <p class="row"><span>${name}: <strong>${cells[row][column]}</strong></span>${action.busy && html`<span class="spinner" />`}</p>
    ${splitting ? html`<${Picker} label="Find a group to split it by" request=${{ for: 'group', controls }}
      onChoose=${(/** @type {Required<Offer>} */ { part }) => drill(`${name}, by ${part.label}`, [part.expression])} />` : html`
      <div class="ways">
        <button class="see-rows" autofocus onClick=${() => drill(`The rows behind ${name}`, [])}>See its rows</button>
        <button class="split" onClick=${() => setSplitting(true)}>Split it by…</button>
        <button class="see-why" disabled=${conversation.busy} onClick=${explain}>Why did it change?</button>
      </div>`}
    <${Problem} failure=${action.failure} />
  <//>`;
}
