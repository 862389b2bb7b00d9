/** @import { Filter, Offer } from './types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { Select, submitting } from '../widgets.js';
import { Picker, takeFocus } from './picker.js';

const AMONG = ['is', 'is not'];
const COMPARING = ['is at least', 'is over', 'is at most', 'is under', 'is between'];
const PRESENCE = ['is missing', 'is present'];
/** The operators of each type. The first is the likeliest. */
const OPERATORS = {
  text: [...AMONG, 'contains', ...PRESENCE],
  boolean: [...AMONG, ...PRESENCE],
  number: [...COMPARING, ...AMONG, ...PRESENCE],
  date: [...COMPARING, ...AMONG, ...PRESENCE],
  total: [...COMPARING, ...AMONG],
};
const EXAMPLES = { text: '', boolean: '', number: '1200.50', total: '1200.50', date: '2024-03-15, or 2024-03' };

/** @param {string} operator */
const valuesTaken = (operator) => (PRESENCE.includes(operator) ? 0 : operator === 'is between' ? 2 : 1);

/** A filter takes effect as its values are ticked, or when typed ones are applied. With no values it is no filter.
 * @param {{filter: Filter, onChange: (filter?: Filter) => void, onDone: () => void}} props */
export function FilterForm({ filter: initial, onChange, onDone }) {
  const { type = 'text', field, field_label: name = '' } = initial;
  const [filter, setFilter] = useState({ operator: OPERATORS[type][0], values: /** @type {string[]} */ ([]), ...initial });
  const { operator, values } = filter;
  const isTicked = (/** @type {string} */ how) => AMONG.includes(how) && type !== 'total' && type !== 'date';

  /** @param {typeof filter} next */
  function apply(next) {
    setFilter(next);
    onChange(next.values.length < valuesTaken(next.operator) ? undefined : { ...next, label: `${name} ${next.operator} ${next.values.join(', ')}` });
  }

  /** @param {string} to */
  function changeOperator(to) {
    const isAlike = isTicked(to) && isTicked(operator);
    // "Is not France" is meant to keep the rows that have no country.
    const next = { ...filter, operator: to, values: isAlike ? values : values.filter(Boolean).slice(0, valuesTaken(to)), or_missing: to === 'is not' && type !== 'total' };
    if (next.values.length >= valuesTaken(to)) apply(next);
    else setFilter(next);
  }

  const toggle = (/** @type {string} */ value) => apply({ ...filter, values: values.includes(value) ? values.filter((old) => old !== value) : [...values, value] });
  const typed = Array.from({ length: Math.max(valuesTaken(operator), values.length) }, (_, at) => values[at] ?? '');
  function submit() {
    if (!isTicked(operator)) apply({ ...filter, values: typed.map((value) => (type === 'text' ? value : value.trim())) });
    onDone();
  }

  return html`<form class="filter-form" onSubmit=${submitting(submit)}>
    <p class="row"><strong>${name}</strong>
      <${Select} label="Test" options=${[...new Set([...OPERATORS[type], operator])]} value=${operator} onChange=${changeOperator} /></p>
    ${isTicked(operator) ? html`
      ${values.length > 0 && html`<p class="row">${values.map((value) => html`
        <button type="button" class="part" aria-label=${`Remove ${value}`} onClick=${() => toggle(value)}>${value} ×</button>`)}</p>`}
      <${Picker} key="values" label="Find a value" request=${{ for: 'value', field }} chosen=${values} none="No stored value matches."
        onChoose=${(/** @type {Offer} */ { label }) => toggle(label)} />` : html`
      <p class="row">${typed.map((value, at) => html`<input class="spacer" required autofocus ref=${at === 0 ? takeFocus : undefined}
        aria-label=${typed.length === 1 ? 'Value' : `Value ${at + 1}`} placeholder=${EXAMPLES[type]} value=${value}
        onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => setFilter({ ...filter, values: typed.with(at, event.currentTarget.value) })} />`)}</p>`}
    <p class="row">
      ${(operator === 'is not' || filter.or_missing) && html`<label><input type="checkbox" checked=${filter.or_missing}
        onChange=${() => apply({ ...filter, or_missing: !filter.or_missing })} /> Keep rows with no value</label>`}
      <span class="spacer" /><button class="primary">Done</button>
    </p>
  </form>`;
}
