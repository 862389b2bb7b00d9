/** @import { Result } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { useCompletion } from '../controls/completion.js';
import { submitting } from '../widgets.js';

const KEYWORDS = 'select|from|where|group|order|by|having|limit|offset|join|left|right|full|inner|outer|cross|on|using|as|and|or|not|in|is|null|' +
  'case|when|then|else|end|with|union|intersect|except|all|distinct|between|like|ilike|exists|asc|desc|over|partition|qualify|filter|true|false';
const TOKENS = new RegExp(`(--.*|'[^']*'|"[^"]*"|\\b\\d+(?:\\.\\d+)?\\b|\\b(?:${KEYWORDS})\\b)`, 'i');

/** @param {string} token */
const classOf = (token) => ({ '-': 'muted', "'": 'literal', '"': '' })[token[0]] ?? (/^\d/.test(token) ? 'literal' : 'keyword');

/** What a person reads and edits: the short query, if there is one. @param {Result} [result] */
export const queryOf = (result) => result?.query || result?.sql;

/** @param {{sql: string}} props */
export function Highlighted({ sql }) {
  return html`<pre class="sql">${sql.split(TOKENS).map((text, i) => (i % 2 ? html`<span class=${classOf(text)}>${text}</span>` : text))}${'\n'}</pre>`;
}

/** A transparent field over a coloured copy of its text, which also gives it its height.
 * @param {{sql: string, onChange: (sql: string) => void, onRun: () => void}} props */
export function Editor({ sql, onChange, onRun }) {
  const completion = useCompletion({ sql: true, text: sql, setText: onChange });
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (completion.takes(event) || event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    completion.close();
    submitting(onRun)(event);
  }
  return html`<div class="editor">
    <div aria-hidden="true"><${Highlighted} sql=${sql} /></div>
    <textarea class="sql" aria-label="SQL" placeholder="SELECT …" spellcheck=${false} autocapitalize="off" ...${completion.field} onKeyDown=${onKeyDown} />
    ${completion.list}
  </div>`;
}
