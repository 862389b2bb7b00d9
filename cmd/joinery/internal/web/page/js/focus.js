/** The element that last had the focus, and all that held it. It is empty if the user gave the focus up. @type {HTMLElement[]} */
let trail = [];

const isShown = (/** @type {HTMLElement} */ element) => element.isConnected && element.checkVisibility();

/** Where the user is working, even while a busy or vanished button has left the focus nowhere. */
export const place = () => trail.find(isShown);

/** Gives the focus up on purpose. @param {HTMLElement} element */
export function leave(element) {
  trail = [];
  element.blur();
}

/** Puts a lost focus back where it was, or on what held it, so that the keys go on from there. */
function restore() {
  const nearest = place();
  if (document.activeElement !== document.body || !nearest || nearest.matches('body, :disabled')) return;
  const question = !nearest.closest('.entry') && nearest !== trail[0] && nearest.closest('.desk')?.querySelector('.main-field');
  const target = question instanceof HTMLElement ? question : nearest;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

export function keepFocus() {
  addEventListener('focusin', (event) => (trail = event.composedPath().filter((target) => target instanceof HTMLElement)));
  addEventListener('pointerdown', () => (trail = []));
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] });
}

/** The second click of a double click must not act twice, nor on a button that has taken the first one's place. */
export function guardDoubleClicks() {
  /** @type {Element | null} */
  let first = null;
  addEventListener('click', (event) => {
    const button = /** @type {Element} */ (event.target).closest('button');
    if (event.detail < 2) first = button;
    else if (button && (button !== first || button.closest('.relationship, .metric, [data-once]'))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, { capture: true });
}
