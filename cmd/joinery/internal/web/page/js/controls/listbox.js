import { html, useLayoutEffect, useState } from '../../third_party/htm-preact.js';

let lists = 0;

/**
 * A list that is worked from a text field, which keeps the focus. It gives the field's attributes, and the list.
 * @param {{label: string, options: {label: string, detail?: string, chosen?: boolean}[], active: number,
 *   setActive: (at: number) => void, onChoose: (at: number) => void, several?: boolean}} settings
 */
export function useListbox({ label, options, active, setActive, onChoose, several = false }) {
  const [id] = useState(() => `list-${++lists}`);
  const activeID = options[active] && `${id}-${active}`;
  useLayoutEffect(() => void document.getElementById(activeID ?? '')?.scrollIntoView({ block: 'nearest' }), [activeID]);
  return {
    field: { 'aria-autocomplete': 'list', 'aria-controls': id, 'aria-activedescendant': activeID },
    /** Moves by an arrow key, and reports whether it was one. @param {KeyboardEvent} event */
    moves(event) {
      const next = { ArrowDown: active + 1, ArrowUp: Math.max(active, 0) - 1 }[event.key];
      if (next === undefined || options.length === 0) return false;
      event.preventDefault();
      setActive((next + options.length) % options.length);
      return true;
    },
    list: html`<ul id=${id} class="listbox" role="listbox" aria-label=${label} aria-multiselectable=${several || undefined} hidden=${options.length === 0}
      tabindex="-1" onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()}>
      ${options.map((option, at) => html`<li id=${`${id}-${at}`} role="option" class=${at === active ? 'active' : ''}
        aria-selected=${String(several ? option.chosen : at === active)} onClick=${() => onChoose(at)}>
        <span>${option.label.trim() || html`<i>blank</i>`}</span>${option.detail && html`<small>${option.detail}</small>`}
      </li>`)}
    </ul>`,
  };
}
