import { useWindowEvent } from './hooks.js';

/** Outside a field, a digit opens a view and / goes to the view's main field. Escape leaves a field. @param {string[]} views */
export function useKeys(views) {
  useWindowEvent('keydown', (event) => {
    const field = /** @type {HTMLElement} */ (event.target).closest?.('input, textarea, select, dialog');
    if (field instanceof HTMLElement && event.key === 'Escape') field.blur();
    if (field || event.ctrlKey || event.metaKey || event.altKey) return;
    const view = views[Number(event.key) - 1];
    if (view) location.hash = `#/${view}`;
    if (event.key !== '/') return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.querySelector('main:not([hidden]) .main-field'))?.focus();
  });
}
