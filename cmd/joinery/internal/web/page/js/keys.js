import { leave, place } from './focus.js';
import { useWindowEvent } from './hooks.js';

export const focusMainField = () => /** @type {HTMLElement | null} */ (document.querySelector('main:not([hidden]) .main-field'))?.focus();

/** Outside a field, / goes to the view's main field and a digit opens a view. Escape leaves a field. @param {string[]} views */
export function useKeys(views) {
  useWindowEvent('keydown', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    // Escape that stops a question leaves the field to the next one.
    const stops = document.querySelector('main:not([hidden]) #stop');
    if (event.key === 'Escape' && !stops && !event.defaultPrevented && !target.closest?.('dialog')) return leave(target);
    if (target.closest?.('input, textarea, select, dialog') || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === '/') {
      event.preventDefault();
      return focusMainField();
    }
    if (!/^\d$/.test(event.key)) return;
    // In the conversation, a digit is more likely the start of a question.
    if (place()?.closest('.ask')) return focusMainField();
    const view = views[Number(event.key) - 1];
    if (view) location.hash = `#/${view}`;
  });
}
