/** @import { Workspace } from '../types.js' */
/** @import { Conversation, Settings } from './conversation.js' */
import { html, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { useWindowEvent } from '../hooks.js';
import { Overview } from '../overview/view.js';
import { Problem } from '../widgets.js';
import { Composer } from './composer.js';
import { EntryCard } from './entry.js';
import { ConversationList } from './list.js';
import { Welcome } from './welcome.js';

/** Brings the last card to the top of the window, and holds it there while cards fill in, until the user turns to something.
 * @param {{current: HTMLElement | null}} thread @param {unknown[]} inputs */
function useLastInView(thread, inputs) {
  useLayoutEffect(() => {
    const cards = [...(thread.current?.querySelectorAll('.entry') ?? [])];
    const follow = () => cards.at(-1)?.scrollIntoView({ block: 'start' });
    const observer = new ResizeObserver(follow);
    const listening = new AbortController();
    const release = () => (observer.disconnect(), listening.abort());
    cards.forEach((card) => observer.observe(card));
    for (const name of ['wheel', 'pointerdown', 'keydown']) thread.current?.addEventListener(name, release, { signal: listening.signal, passive: true });
    follow();
    return release;
  }, inputs);
}

/** The conversation. It stays in the page while hidden, so that edits and running queries survive a look at the schema.
 * @param {{workspace: Workspace, conversation: Conversation, hidden: boolean, showsOverview: boolean}} props */
export function AskView({ workspace, conversation, hidden, showsOverview }) {
  const [settings, setSettings] = useState(/** @type {Settings} */ ({ return: 'auto', investigate: false }));
  const thread = useRef(/** @type {HTMLElement | null} */ (null));
  const { entries, busy } = conversation;
  const ask = (/** @type {string} */ question) => conversation.ask(question, settings);
  useLastInView(thread, [entries.at(-1)?.id, busy, showsOverview]);
  useWindowEvent('keydown', (event) => event.key === 'Escape' && !hidden && !document.querySelector('dialog[open]') && conversation.stop());
  const isNew = entries.length === 0 && !conversation.opening && !showsOverview;
  return html`<main class="desk" hidden=${hidden}>
    <div class="ask">
      <div class="thread" ref=${thread}>
        <${Problem} failure=${conversation.failure} />
        ${isNew && html`<${Welcome} workspace=${workspace} conversation=${conversation} ask=${ask} />`}
        ${entries.map((entry) => html`<${EntryCard} key=${entry.id} entry=${entry} workspace=${workspace} conversation=${conversation} ask=${ask} />`)}
        ${showsOverview && html`<${Overview} workspace=${workspace} conversation=${conversation} ask=${ask} />`}
      </div>
      <${Composer} conversation=${conversation} ask=${ask} settings=${settings} onSettings=${setSettings} />
    </div>
    <${ConversationList} conversation=${conversation} />
  </main>`;
}
