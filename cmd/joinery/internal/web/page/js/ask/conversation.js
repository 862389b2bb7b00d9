/** @import { Answer, Entry, Result } from '../types.js' */
import { useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call, CallError, failureOf, stream } from '../api.js';

/** @typedef {{return: string, investigate: boolean}} Settings */
/** @typedef {{sql: string, limit?: number, repair?: boolean}} Run */
/** @typedef {{metric: string, period?: string, versus?: string, where?: string}} Why */
/** @typedef {ReturnType<typeof useConversation>} Conversation */

const KEPT = 'joinery.conversation';

/** @template {Result} R @param {R | undefined} result @returns {R | undefined} */
const withoutRows = (result) => result && { ...result, columns: [], rows: [], display: { names: [], formats: [], cells: [], charts: [] } };

/** Keeps every card, with its status and warnings, for as long as the tab lives. Rows are not kept, since they go stale.
 * @param {Entry[]} entries */
function keep(entries) {
  const kept = entries.map(({ stages, answer, edited, draft, failure, ...entry }) => ({
    ...entry,
    answer: withoutRows(answer),
    edited: withoutRows(edited),
    draft: draft && { ...draft, run: false },
    failure: stages ? { code: 'cancelled', message: 'The page was left before the answer came.' } : failure,
  }));
  sessionStorage.setItem(KEPT, JSON.stringify(kept));
}

export function useConversation() {
  const [entries, setEntries] = useState(() => /** @type {Entry[]} */ (JSON.parse(sessionStorage.getItem(KEPT) ?? '[]')));
  const asking = useRef(/** @type {AbortController | null} */ (null));
  const lastID = useRef(entries.at(-1)?.id ?? 0);
  // A plain effect waits for the next frame, and a reload may come first.
  useLayoutEffect(() => keep(entries), [entries]);

  /** @param {Omit<Entry, 'id'>} entry */
  function add(entry) {
    const id = ++lastID.current;
    setEntries((old) => [...old, { ...entry, id }]);
    return id;
  }

  /** @param {number} id @param {(entry: Entry) => Partial<Entry>} change */
  const update = (id, change) => setEntries((old) => old.map((entry) => (entry.id === id ? { ...entry, ...change(entry) } : entry)));

  /** @param {string} question @param {Settings} settings */
  async function ask(question, settings) {
    if (asking.current) return;
    const { signal } = (asking.current = new AbortController());
    const history = entries.flatMap((entry) => entry.turn ?? []);
    const id = add({ question, stages: [] });
    try {
      /** @type {Answer} */
      const answer = await stream('ask', { question, history, display: true, ...settings }, signal,
        (event) => update(id, ({ stages = [] }) => ({ stages: [...stages, event] })));
      update(id, () => ({ stages: undefined, answer, failure: answer.error, turn: answer.sql || answer.status === 'clarify' ? answer.turn : undefined }));
    } catch (error) {
      update(id, () => ({ stages: undefined, failure: failureOf(error) }));
    }
    asking.current = null;
  }

  const stop = () => asking.current?.abort();

  return {
    entries,
    busy: entries.some((entry) => entry.stages),
    ask,
    stop,
    /** Opens the user's own SQL, and runs it unless it is empty. @param {string} sql */
    writeSQL(sql, question = '') {
      add({ question, draft: { sql, run: sql !== '' } });
      location.hash = '#/ask';
    },
    /** Adds a card that explains a change. @param {Why} why */
    why: ({ metric, period }) => ask(`Why did ${metric} change${period ? ` in ${period}` : ''}?`, { return: 'auto', investigate: false }),
    /** Runs a query in a card's place. One that is at fault still gives a result, with its error and findings.
     * @param {Entry} entry @param {Run} request @param {AbortSignal} signal @returns {Promise<Result>} */
    async run({ id }, request, signal) {
      const edited = /** @type {Result} */ (await call('sql', { ...request, turn: true, display: true }, signal).catch((error) => {
        if (error instanceof CallError && error.body && 'findings' in error.body) return error.body;
        throw error;
      }));
      update(id, ({ turn }) => ({ edited, turn: edited.turn ?? turn }));
      return edited;
    },
    /** A follow-up builds on the SQL as the user left it. @param {number} id @param {Result} edited */
    edit: (id, edited) => update(id, ({ turn }) => ({ edited, turn: edited.turn ?? turn })),
    clear() {
      stop();
      setEntries([]);
    },
  };
}
