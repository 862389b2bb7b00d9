import { html, useEffect, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { Picture, spotlight, tableAt } from './picture.js';

const SCALES = { least: 0.05, most: 3, fitted: 1.15 };
const ZOOM_STEP = 1.3;
const PAN_STEP = 80;
/** A press that moves less than this many pixels is a click. */
const DRAG_THRESHOLD = 4;
const TOOLBAR_HEIGHT = 48;

/** A diagram to pan and zoom, by pointer, wheel or keys. @param {{svg: string, selected: string, matches: string[]}} props */
export function Canvas({ svg, selected, matches }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const press = useRef(/** @type {{x: number, y: number, dragging: boolean} | null} */ (null));
  const [view, setView] = useState({ x: 0, y: 0, scale: 1 });
  const [hovered, setHovered] = useState('');

  function fit() {
    const picture = frame.current?.querySelector('svg');
    if (!frame.current || !picture) return;
    const [room, size] = [{ width: frame.current.clientWidth, height: frame.current.clientHeight - TOOLBAR_HEIGHT }, picture.viewBox.baseVal];
    const scale = Math.min(SCALES.fitted, room.width / size.width, room.height / size.height);
    setView({ x: (room.width - size.width * scale) / 2, y: TOOLBAR_HEIGHT + (room.height - size.height * scale) / 2, scale });
  }

  /** @param {number} dx @param {number} dy */
  const pan = (dx, dy) => setView((old) => ({ ...old, x: old.x + dx, y: old.y + dy }));

  /** Zooms about the pointer, or else the middle. @param {number} factor @param {MouseEvent} [pointer] */
  function zoom(factor, pointer) {
    const box = frame.current?.getBoundingClientRect();
    if (!box) return;
    const [x, y] = pointer ? [pointer.clientX - box.left, pointer.clientY - box.top] : [box.width / 2, box.height / 2];
    setView((old) => {
      const scale = Math.min(SCALES.most, Math.max(SCALES.least, old.scale * factor));
      return { x: x - ((x - old.x) * scale) / old.scale, y: y - ((y - old.y) * scale) / old.scale, scale };
    });
  }

  useLayoutEffect(fit, [svg]);
  useEffect(() => {
    const observer = new ResizeObserver(fit);
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    const focus = hovered || (matches.length > 0 ? '' : selected);
    if (frame.current) spotlight(frame.current, focus ? [focus] : matches, focus !== '');
  }, [svg, selected, hovered, matches.join('\n')]);

  /** @param {PointerEvent} event */
  function onPointerMove(event) {
    const from = event.buttons === 1 && press.current;
    if (!from) return setHovered(tableAt(event));
    const [dx, dy] = [event.clientX - from.x, event.clientY - from.y];
    if (!from.dragging && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
    frame.current?.setPointerCapture(event.pointerId); // the click that ends the drag then opens no table
    press.current = { x: event.clientX, y: event.clientY, dragging: true };
    pan(dx, dy);
  }

  /** @param {WheelEvent} event */
  function onWheel(event) {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), event);
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    '+': () => zoom(ZOOM_STEP), '=': () => zoom(ZOOM_STEP), '-': () => zoom(1 / ZOOM_STEP), 0: fit,
    ArrowLeft: () => pan(PAN_STEP, 0), ArrowRight: () => pan(-PAN_STEP, 0), ArrowUp: () => pan(0, PAN_STEP), ArrowDown: () => pan(0, -PAN_STEP),
  };
  return html`
    <div class="canvas" ref=${frame} tabindex="0" role="application" aria-label="Schema diagram. Arrow keys move it, plus and minus zoom, and 0 fits it."
      onPointerDown=${(/** @type {PointerEvent} */ event) => (press.current = { x: event.clientX, y: event.clientY, dragging: false })}
      onPointerUp=${() => (press.current = null)} onPointerMove=${onPointerMove} onPointerLeave=${() => setHovered('')} onWheel=${onWheel}
      onKeyDown=${(/** @type {KeyboardEvent} */ event) => keys[event.key]?.()}>
      <div class="plane" style=${{ transform: `translate(${view.x}px, ${view.y}px) scale(${view.scale})` }}><${Picture} svg=${svg} /></div>
    </div>
    <div class="choice zoom">
      <button aria-label="Zoom out" onClick=${keys['-']}>−</button><button onClick=${fit}>Fit</button><button aria-label="Zoom in" onClick=${keys['+']}>+</button>
    </div>`;
}
