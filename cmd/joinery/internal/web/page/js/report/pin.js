/** @import { Result } from '../types.js' */
/** @import { Pinned, Reports, Why } from './types.js' */
import { html, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction, useLoaded, useText } from '../hooks.js';
import { capital, Problem, submitting } from '../widgets.js';

const FIRST_REPORT = 'My report';

/** @param {string} name */
export const reportAddress = (name) => `#/reports/${encodeURIComponent(name)}`;

/** A question such as "why did it fall?" makes a false heading in a month when it rose. @param {Why} why */
export function pinnableWhy({ metric, period, request }) {
  return { title: `What moved ${metric} in ${period.name}${request.where ? `, where ${request.where}` : ''}`, content: { why: request } };
}

/** What a report needs to give a result again, and a heading for it. A question makes a poor one once its query has been changed.
 * @param {string} question
 * @param {Result & {why?: Why, overview?: {request: object}, edited?: boolean, turn?: {follow_up?: boolean}}} result */
export function pinnable(question, result) {
  const isOutgrown = result.edited || result.turn?.follow_up;
  const title = capital((isOutgrown && result.display.controls?.title) || question);
  if (result.why) return pinnableWhy(result.why);
  if (result.overview) return { title, content: { overview: result.overview.request } };
  const doubts = result.findings.filter((finding) => finding.severity !== 'note').map((finding) => finding.message);
  return { title, content: { query: result.query || result.sql, doubts } };
}

/** @typedef {{title: string, content: {doubts?: string[]}}} Pinnable */

/** @param {Pinnable & {onClose: () => void}} props */
function PinForm({ title, content, onClose }) {
  const { value: folder, failure } = useLoaded((signal) => /** @type {Promise<Reports>} */ (call('reports', undefined, signal)), []);
  const heading = useText(title);
  const newName = useText('');
  const [chosen, setChosen] = useState(/** @type {string | undefined} */ (undefined));
  const [follows, setFollows] = useState(true);
  const [pinned, setPinned] = useState(/** @type {Pinned | undefined} */ (undefined));
  const action = useAction();
  const names = folder?.reports.map((report) => report.name) ?? [];
  const existing = chosen ?? names[0] ?? '';
  const name = existing || newName.text.trim() || (names.length === 0 ? FIRST_REPORT : '');
  const isReady = folder && name && heading.text.trim() && !action.busy;
  const pin = () => isReady && action.run(async () => setPinned(await call('pin', { name, title: heading.text, keep_period: !follows, ...content })));
  if (pinned) {
    return html`<h2>Pinned to ${pinned.name}</h2>
      <p class=${`notice ${pinned.follows ? 'good' : 'note'}`} role="status">${pinned.remark}</p>
      <p class="row end">
        <a class="open-report" href=${reportAddress(pinned.name)} onClick=${onClose}>Open the report</a>
        <button class="primary" ref=${(/** @type {HTMLElement | null} */ button) => button?.focus()} onClick=${onClose}>Done</button>
      </p>`;
  }
  return html`<form class="fields" onSubmit=${submitting(pin)}>
    <h2>Pin to a report</h2>
    <label>Heading <input name="heading" value=${heading.text} onInput=${heading.onInput} /></label>
    ${names.length > 0 && html`<label>Report
      <select value=${existing} onChange=${(/** @type {{currentTarget: HTMLSelectElement}} */ event) => setChosen(event.currentTarget.value)}>
        ${names.map((other) => html`<option value=${other}>${other}</option>`)}
        <option value="">A new report…</option>
      </select>
    </label>`}
    ${folder && !existing && html`<label>Name of the new report
      <input name="report" placeholder=${names.length === 0 ? FIRST_REPORT : ''} value=${newName.text} onInput=${newName.onInput} />
    </label>`}
    <label class="tick-box"><input type="checkbox" checked=${follows} onChange=${() => setFollows(!follows)} /> Follow the report's period</label>
    ${Boolean(content.doubts?.length) && html`<p class="notice warning">This answer is doubtful, and the report will say so.</p>`}
    <${Problem} failure=${failure ?? action.failure} />
    <p class="row end"><button type="button" onClick=${onClose}>Cancel</button><button class="primary" disabled=${!isReady}>Pin</button></p>
  </form>`;
}

/** The button that adds an answer to a report, and its dialog. @param {Pinnable & {disabled?: boolean}} props */
export function PinButton({ title, content, disabled }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), [isOpen]);
  return html`
    <button class="pin" disabled=${disabled} onClick=${() => setOpen(true)}>Pin to report</button>
    ${isOpen && html`<dialog class="pinning" ref=${dialog} aria-label="Pin to a report" onclose=${() => setOpen(false)}>
      <${PinForm} title=${title} content=${content} onClose=${() => dialog.current?.close()} />
    </dialog>`}`;
}
