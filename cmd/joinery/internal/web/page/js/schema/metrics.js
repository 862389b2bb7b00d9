/** @import { Metric, Workspace } from '../types.js' */
import { html, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction, useLoaded, useText } from '../hooks.js';
import { baseName, capital, Problem, submitting } from '../widgets.js';
import { FormulaControls, FormulaField, useFormula } from './formula.js';

/** @typedef {{metrics: Metric[], shown: Record<string, string>}} Listing */
/** @typedef {{metrics: Metric[], workspace: Workspace}} Known */

/** @param {'formulas' | 'metrics'} name @param {AbortSignal} [signal] @returns {Promise<Listing>} */
const list = (name, signal) => call(name, undefined, signal);

/** @param {string} a @param {string} b */
const isSameName = (a, b) => a.trim().toLowerCase().replaceAll('_', ' ') === b.trim().toLowerCase().replaceAll('_', ' ');

/** @param {Metric} [metric] */
const definitionOf = (metric) => metric && { name: metric.name, sql: metric.sql, table: metric.table, meaning: metric.meaning, synonyms: metric.synonyms };

/** Puts a name back as it was: as the person's own metric, or else as discovery left it. @param {string} name @param {Metric} [old] */
const restore = (name, old) => (old && old.origin !== 'proposed' ? call('define', { ...definitionOf(old), whole: true }) : call('forget', { word: name }));

/** Changes one metric. It then says which others went with it, and offers to undo it all. @param {Known} known */
function useEdit({ metrics, workspace }) {
  const action = useAction();
  /** @param {'define' | 'remove'} verb @param {{name: string, sql?: string}} request @param {string} done @param {() => void} [onSaved] */
  const edit = (verb, request, done, onSaved) => action.run(async () => {
    const { name } = request;
    const old = metrics.find((metric) => isSameName(metric.name, name));
    /** @type {{removed?: string[]}} */
    const { removed = [] } = await call(verb, request);
    const left = (await list('formulas')).metrics;
    const saved = left.find((metric) => isSameName(metric.name, name))?.sql;
    const respelt = request.sql && saved && saved !== request.sql.trim() ? ` as the data spells it: ${saved}` : '';
    const gone = metrics.filter((metric) => metric !== old && !left.some((other) => other.name === metric.name)).map((metric) => metric.name);
    onSaved?.();
    await workspace.reload();
    workspace.announce(`${done} “${name}”${respelt}.${gone.length > 0 ? ` These proposed metrics went with it: ${gone.join(', ')}.` : ''}`, async () => {
      await restore(name, old);
      for (const other of removed.slice(1)) await restore(other);
    });
  });
  return { ...action, edit };
}

/** A new metric, or another definition of one. @param {{metric?: Metric, known: Known, onClose: () => void}} props */
function MetricForm({ metric, known, onClose }) {
  const { edit, busy, failure } = useEdit(known);
  const [opened] = useState(metric);
  const name = useText(metric?.name ?? '');
  const sql = useFormula(metric?.sql ?? '');
  const synonyms = useText(metric?.synonyms?.join(', ') ?? '');
  const [typedMeaning, setMeaning] = useState(/** @type {string | undefined} */ (undefined));
  // The old meaning described the old formula.
  const meaning = typedMeaning ?? (sql.text === opened?.sql ? opened.meaning ?? '' : '');
  const form = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => /** @type {HTMLElement | null | undefined} */ (form.current?.querySelector('.add'))?.focus(), []);
  const present = known.metrics.find((other) => isSameName(other.name, name.text));
  const replaced = JSON.stringify(definitionOf(present)) === JSON.stringify(definitionOf(opened)) ? undefined : present;
  const others = synonyms.text.split(',').map((word) => word.trim()).filter(Boolean);
  const request = { name: name.text.trim(), sql: sql.text, table: metric?.table, meaning, synonyms: others, whole: true };
  // The controls stay outside the form, since a filter is a form of its own.
  return html`<div class="metric-form" ref=${form}><${FormulaControls} formula=${sql} /><form class="fields" onSubmit=${submitting(() => edit('define', request, 'Saved', onClose))}>
    ${!metric && html`<label>Name <input name="name" value=${name.text} onInput=${name.onInput} /></label>`}
    <${FormulaField} formula=${sql} />
    <label>What it means <input name="meaning" value=${meaning}
      onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => setMeaning(event.currentTarget.value)} /></label>
    <label>Other names, with commas between them <input name="synonyms" value=${synonyms.text} onInput=${synonyms.onInput} /></label>
    ${replaced && html`<p class="notice warning">“${replaced.name}” is now <code>${replaced.sql}</code>. Saving replaces that.</p>`}
    <${Problem} failure=${failure} />
    <p class="row">
      <button class="primary" disabled=${busy || !request.name || !sql.text.trim()}>${replaced ? 'Test and replace' : 'Test and save'}</button>
      <button type="button" onClick=${onClose}>Cancel</button>
    </p>
  </form></div>`;
}

/** @param {{metric: Metric, values?: Listing, known: Known}} props */
function MetricRow({ metric, values, known }) {
  const { edit, busy, failure } = useEdit(known);
  const [changing, setChanging] = useState(false);
  const { name, origin } = metric;
  const valued = values?.metrics.find((other) => other.name === name) ?? metric;
  const remarks = [metric.meaning, metric.synonyms && `Also called ${metric.synonyms.join(', ')}`, ...(metric.evidence ?? [])];
  const doubts = [valued.problem, ...(valued.findings ?? []).map((finding) => finding.message)].filter(Boolean);
  return html`<div class="relationship metric" data-metric=${name}>
    <div class="spacer">
      <strong>${capital(name)}</strong> <span class=${`badge ${origin === 'proposed' ? 'warning' : 'good'}`}>${origin === 'user' ? 'yours' : origin}</span>
      ${valued.computed && html` <span class="value">${values?.shown[name]}</span>`}
      ${changing ? html`<${MetricForm} metric=${metric} known=${known} onClose=${() => setChanging(false)} />` : html`
        <p><code>${metric.sql}</code> ${metric.table && html`<span class="muted">in ${metric.table}</span>`}</p>
        <p class="muted">${remarks.filter(Boolean).join(' · ')}</p>`}
      ${doubts.map((doubt) => html`<p class="notice warning">${doubt}</p>`)}
      <${Problem} failure=${failure} />
    </div>
    ${!changing && html`<div class="row">
      ${origin === 'proposed' && html`<button class="accept" disabled=${busy} onClick=${() => edit('define', { name }, 'Accepted')}>Accept</button>`}
      <button class="change" disabled=${busy} onClick=${() => setChanging(true)}>Change</button>
      <button class="reject" disabled=${busy} onClick=${() => edit('remove', { name }, 'Removed')}>Remove</button>
    </div>`}
  </div>`;
}

/** @param {{workspace: Workspace}} props */
function Removed({ workspace }) {
  const action = useAction();
  const names = workspace.overview.removed_metrics;
  const bringBack = (/** @type {string} */ name) => action.run(async () => {
    await restore(name);
    await workspace.reload();
    workspace.announce(`“${name}” is proposed again.`);
  });
  return names.length > 0 && html`<section id="removed-metrics">
    <h2>Removed</h2>
    <p class="row" data-once>${names.map((name) => html`<button key=${name} disabled=${action.busy} onClick=${() => bringBack(name)}>Bring back ${name}</button>`)}</p>
    <${Problem} failure=${action.failure} />
  </section>`;
}

/** The formulas come at once, and their values when the data has been read. A row keeps its place when it is accepted.
 * @param {Workspace} workspace */
function useMetrics({ graph }) {
  const formulas = useLoaded((signal) => list('formulas', signal), [graph]);
  const defined = JSON.stringify(formulas.value?.metrics.map(({ name, sql, table }) => [name, sql, table]).sort());
  const values = useLoaded(async (signal) => formulas.value && { defined, ...(await list('metrics', signal)) }, [formulas.value]);
  const seen = useRef(/** @type {string[]} */ ([]));
  seen.current = [...new Set([...seen.current, ...(formulas.value?.metrics.map((metric) => metric.name) ?? [])])];
  return {
    metrics: formulas.value?.metrics.toSorted((a, b) => seen.current.indexOf(a.name) - seen.current.indexOf(b.name)),
    values: values.value?.defined === defined ? values.value : undefined,
    failure: formulas.failure ?? values.failure,
  };
}

/** @param {{workspace: Workspace}} props */
export function MetricsView({ workspace }) {
  const filter = useText('');
  const [adding, setAdding] = useState(false);
  const { metrics, values, failure } = useMetrics(workspace);
  const known = { metrics: metrics ?? [], workspace };
  const sought = filter.text.trim().toLowerCase();
  const shown = metrics?.filter(({ name, synonyms = [], table = '' }) => [name, table, ...synonyms].join(' ').toLowerCase().includes(sought));
  const { config } = workspace.overview;
  return html`<main class="relationships metrics"><div>
    <header class="row">
      <h1 class="spacer">Metrics</h1>
      <input class="main-field" type="search" aria-label="Filter" placeholder="Filter by name or table" value=${filter.text} onInput=${filter.onInput} />
      <button id="add-metric" onClick=${() => setAdding(true)}>Add a metric</button>
    </header>
    <p class="muted">
      A proposed metric is joinery's guess from your columns. Accept it if the formula is what your business means, and change it if not.
      ${' '}Values are over all the data. Your decisions are saved in <code title=${config}>${baseName(config)}</code>.
    </p>
    <${Problem} failure=${failure} />
    ${adding && html`<div class="card section"><${MetricForm} known=${known} onClose=${() => setAdding(false)} /></div>`}
    ${shown?.length === 0 && html`<p class="empty">${sought ? 'Nothing matches.' : 'No metric was found in these tables.'}</p>`}
    ${shown && shown.length > 0 && html`<div class="card">
      ${shown.map((metric) => html`<${MetricRow} key=${metric.name} metric=${metric} values=${values} known=${known} />`)}
    </div>`}
    ${!values && !failure && html`<p class="muted" role="status"><span class="spinner" /> Working out the values…</p>`}
    <${Removed} workspace=${workspace} />
  </div></main>`;
}
