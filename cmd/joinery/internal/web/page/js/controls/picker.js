/** @import { Offer, OffersRequest } from './types.js' */
import { html, useLayoutEffect, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction } from '../hooks.js';
import { Problem } from '../widgets.js';
import { useListbox } from './listbox.js';

/** Gives a new field the focus, unless a choice is being made with the arrow keys. @param {HTMLInputElement | null} input */
export function takeFocus(input) {
  if (!(document.activeElement instanceof HTMLSelectElement)) input?.focus();
}

/** Searches what the server offers. If some are given as chosen, several can be.
 * @param {{label: string, request: OffersRequest, chosen?: string[], none?: string, onChoose: (offer: Offer) => void}} props */
export function Picker({ label, request, chosen, none = 'Nothing that fits this query matches.', onChoose }) {
  const [text, setText] = useState('');
  const [found, setFound] = useState(/** @type {{text?: string, offers: Offer[], more: boolean}} */ ({ offers: [], more: false }));
  const [active, setActive] = useState(0);
  // Enter is about what has been typed, so it waits for the offers that match that.
  const [entered, setEntered] = useState(false);
  const search = useAction();
  const { offers, more } = found;
  const isCurrent = found.text === text;
  useLayoutEffect(() => {
    search.run(async (signal) => {
      setFound({ text, .../** @type {{offers: Offer[], more: boolean}} */ (await call('offers', { ...request, text }, signal)) });
      setActive(0);
    });
  }, [text]);
  useLayoutEffect(() => {
    if (!entered || !isCurrent) return;
    setEntered(false);
    if (offers[active]) onChoose(offers[active]);
  });
  const listbox = useListbox({
    label, active, setActive, several: chosen !== undefined, onChoose: (at) => onChoose(offers[at]),
    options: offers.map((offer) => ({ ...offer, chosen: chosen?.includes(offer.label) })),
  });
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (listbox.moves(event) || event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    setEntered(true);
  }
  /** @param {{currentTarget: HTMLInputElement}} event */
  function onInput({ currentTarget }) {
    setText(currentTarget.value);
    setActive(0);
    setEntered(false);
  }
  const remark = more ? 'There may be more. Type to find them.' : offers.length === 0 && none;
  return html`<div class="picker" aria-busy=${!isCurrent && !search.failure}>
    <input ref=${takeFocus} autofocus role="combobox" aria-label=${label} placeholder=${label} aria-expanded=${String(offers.length > 0)} autocomplete="off"
      spellcheck=${false} ...${listbox.field} value=${text} onInput=${onInput} onKeyDown=${onKeyDown} />
    ${listbox.list}
    <p class="muted" role="status">${isCurrent && remark}</p>
    <${Problem} failure=${search.failure} />
  </div>`;
}
