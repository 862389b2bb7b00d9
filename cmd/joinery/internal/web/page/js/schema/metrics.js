/** @import { Metric, Workspace } from '../types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction, useLoaded, useText } from '../hooks.js';
import { baseName, Problem, submitting } from '../widgets.js';

/** @param {Workspace} workspace */
function useEdit(workspace) {
  const action = useAction();
  /** @param {'define' | 'remove'} name @param {object} request @param {() => void} [done] */
  const edit = (name, request, done) => action.run(async (signal) => {
    await call(name, request, signal);
    done?.();
    await workspace.reload();
  });
  return { ...action, edit };
}

/** A new metric, or another formula for one. @param {{metric?: Metric, workspace: Workspace, onClose?: () => void}} props */
function MetricForm({ metric, workspace, onClose }) {
  const { edit, busy, failure } = useEdit(workspace);
  const name = useText(metric?.name ?? '');
  const sql = useText(metric?.sql ?? '');
  const clear = () => [name, sql].forEach((field) => field.setText(''));
  const save = () => edit('define', { name: name.text, sql: sql.text }, onClose ?? clear);
  return html`<form class="metric-form" onSubmit=${submitting(save)}>
    <p class="row">
      ${!metric && html`<input aria-label="Name" placeholder="Name" value=${name.text} onInput=${name.onInput} />`}
      <input class="spacer" aria-label="Formula" placeholder="sum(quantity * unit_price)" spellcheck=${false} value=${sql.text} onInput=${sql.onInput} />
      <button class="primary" disabled=${busy || !name.text.trim() || !sql.text.trim()}>Test and save</button>
      ${onClose && html`<button type="button" onClick=${onClose}>Cancel</button>`}
    </p>
    <${Problem} failure=${failure} />
  </form>`;
}

/** @param {{metric: Metric, figure: string, workspace: Workspace}} props */
function MetricRow({ metric, figure, workspace }) {
  const { edit, busy, failure } = useEdit(workspace);
  const [changing, setChanging] = useState(false);
  const { name, origin } = metric;
  const remarks = [metric.meaning, metric.synonyms && `Also called ${metric.synonyms.join(', ')}`, ...(metric.evidence ?? [])];
  const doubts = [metric.problem, ...(metric.findings ?? []).map((finding) => finding.message)].filter(Boolean);
  return html`<div class="relationship metric">
    <div class="spacer">
      <strong>${name}</strong> <span class=${`badge ${origin === 'proposed' ? 'warning' : 'good'}`}>${origin === 'user' ? 'yours' : origin}</span>
      ${metric.computed && html` <span class="value">${figure}</span>`}
      ${changing ? html`<${MetricForm} metric=${metric} workspace=${workspace} onClose=${() => setChanging(false)} />`
        : html`<p><code>${metric.sql}</code> ${metric.table && html`<span class="muted">in ${metric.table}</span>`}</p>`}
      <p class="muted">${remarks.filter(Boolean).join(' · ')}</p>
      ${doubts.map((doubt) => html`<p class="notice warning">${doubt}</p>`)}
      <${Problem} failure=${failure} />
    </div>
    ${!changing && html`<div class="row">
      ${origin === 'proposed' && html`<button class="accept" disabled=${busy} onClick=${() => edit('define', { name })}>Accept</button>`}
      <button class="change" disabled=${busy} onClick=${() => setChanging(true)}>Change</button>
      <button class="reject" disabled=${busy} onClick=${() => edit('remove', { name })}>Remove</button>
    </div>`}
  </div>`;
}

/** @param {{workspace: Workspace}} props */
export function MetricsView({ workspace }) {
  const filter = useText('');
  const load = (/** @type {AbortSignal} */ signal) => /** @type {Promise<{metrics: Metric[], shown: Record<string, string>}>} */ (call('metrics', undefined, signal));
  const { value, failure } = useLoaded(load, [workspace.graph]);
  const sought = filter.text.trim().toLowerCase();
  const shown = value?.metrics.filter(({ name, synonyms = [], table = '' }) => [name, table, ...synonyms].join(' ').toLowerCase().includes(sought));
  const { config } = workspace.overview;
  return html`<main class="relationships metrics"><div>
    <header class="row">
      <h1 class="spacer">Metrics</h1>
      <input class="main-field" type="search" aria-label="Filter" placeholder="Filter by name or table" value=${filter.text} onInput=${filter.onInput} />
    </header>
    <p class="muted">Values are over all the data. Check each proposed formula; your decisions are saved in <code title=${config}>${baseName(config)}</code>.</p>
    <${Problem} failure=${failure} />
    ${!shown && !failure && html`<p role="status"><span class="spinner" /> Computing…</p>`}
    ${shown?.length === 0 && html`<p class="empty">${sought ? 'Nothing matches.' : 'No metric was found in these tables.'}</p>`}
    ${shown && shown.length > 0 && html`<div class="card">
      ${shown.map((metric) => html`<${MetricRow} key=${metric.name} metric=${metric} figure=${value?.shown[metric.name]} workspace=${workspace} />`)}
    </div>`}
    <h3>Add one</h3>
    <${MetricForm} workspace=${workspace} />
  </div></main>`;
}
