/** @import { Completion } from './types.js' */
import { useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction } from '../hooks.js';
import { useListbox } from './listbox.js';

/** @type {{before: string, completions: Completion[]}} */
const NONE = { before: '', completions: [] };

/** Completes names and stored values in a text area. Nothing is put in unless it is chosen, so Enter keeps its usual meaning.
 * @param {{sql: boolean, text: string, setText: (text: string) => void}} settings */
export function useCompletion({ sql, text, setText }) {
  const [found, setFound] = useState(NONE);
  const [active, setActive] = useState(-1);
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const caret = useRef(/** @type {number | null} */ (null));
  const search = useAction();
  // The list stays while its word is typed on, and until the next one comes.
  const typed = text.slice(0, area.current?.selectionStart);
  const goesOn = (/** @type {Completion} */ { text: whole, replaces }) =>
    typed === found.before || typed.startsWith(found.before) && whole.toLowerCase().includes((replaces + typed.slice(found.before.length)).toLowerCase());
  const completions = found.completions.filter(goesOn);

  function close() {
    search.stop();
    setFound(NONE);
    setActive(-1);
  }

  /** @param {number} at */
  function choose(at) {
    const { text: whole, replaces } = completions[at];
    const start = found.before.slice(0, found.before.length - replaces.length) + whole;
    caret.current = start.length;
    setText(start + text.slice(typed.length));
    close();
  }
  useLayoutEffect(() => {
    if (caret.current !== null) area.current?.setSelectionRange(caret.current, caret.current);
    caret.current = null;
  });

  /** @param {{currentTarget: HTMLTextAreaElement}} event */
  function onInput({ currentTarget }) {
    const { value, selectionStart } = (area.current = currentTarget);
    const before = value.slice(0, selectionStart);
    setText(value);
    setActive(-1);
    // A failure here is left unsaid: asking or running will say what is wrong.
    search.run(async (signal) => {
      const reply = /** @type {{completions: Completion[]}} */ (await call('complete', { before, after: value.slice(selectionStart), sql }, signal));
      setFound({ before, ...reply });
    });
  }

  const listbox = useListbox({
    label: 'Completions', active, setActive, onChoose: choose, options: completions.map(({ text: label, detail }) => ({ label, detail })),
  });

  /** Reports whether the list has used a key. @param {KeyboardEvent} event */
  function takes(event) {
    if (event.isComposing) return false;
    if (['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(event.key)) close();
    if (completions.length === 0) return false;
    if (listbox.moves(event)) return true;
    const chooses = event.key === 'Tab' && !event.shiftKey || event.key === 'Enter' && completions[active] !== undefined;
    if (!chooses && event.key !== 'Escape') return false;
    event.preventDefault();
    event.stopPropagation();
    if (chooses) choose(completions[active] ? active : 0);
    else close();
    return true;
  }

  return { field: { ...listbox.field, 'aria-haspopup': 'listbox', value: text, onInput, onBlur: close, onClick: close }, list: listbox.list, takes, close };
}
