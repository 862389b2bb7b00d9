/** @import { Controls } from '../controls/types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { ControlBar } from '../controls/bar.js';
import { useCompletion } from '../controls/completion.js';
import { useAction } from '../hooks.js';
import { Problem } from '../widgets.js';

/** A formula that was not chosen here is one part, to which filters can be added. @param {string} text @returns {Controls} */
const asOnePart = (text) => ({ parts: text.trim() ? [{ expression: text, kind: 'metric', label: text }] : [] });

/** A metric's formula, which is either chosen with controls or typed. The text is empty until it says what the controls show.
 * @param {string} initial */
export function useFormula(initial) {
  const [text, setText] = useState(initial);
  const [controls, setControls] = useState(asOnePart(initial));
  const composing = useAction();
  /** @param {Controls} chosen */
  function choose(chosen) {
    setControls(chosen);
    setText('');
    composing.run(async (signal) => {
      if (chosen.parts.length === 0) return;
      const { formula } = /** @type {{formula?: string}} */ (await call('compose', chosen, signal));
      setText(formula ?? '');
    });
  }
  /** @param {string} typed */
  function type(typed) {
    composing.run(async () => {}); // stops a choice that is on its way, and forgets its failure
    setText(typed);
    setControls(asOnePart(typed));
  }
  return { text, controls, choose, type, failure: composing.failure };
}

/** @typedef {{formula: ReturnType<typeof useFormula>}} Props */

/** @param {Props} props */
export function FormulaControls({ formula: { controls, choose, failure } }) {
  return html`
    <${ControlBar} forMetric controls=${controls} disabled=${false} onChange=${choose} />
    ${controls.filters?.some((filter) => filter.clause) && html`<p class="notice error" role="alert">
      A metric keeps or leaves out rows, so it cannot be filtered by its own total. Remove that filter.</p>`}
    <${Problem} failure=${failure} />`;
}

/** @param {Props} props */
export function FormulaField({ formula }) {
  const completion = useCompletion({ sql: true, text: formula.text, setText: formula.type });
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => !completion.takes(event) && event.key === 'Enter' && completion.close();
  return html`<div class="fields editor">
    <label>Formula, which the choices above write for you
      <input name="formula" placeholder="sum(quantity * unit_price)" spellcheck=${false} autocomplete="off" ...${completion.field} onKeyDown=${onKeyDown} />
    </label>
    ${completion.list}
  </div>`;
}
