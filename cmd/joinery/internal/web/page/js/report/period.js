import { html, useLayoutEffect } from '../../third_party/htm-preact.js';
import { useText } from '../hooks.js';
import { submitting } from '../widgets.js';

/** A period that can be typed, or stepped through.
 * @param {{name: string, earlier?: string, later?: string, busy?: boolean, onChange: (period: string) => void}} props */
export function PeriodField({ name, earlier, later, busy, onChange }) {
  const { text, setText, onInput } = useText(name);
  useLayoutEffect(() => setText(name), [name]);
  const isChanged = text.trim() !== '' && text !== name;
  /** @param {string | undefined} period @param {string} label @param {string} sign */
  const step = (period, label, sign) => html`
    <button type="button" aria-label=${label} title=${label} disabled=${!period} onClick=${() => !busy && onChange(period ?? '')}>${sign}</button>`;
  return html`<form class="row period-field" onSubmit=${submitting(() => isChanged && onChange(text.replace(' to ', '..')))}>
    ${step(earlier, 'The period before', '‹')}
    <input aria-label="Period" placeholder="June 2025" title="Such as June 2025, Q2 2025, 2025 or last month" value=${text} onInput=${onInput} />
    ${isChanged ? html`<button class="primary">Show</button>` : step(later, 'The period after', '›')}
  </form>`;
}
