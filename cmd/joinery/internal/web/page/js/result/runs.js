/** @import { Result } from '../types.js' */
/** @import { Run } from '../ask/conversation.js' */
/** @import { Controls } from '../controls/types.js' */
import { useLayoutEffect, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction } from '../hooks.js';
import { queryOf } from './editor.js';

/** A run that is over sooner shows no sign of waiting, which would only flicker, and slow it. In milliseconds. */
const NOTICEABLE = 250;

const draftKey = (/** @type {string} */ id) => `joinery.query.${id}`;

/**
 * The changes that are made to one card's query, by its controls or its editor. Each run stops the one before, so a late reply is dropped.
 * @param {string} id @param {Result | undefined} result @param {string} draft the query while there is no result
 * @param {(request: Run, signal: AbortSignal) => Promise<Result>} onRun
 */
export function useRuns(id, result, draft, onRun) {
  const action = useAction();
  // Each of these is set only while it differs from the result's.
  const [typed, setTyped] = useState(() => sessionStorage.getItem(draftKey(id)) ?? undefined);
  const [wanted, setWanted] = useState(/** @type {Controls | undefined} */ (undefined));
  const [earlier, setEarlier] = useState(/** @type {string[]} */ ([]));
  // What is typed and not run outlasts a reload.
  useLayoutEffect(() => (typed === undefined ? sessionStorage.removeItem(draftKey(id)) : sessionStorage.setItem(draftKey(id), typed)), [typed]);
  const [isSlow, setSlow] = useState(false);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSlow(action.busy), action.busy ? NOTICEABLE : 0);
    return () => clearTimeout(timer);
  }, [action.busy]);
  const shown = queryOf(result) ?? draft;

  /** @param {Run} request */
  const run = (request) => action.run(async (signal) => {
    await onRun(request, signal);
    if (signal.aborted) return;
    setTyped((now) => (now === request.sql ? undefined : now));
    setWanted(undefined);
  });

  /** Controls that give no rows stay as they are, so that they can be put right. @param {Controls} controls */
  function change(controls) {
    if (result && !result.error) setEarlier((old) => (old.at(-1) === shown ? old : [...old, shown]));
    setWanted(controls);
    setTyped(undefined);
    action.run(async (signal) => {
      if (controls.parts.length === 0) return;
      const { query } = /** @type {{query: string}} */ (await call('compose', controls, signal));
      const { error } = await onRun({ sql: query }, signal);
      if (!signal.aborted && !error) setWanted(undefined);
    });
  }

  function undo() {
    setEarlier(earlier.slice(0, -1));
    run({ sql: earlier[earlier.length - 1] });
  }

  const sql = typed ?? shown;
  return { action, isSlow: isSlow && action.busy, sql, setTyped, isEdited: sql !== shown, wanted, run, change, undo: earlier.length > 0 ? undo : undefined };
}
