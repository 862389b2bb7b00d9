/** @import { Workspace } from '../types.js' */
/** @import { Conversation, Settings } from './conversation.js' */
import { html, useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { useWindowEvent } from '../hooks.js';
import { Composer } from './composer.js';
import { EntryCard } from './entry.js';
import { Welcome } from './welcome.js';

/** The conversation. It stays in the page while hidden, so that edits and running queries survive a look at the schema.
 * @param {{workspace: Workspace, conversation: Conversation, hidden: boolean}} props */
export function AskView({ workspace, conversation, hidden }) {
  const [settings, setSettings] = useState(/** @type {Settings} */ ({ return: 'auto', investigate: false }));
  const thread = useRef(/** @type {HTMLElement | null} */ (null));
  const { entries, busy } = conversation;
  const ask = (/** @type {string} */ question) => conversation.ask(question, settings);
  const last = entries.at(-1);
  useEffect(() => thread.current?.querySelector('.entry:last-child')?.scrollIntoView({ block: 'start' }), [last?.id, busy, hidden && last?.id]);
  useWindowEvent('keydown', (event) => event.key === 'Escape' && !hidden && !document.querySelector('dialog[open]') && conversation.stop());
  return html`<main class="ask" hidden=${hidden}>
    <div class="thread" ref=${thread}>
      ${entries.length === 0 && html`<${Welcome} workspace=${workspace} conversation=${conversation} ask=${ask} />`}
      ${entries.map((entry) => html`<${EntryCard} key=${entry.id} entry=${entry} workspace=${workspace} conversation=${conversation} ask=${ask} />`)}
    </div>
    <${Composer} conversation=${conversation} ask=${ask} settings=${settings} onSettings=${setSettings} />
  </main>`;
}
