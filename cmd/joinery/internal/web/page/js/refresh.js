/** @import { Progress, Report } from './types.js' */
import { html, useRef, useState } from '../third_party/htm-preact.js';
import { stream } from './api.js';
import { useAction } from './hooks.js';
import { count, Problem } from './widgets.js';

/** @param {{report: Report}} props */
function Outcome({ report }) {
  return html`
    <p>${count(report.tables, 'table')}, ${count(report.columns, 'column')}, ${count(report.relationships, 'relationship')}
      ${' and '}${count(report.candidates, 'candidate')}. Read ${count(report.profiled?.length ?? 0, 'table')} in ${report.seconds.toFixed(1)} s.</p>
    ${report.changes.length === 0 && html`<p class="muted">Nothing has changed since the last refresh.</p>`}
    <ul>${report.changes.map((change) => html`<li>${change.message}</li>`)}</ul>
    ${report.unreadable.map((note) => html`<p class="notice error">Could not read ${note.subject}: ${note.message}</p>`)}
    ${report.stale.map((entry) => html`<p class="notice warning">The knowledge file: ${entry}</p>`)}
    ${report.notes.map((note) => html`<p class="notice note">${note.subject}: ${note.message}</p>`)}`;
}

/** The button that renews the graph, and the dialog that shows how it went. @param {{onDone: () => Promise<unknown>}} props */
export function Refresh({ onDone }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const [progress, setProgress] = useState(/** @type {Progress | undefined} */ (undefined));
  const [report, setReport] = useState(/** @type {Report | undefined} */ (undefined));
  const action = useAction();
  /** @param {boolean} full */
  function start(full) {
    setProgress(undefined);
    setReport(undefined);
    dialog.current?.showModal();
    action.run(async (signal) => {
      setReport(await stream('refresh', { full }, signal, setProgress));
      await onDone();
    });
  }
  return html`
    <button id="refresh" onClick=${() => start(false)}>Refresh</button>
    <dialog ref=${dialog} aria-label="Refresh" onclose=${action.stop}>
      <h2>Refresh</h2>
      ${action.busy && html`
        <progress key=${progress?.total} ...${progress?.total ? { max: progress.total, value: progress.done ?? 0 } : {}} />
        <p class="muted" role="status">${progress?.message ?? 'Looking for changes'}…</p>`}
      <${Problem} failure=${action.failure} />
      ${report && html`<${Outcome} report=${report} />`}
      <p class="row end">
        <button disabled=${action.busy} onClick=${() => start(true)}>Read everything again</button>
        <button class="primary" onClick=${() => dialog.current?.close()}>${action.busy ? 'Stop' : 'Close'}</button>
      </p>
    </dialog>`;
}
