/** @import { Listed } from '../types.js' */
/** @import { Conversation } from './conversation.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { useText } from '../hooks.js';
import { count } from '../widgets.js';
import { conversationAddress } from './conversation.js';
import { Removal } from './removal.js';

const LISTED = 20;

const moment = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

/** @param {{listed: Listed, conversation: Conversation, onOpen: () => void}} props */
function ListedConversation({ listed: { name, title, updated, card_count }, conversation, onOpen }) {
  /** @param {MouseEvent} event */
  function open(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    conversation.open(name);
    onOpen();
  }
  return html`<li>
    <a href=${`${conversationAddress(name)}#/ask`} title=${`${title}\nIn chat: /resume ${name}`} aria-current=${name === conversation.name ? 'true' : undefined} onClick=${open}>
      <span>${title || name}</span>
      <small>${count(card_count, 'card')} · ${moment.format(new Date(updated))}</small>
    </a>
    <${Removal} what=${`the conversation ${title || name}`} onRemove=${() => conversation.discard(name)} />
  </li>`;
}

/** The stored conversations, latest first. In a narrow window they fold away. @param {{conversation: Conversation}} props */
export function ConversationList({ conversation }) {
  const [unfolded, setUnfolded] = useState(false);
  const filter = useText('');
  const { list } = conversation;
  const matching = list.filter(({ name, title }) => `${name} ${title}`.toLowerCase().includes(filter.text.trim().toLowerCase()));
  return html`<nav class=${`conversations ${unfolded ? 'unfolded' : ''}`} aria-label="Conversations">
    <button class="quiet fold" aria-expanded=${String(unfolded)} onClick=${() => setUnfolded(!unfolded)}>Conversations · ${list.length}</button>
    <div>
      <h2>Conversations</h2>
      ${list.length === 0 && html`<p class="muted">What you ask is kept here.</p>`}
      ${(list.length > LISTED || filter.text) && html`
        <input type="search" aria-label="Find a conversation" placeholder="Find a conversation" value=${filter.text} onInput=${filter.onInput} />`}
      <ul>${matching.slice(0, LISTED).map((listed) => html`
        <${ListedConversation} key=${listed.name} listed=${listed} conversation=${conversation} onOpen=${() => setUnfolded(false)} />`)}</ul>
      ${matching.length > LISTED && html`<p class="muted">Search to find the other ${matching.length - LISTED}.</p>`}
    </div>
  </nav>`;
}
