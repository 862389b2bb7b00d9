/** @import { Answer, Choice } from '../types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction } from '../hooks.js';
import { Problem } from '../widgets.js';

/** The readings of a question that needs a choice. @param {{answer: Answer, busy: boolean, ask: (question: string) => void}} props */
export function Options({ answer: { options, choices = [] }, busy, ask }) {
  const [remember, setRemember] = useState(false);
  const action = useAction();
  const choose = (/** @type {number} */ at) => action.run(async (signal) => {
    if (remember) await call('remember', choices[at], signal);
    ask(options[at]);
  });
  return html`
    <div class="starters">${options.map((option, at) => html`<button disabled=${busy || action.busy} onClick=${() => choose(at)}>${option}</button>`)}</div>
    ${choices.length > 0 && html`<label class="muted">
      <input type="checkbox" checked=${remember} onChange=${() => setRemember(!remember)} /> Remember what “${choices[0].word}” means
    </label>`}
    <${Problem} failure=${action.failure} />`;
}

/** An offer to keep what a word was taken to mean. @param {{choice: Choice}} props */
export function Assumption({ choice }) {
  const [kept, setKept] = useState(false);
  const action = useAction();
  const keep = () => action.run(async (signal) => {
    await call('remember', choice, signal);
    setKept(true);
  });
  return html`<p class="row">
    <button disabled=${kept || action.busy} onClick=${keep}>${kept ? 'Remembered' : `Remember that this is what “${choice.word}” means`}</button>
  </p>
  <${Problem} failure=${action.failure} />`;
}
