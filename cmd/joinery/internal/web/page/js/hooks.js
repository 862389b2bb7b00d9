/** @import { Failure } from './types.js' */
import { useEffect, useLayoutEffect, useRef, useState } from '../third_party/htm-preact.js';
import { dataWatch, failureOf } from './api.js';

/** Work that the user starts, with its state. Starting it again, or leaving the view, stops the last run. */
export function useAction() {
  const [state, setState] = useState(/** @type {{busy: boolean, failure?: Failure}} */ ({ busy: false }));
  const current = useRef(/** @type {AbortController | null} */ (null));
  const stop = () => current.current?.abort();
  useEffect(() => stop, []);
  /** @param {(signal: AbortSignal) => Promise<unknown>} work */
  async function run(work) {
    stop();
    const controller = (current.current = new AbortController());
    setState({ busy: true });
    const failure = await work(controller.signal).then(() => undefined, failureOf);
    if (current.current === controller) setState({ busy: false, failure });
  }
  return { ...state, run, stop };
}

/** How often the data has changed since the page was opened. */
export function useDataChanges() {
  const [, setChanges] = useState(dataWatch.changes);
  useLayoutEffect(() => {
    const show = () => setChanges(dataWatch.changes);
    dataWatch.addEventListener('change', show);
    return () => dataWatch.removeEventListener('change', show);
  }, []);
  return dataWatch.changes;
}

/**
 * Loads a value, and loads it again when the inputs or the data change. The last value stays until the next arrives, unless it is of older data.
 * @template T @param {(signal: AbortSignal) => Promise<T>} load @param {unknown[]} inputs
 */
export function useLoaded(load, inputs) {
  const changes = useDataChanges();
  const [loaded, setLoaded] = useState(/** @type {{value?: T, changes?: number}} */ ({}));
  const { run, busy, failure } = useAction();
  useEffect(() => void run(async (signal) => setLoaded({ value: await load(signal), changes })), [...inputs, changes]);
  return { value: loaded.changes === changes ? loaded.value : undefined, busy, failure };
}

/** Listens to the window for as long as the view is shown. @template {keyof WindowEventMap} K @param {K} name @param {(event: WindowEventMap[K]) => void} listener */
export function useWindowEvent(name, listener) {
  useEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  });
}

/** The text of a field, and the handler that keeps it. @param {string} initial */
export function useText(initial) {
  const [text, setText] = useState(initial);
  /** @param {Event & {currentTarget: {value: string}}} event */
  const onInput = (event) => setText(event.currentTarget.value);
  return { text, setText, onInput };
}
