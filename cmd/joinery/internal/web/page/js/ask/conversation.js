/** @import { Answer, Card, Display, Entry, Failure, Listed, Result } from '../types.js' */
import { useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call, failureOf, stream } from '../api.js';
import { useWindowEvent } from '../hooks.js';

/** @typedef {{return: string, investigate: boolean}} Settings */
/** @typedef {{sql: string, limit?: number, repair?: boolean}} Run */
/** @typedef {{metric: string, period?: string, versus?: string, where?: string}} Why */
/** @typedef {ReturnType<typeof useConversation>} Conversation */

const nameInAddress = () => new URLSearchParams(location.search).get('conversation') ?? '';

/** @param {string} name */
export const conversationAddress = (name) => `${location.pathname}${name && `?${new URLSearchParams({ conversation: name })}`}`;

const randomText = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** Like the names that chat gives, so that one can be typed there. */
const newName = () => `${new Date().toLocaleDateString('sv')}-${randomText().slice(-5)}`;

/** @param {Card} card @returns {Entry} */
const savedEntry = ({ needs_run, ...card }) => ({ ...card, stale: needs_run || card.answer.sql !== '' });

/** @param {Answer} answer */
const outcomeOf = (answer) => answer.query || answer.sql || `${answer.status} ${answer.error?.code}`;

/** Takes in what other tabs and chat have added, changed or removed, and keeps what is already shown of the rest.
 * @param {Entry[]} shown @param {Card[]} cards @returns {Entry[]} */
function merge(shown, cards) {
  const unsaved = shown.filter((entry) => !entry.answer && !cards.some((card) => card.id === entry.id));
  const saved = cards.map((card) => {
    const entry = shown.find(({ id }) => id === card.id);
    const isCurrent = entry && (entry.answer ? outcomeOf(entry.answer) === outcomeOf(card.answer) : card.answer.error?.code === 'unfinished');
    return isCurrent ? entry : savedEntry(card);
  });
  return [...saved, ...unsaved];
}

/** The conversation that the address names. The server keeps its cards, and saves each before it answers. */
export function useConversation() {
  const [entries, setEntries] = useState(/** @type {Entry[]} */ ([]));
  const [stored, setStored] = useState(/** @type {{list: Listed[], opened?: string, failure?: Failure}} */ ({ list: [] }));
  const [, setShownName] = useState('');
  const name = useRef(nameInAddress());
  const asking = useRef(/** @type {AbortController | null} */ (null));
  // Counts the changes made here, so that a reply that was read before one of them cannot undo it.
  const changes = useRef(0);

  const showAddress = () => history.replaceState(null, '', conversationAddress(name.current) + location.hash);

  /** @param {string} next */
  function setName(next) {
    setShownName((name.current = next));
    showAddress();
  }

  async function sync() {
    const before = changes.current;
    const opened = name.current;
    try {
      /** @type {[{conversations: Listed[]}, {cards: Card[]}]} */
      const [{ conversations }, { cards }] = await Promise.all([call('conversations'), opened ? call('cards', { conversation: opened }) : { cards: [] }]);
      if (changes.current !== before) return void sync();
      setEntries((old) => merge(old, cards));
      setStored({ list: conversations, opened });
    } catch (error) {
      setStored((old) => ({ ...old, opened, failure: failureOf(error) }));
    }
  }

  /** @param {Omit<Entry, 'id'>} entry */
  function add(entry) {
    const id = randomText();
    changes.current++;
    if (!name.current) setName(newName());
    setEntries((old) => [...old, { ...entry, id }]);
    location.hash = '#/ask';
    return id;
  }

  /** @param {string} id @param {(entry: Entry) => Partial<Entry>} change */
  const update = (id, change) => setEntries((old) => old.map((entry) => (entry.id === id ? { ...entry, ...change(entry) } : entry)));

  /** @param {string} question @param {Settings} settings */
  async function ask(question, settings) {
    if (asking.current) return;
    const { signal } = (asking.current = new AbortController());
    const id = add({ question, stages: [] });
    try {
      /** @type {Answer} */
      const answer = await stream('ask', { question, conversation: name.current, id, display: true, ...settings }, signal,
        (event) => update(id, ({ stages }) => ({ stages: stages && [...stages, event] })));
      update(id, () => ({ stages: undefined, answer, wording: answer.turn.question, stale: false }));
    } catch (error) {
      update(id, () => ({ stages: undefined, failure: failureOf(error) }));
    }
    asking.current = null;
    changes.current++;
    sync();
  }

  /** Gives a card its figures, or runs another query in its place. One that is at fault still gives a result, with its error and findings.
   * @param {Entry} entry @param {Partial<Run> & {why?: Why}} request @param {AbortSignal} signal @returns {Promise<Result>} */
  async function run({ id, question, answer: earlier }, request, signal) {
    /** @type {Card & {display: Display}} */
    const { display, ...card } = await call('card', { ...request, conversation: name.current, id, title: question, display: true }, signal);
    signal.throwIfAborted(); // a late reply must not take the place of a newer one
    const answer = { ...card.answer, display, edited: card.edited };
    if (request.sql || request.why) changes.current++;
    update(id, () => ({ edited: false, ...card, answer, stale: false, first: undefined }));
    // The list names a conversation by its first card, and an untitled card by its query.
    if (!earlier || request.sql && !question && id === entries[0]?.id) sync();
    return answer;
  }

  const stop = () => asking.current?.abort();

  /** Shows a stored conversation, or with no name a new one. */
  function open(next = '') {
    location.hash = '#/ask';
    if (next === name.current) return;
    stop();
    changes.current++;
    setName(next);
    setEntries([]);
    sync();
  }

  /** Removes a conversation, or one of its cards. @param {string} conversation @param {Entry} [entry] */
  async function discard(conversation, entry) {
    const isSaved = !entry || entry.answer || (await /** @type {Promise<{cards: Card[]}>} */ (call('cards', { conversation }))).cards.some(({ id }) => id === entry.id);
    if (isSaved) await call('discard', { conversation, id: entry?.id });
    changes.current++;
    if (entry) setEntries((old) => old.filter(({ id }) => id !== entry.id));
    if (!entry && conversation === name.current) open();
    await sync();
  }

  useEffect(() => void sync(), []);
  useWindowEvent('focus', sync);
  // Going back returns to an earlier view, and stays in this conversation.
  useWindowEvent('popstate', showAddress);

  return {
    name: name.current,
    entries,
    list: stored.list,
    failure: stored.failure,
    opening: name.current !== '' && stored.opened !== name.current,
    busy: entries.some((entry) => entry.stages),
    ask,
    stop,
    run,
    open,
    sync,
    discard,
    clear: () => open(),
    /** Adds a card for the user's own query, and runs it unless it is empty. @param {string} sql */
    writeSQL: (sql, question = '') => void add({ question, own: true, ...(sql ? { stale: true, first: { sql } } : { draft: { sql, run: false } }) }),
    /** Adds a card whose query is made with the controls. */
    build: () => void add({ question: '', own: true, draft: { sql: '', run: false, build: true } }),
    /** Adds a card that explains a change. @param {Why} why */
    why: (why, question = '') => void add({ question, stale: true, first: { why } }),
    /** Has every card run again, since the data has changed. */
    renew: () => setEntries((old) => old.map((entry) => (entry.answer?.status === 'answered' || entry.answer?.sql ? { ...entry, stale: true } : entry))),
  };
}
