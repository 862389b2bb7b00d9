import { html, useLayoutEffect, useRef } from '../../third_party/htm-preact.js';

const WIDTH = 340;
const USUAL_HEIGHT = 380;
const GAP = 6;

/** Under what opened it, or above if there is more room there. @param {DOMRect} beside */
function placement({ left, top, bottom }) {
  const [above, below] = [top - 2 * GAP, innerHeight - bottom - 2 * GAP];
  const width = Math.min(WIDTH, innerWidth - 2 * GAP);
  const side = below >= Math.min(USUAL_HEIGHT, above) ? { top: bottom + GAP, maxHeight: below } : { bottom: innerHeight - top + GAP, maxHeight: above };
  const lengths = { ...side, width, left: Math.max(GAP, Math.min(left, innerWidth - width - GAP)) };
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));
}

/** A small dialog that takes the focus and gives it back. Escape, or a click outside, closes it.
 * @param {{label: string, beside: DOMRect, onClose: () => void, children: unknown}} props */
export function Popup({ label, beside, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    return () => shown?.close();
  }, []);
  const onClick = (/** @type {MouseEvent} */ event) => event.target === dialog.current && onClose();
  return html`<dialog class="popup" ref=${dialog} aria-label=${label} style=${placement(beside)} onCancel=${onClose} onClick=${onClick}
    onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.stopPropagation()}><div>${children}</div></dialog>`;
}
