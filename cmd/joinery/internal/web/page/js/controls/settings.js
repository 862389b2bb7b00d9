/** @import { Controls, Sort } from './types.js' */
import { html } from '../../third_party/htm-preact.js';
import { isTimed } from './changes.js';

/** @typedef {{controls: Controls, change: (change: Partial<Controls>) => void}} Props */

const USUAL_LIMITS = ['3', '5', '10', '20', '50', '100'];
const USUAL_FUNCTIONS = ['previous', 'growth'];
const FUNCTION_WORDS = /** @type {Record<string, string>} */ ({ previous: 'value', change: 'difference', growth: 'percent' });

/** One of some changes, by its words. The present one is listed even if it is not among the usual ones.
 * @param {{label: string, present: string, options: [string, Partial<Controls>][], change: Props['change'], hint?: string}} props */
function Setting({ label, present, options, change, hint }) {
  const changes = new Map(options);
  if (!changes.has(present)) changes.set(present, {});
  return html`<label class="control" title=${hint}><span class="muted">${label}</span>
    <select name=${label} value=${present} disabled=${hint !== undefined}
      onChange=${(/** @type {{currentTarget: HTMLSelectElement}} */ event) => change(changes.get(event.currentTarget.value) ?? {})}>
      ${[...changes.keys()].map((words) => html`<option key=${words} value=${words}>${words}</option>`)}
    </select>
  </label>`;
}

/** @param {Props} props */
export function Comparison({ controls, change }) {
  const { comparison } = controls;
  const functions = comparison?.functions ?? USUAL_FUNCTIONS;
  const against = (/** @type {Controls['comparison']} */ how) => (!how ? 'nothing' : how.year_earlier ? 'a year earlier' : 'the period before');
  const shown = (/** @type {string[]} */ names) => names.map((name) => FUNCTION_WORDS[name]).join(', ');
  const canCompare = comparison || isTimed(controls) && controls.parts.some((part) => part.kind === 'metric');
  return html`
    <${Setting} label="Compare with" present=${against(comparison)} change=${change}
      hint=${canCompare ? undefined : 'First choose a metric, and a period or a group such as month'}
      options=${[undefined, { functions }, { functions, year_earlier: true }].map((how) => [against(how), { comparison: how }])} />
    ${comparison && html`<${Setting} label="Showing" present=${shown(functions)} change=${change}
      options=${[USUAL_FUNCTIONS, ['previous', 'change'], ['previous', 'change', 'growth'], ['previous'], ['change'], ['growth']]
        .map((names) => [shown(names), { comparison: { ...comparison, functions: names } }])} />`}`;
}

/** @param {Sort[]} sorts */
const orderWords = (sorts) => sorts.map(({ label, descending }) => `${label}, ${descending ? 'highest' : 'lowest'} first`).join('; ') || 'automatic';

/** @param {Props} props */
export function Order({ controls: { columns = [], sorts = [], limit }, change }) {
  const orders = columns.filter(({ expression }) => !expression.endsWith('.*'))
    .flatMap(({ expression, label }) => [true, false].map((descending) => [{ expression, label, descending, selected: true }]));
  const rows = (/** @type {string | undefined} */ count) => (count ? `first ${count}` : 'all');
  return html`
    <${Setting} label="Order" present=${orderWords(sorts)} change=${change} options=${[[], ...orders].map((keys) => [orderWords(keys), { sorts: keys }])} />
    <${Setting} label="Rows" present=${rows(limit)} change=${change} options=${[undefined, ...USUAL_LIMITS].map((count) => [rows(count), { limit: count }])} />`;
}
