/** @import { Controls, Filter, Offer, Part } from './types.js' */
import { html, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { adding, changed, removing, replacing } from './changes.js';
import { FilterForm } from './filter.js';
import { Picker } from './picker.js';
import { Popup } from './popup.js';
import { Comparison, Order } from './settings.js';

/** @typedef {(event: {currentTarget: HTMLElement}) => void} Click */

/** @param {{label: string, onOpen?: Click, onRemove: () => void}} props */
function Chip({ label, onOpen, onRemove }) {
  /** The focus moves to the control's last button, which stays. @type {Click} */
  function remove({ currentTarget }) {
    /** @type {HTMLElement | null | undefined} */ (currentTarget.closest('.control')?.querySelector('.add'))?.focus();
    onRemove();
  }
  return html`<span class="part">
    ${onOpen ? html`<button aria-haspopup="dialog" onClick=${onOpen}>${label}</button>` : html`<span>${label}</span>`}
    <button class="remove" aria-label=${`Remove ${label}`} onClick=${remove}>×</button>
  </span>`;
}

/** @param {{name: string, title: string, add: string, onAdd?: Click, children: unknown}} props */
function Control({ name, title, add, onAdd, children }) {
  return html`<div class=${`control ${name}`} role="group" aria-label=${title}>
    <span class="muted">${title}</span>${children}
    <button key="add" class="add quiet" aria-haspopup="dialog" disabled=${!onAdd} onClick=${onAdd}>${add}</button>
  </div>`;
}

/** First the field, and then its test. @param {{controls: Controls, onChange: (filter?: Filter) => void, onDone: () => void}} props */
function NewFilter({ controls, onChange, onDone }) {
  const [filter, setFilter] = useState(/** @type {Filter | undefined} */ (undefined));
  /** @param {Offer} offer */
  function choose({ filter: chosen }) {
    if (chosen?.field) return setFilter(chosen);
    onChange(chosen);
    onDone();
  }
  return filter ? html`<${FilterForm} filter=${filter} onChange=${onChange} onDone=${onDone} />`
    : html`<${Picker} label="Find what to filter by" request=${{ for: 'filter', controls }} onChoose=${choose} />`;
}

/** A query's reading as controls. Each change is given whole to onChange. Those that define a metric have only one total and its filters.
 * @param {{controls: Controls, disabled: boolean, onChange: (controls: Controls) => void, onUndo?: () => void, forMetric?: boolean}} props */
export function ControlBar({ controls, disabled, forMetric, onChange, onUndo }) {
  const [popup, setPopup] = useState(/** @type {{label: string, beside: DOMRect, content: unknown} | undefined} */ (undefined));
  const { parts, filters = [], period } = controls;
  // A popup works on the controls as they were when it opened, but must tell whoever listens now.
  const listener = useRef(onChange);
  listener.current = onChange;
  const change = (/** @type {Partial<Controls>} */ what) => listener.current(changed(controls, what));
  const close = () => setPopup(undefined);
  /** @param {string} label @param {unknown} content @returns {Click} */
  const opening = (label, content) => ({ currentTarget }) => setPopup({ label, content, beside: currentTarget.getBoundingClientRect() });
  const bar = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (parts.length === 0) /** @type {HTMLElement | null | undefined} */ (bar.current?.querySelector('.add'))?.focus();
  }, []);

  /** @param {'metric' | 'group' | 'period'} kind @param {Partial<Controls>} beside @param {(offer: Required<Offer>) => Partial<Controls>} changeFor */
  function picking(kind, beside, changeFor) {
    const label = kind === 'period' ? 'Find or type a period' : `Find a ${kind}`;
    const none = kind === 'period' ? 'No period matches, or the query has no date. Type one as 2024-06, 2024-Q2 or 2024-01-15..2024-02-14.' : undefined;
    return opening(label, html`<${Picker} label=${label} none=${none} request=${{ for: kind, controls: { ...controls, ...beside } }}
      onChoose=${(/** @type {Required<Offer>} */ offer) => {
        close();
        change(changeFor(offer));
      }} />`);
  }

  /** @param {'metric' | 'group'} kind @param {string} title */
  function partsControl(kind, title) {
    const isOfKind = (/** @type {Part} */ part) => (part.kind === 'metric') === (kind === 'metric');
    return html`<${Control} name=${`${kind}s`} title=${title} add=${`Add a ${kind}`} onAdd=${picking(kind, {}, ({ part }) => adding(controls, part))}>
      ${parts.map((old, at) => isOfKind(old) && html`<${Chip} key=${at} label=${old.label} onRemove=${() => change(removing(controls, old))}
        onOpen=${picking(kind, removing(controls, old), ({ part }) => replacing(controls, old, part))} />`)}
    <//>`;
  }

  /** @param {number} at */
  const setFilter = (at) => (/** @type {Filter | undefined} */ filter) => change({ filters: filters.toSpliced(at, 1, ...(filter ? [filter] : [])) });
  const hasParts = parts.length > 0;
  const pickPeriod = hasParts ? picking('period', { period: undefined }, (offer) => ({ period: offer.period })) : undefined;
  const addFilter = opening('Filter', html`<${NewFilter} controls=${controls} onChange=${setFilter(filters.length)} onDone=${close} />`);
  const filterChips = filters.map((filter, at) => html`<${Chip} key=${at} label=${filter.label} onRemove=${() => setFilter(at)(undefined)}
    onOpen=${filter.field && opening('Filter', html`<${FilterForm} filter=${filter} onChange=${setFilter(at)} onDone=${close} />`)} />`);
  const opened = popup && html`<${Popup} key="popup" label=${popup.label} beside=${popup.beside} onClose=${close}>${popup.content}<//>`;
  if (forMetric) {
    const pickTotal = picking('metric', { parts: [] }, ({ part }) => ({ parts: [part] }));
    return html`<fieldset class="controls" ref=${bar} aria-label="What is measured" disabled=${disabled}>
      <${Control} name="total" title="Measure" add=${hasParts ? 'Choose another' : 'Choose a total, average or count'} onAdd=${pickTotal}>
        ${hasParts && html`<${Chip} label=${parts[0].label} onOpen=${pickTotal} onRemove=${() => change({ parts: [] })} />`}
      <//>
      <${Control} name="filters" title="Where" add="Keep or leave out rows" onAdd=${hasParts ? addFilter : undefined}>${filterChips}<//>
      ${opened}
    </fieldset>`;
  }
  return html`<fieldset class="controls" ref=${bar} aria-label="What is shown" disabled=${disabled}>
    <div class="row">${partsControl('metric', 'Show')}${partsControl('group', 'By')}</div>
    <div class="row">
      <${Control} name="filters" title="Where" add="Add a filter" onAdd=${hasParts ? addFilter : undefined}>${filterChips}<//>
      <${Control} name="period" title="Period" add=${period ? 'Change' : 'All time'} onAdd=${pickPeriod}>
        ${period && html`<${Chip} key="period" label=${period.label} onOpen=${pickPeriod} onRemove=${() => change({ period: undefined })} />`}
      <//>
    </div>
    <div class="row">
      ${hasParts && html`<${Comparison} controls=${controls} change=${change} /><${Order} controls=${controls} change=${change} />`}
      ${controls.offset && html`<${Chip} label=${`after the first ${controls.offset}`} onRemove=${() => change({ offset: undefined })} />`}
      ${controls.distinct && html`<${Chip} label="each once" onRemove=${() => change({ distinct: undefined })} />`}
      <span class="spacer" />
      ${onUndo && html`<button class="undo quiet" onClick=${onUndo}>Undo</button>`}
    </div>
    ${opened}
  </fieldset>`;
}
