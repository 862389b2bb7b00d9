/** @import { Conversation, Settings } from './conversation.js' */
import { html, useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useCompletion } from '../controls/completion.js';
import { Choice, submitting } from '../widgets.js';

/** @param {{conversation: Conversation, ask: (question: string) => void, settings: Settings, onSettings: (settings: Settings) => void}} props */
export function Composer({ conversation, ask, settings, onSettings }) {
  const [text, setText] = useState('');
  const completion = useCompletion({ sql: false, text, setText });
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const { entries, busy } = conversation;
  // Stop goes with the question, and would leave the keys to the page, where digits switch views.
  useEffect(() => {
    if (document.activeElement === document.body) field.current?.focus();
  }, [busy]);

  // The model reads the schema while the first question is typed. If it cannot, the question will say why.
  const warmed = useRef(false);
  useEffect(() => {
    if (!text || warmed.current) return;
    warmed.current = true;
    call('warm', {}).catch(() => undefined);
  }, [text]);

  function send() {
    if (busy || !text.trim()) return;
    ask(text.trim());
    setText('');
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (completion.takes(event)) return;
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) submitting(send)(event);
    if (event.key === 'ArrowUp' && !text) setText(entries.findLast((entry) => entry.question)?.question ?? '');
  }

  return html`<form class="composer" onSubmit=${submitting(send)}>
    <div class="field">
      <textarea id="question" class="main-field" ref=${field} aria-label="Question" rows=${Math.min(6, text.split('\n').length)}
        placeholder=${entries.length ? 'Follow up, or ask anew' : 'Ask about your data'} ...${completion.field} onKeyDown=${onKeyDown} />
      ${completion.list}
      ${busy
        ? html`<button key="stop" id="stop" type="button" title="Escape" onClick=${conversation.stop}>Stop</button>`
        : html`<button key="ask" class="primary" title="Enter" disabled=${!text.trim()}>Ask</button>`}
    </div>
    <div class="row">
      <${Choice} label="Form of the answer" options=${{ auto: 'Auto', rows: 'Rows', both: 'Rows and words' }} value=${settings.return}
        onChange=${(/** @type {string} */ form) => onSettings({ ...settings, return: form })} />
      <label title="The model looks at the data with tools before it answers. This is slower, and suits larger models.">
        <input type="checkbox" checked=${settings.investigate} onChange=${() => onSettings({ ...settings, investigate: !settings.investigate })} /> Investigate
      </label>
      <span class="spacer" />
      <button id="build" type="button" class="quiet" onClick=${conversation.build}>Build a query</button>
      <button id="write-sql" type="button" class="quiet" onClick=${() => conversation.writeSQL('')}>Write SQL</button>
      <button id="new-conversation" type="button" class="quiet" disabled=${entries.length === 0} onClick=${conversation.clear}>New conversation</button>
    </div>
  </form>`;
}
