/** @import { Entry, Finding, Result, Workspace } from '../types.js' */
import { html, useEffect, useRef } from '../../third_party/htm-preact.js';
import { useAction, useText } from '../hooks.js';
import { Problem } from '../widgets.js';
import { Actions } from './actions.js';
import { Figures, ResultChart } from './chart.js';
import { Editor, Highlighted, queryOf } from './editor.js';
import { Grid } from './grid.js';
import { JoinPath } from './joins.js';

/** @param {{finding: Finding, onFix: (sql: string) => void}} props */
function FindingNotice({ finding: { severity, code, message, fix }, onFix }) {
  return html`<div class=${`notice finding ${severity}`}>
    <strong title=${code}>${severity}</strong> ${message}
    ${fix && html`<details><summary>Corrected SQL</summary><${Highlighted} sql=${fix} /></details><button onClick=${() => onFix(fix)}>Run the correction</button>`}
  </div>`;
}

/** @param {{result: Result}} props */
function RowsAndChart({ result }) {
  const { charts } = result.display;
  if (charts[0]?.kind === 'headline') return html`<div class="rows"><${Figures} chart=${charts[0]} /></div>`;
  return html`<div class=${charts.length > 0 && result.columns.length <= 4 ? 'rows with-chart' : 'rows'}>
    <${Grid} result=${result} />
    ${charts.length > 0 && html`<${ResultChart} charts=${charts} />`}
  </div>`;
}

/** A query's findings, rows, chart, SQL and joins.
 * @param {{question: string, result?: Result, draft?: Entry['draft'], workspace: Workspace, onRun: (request: object, signal: AbortSignal) => Promise<Result>}} props */
export function ResultView({ question, result, draft, workspace, onRun }) {
  const { text: sql, setText: setSQL, onInput } = useText(queryOf(result) ?? draft?.sql ?? '');
  const action = useAction();
  const section = useRef(/** @type {HTMLElement | null} */ (null));
  /** @param {string} text @param {{repair?: boolean, limit?: number}} [options] */
  const run = (text, options) => action.run(async (signal) => {
    const next = await onRun({ sql: text, ...options }, signal);
    if (!options?.limit) setSQL((typed) => (typed === sql ? (queryOf(next) ?? typed) : typed));
  });
  useEffect(() => {
    if (draft?.run) run(draft.sql);
    else if (!sql) section.current?.querySelector('textarea')?.focus();
  }, []);
  const changed = result !== undefined && sql !== queryOf(result);
  const explained = result?.findings.some((finding) => finding.message === result.error?.message);
  const flawed = result?.error || result?.findings.some((finding) => finding.severity !== 'note');
  return html`<div class="result" ref=${section}>
    ${result && html`<div class=${action.busy ? 'outdated' : ''}>
      <${Problem} failure=${explained ? undefined : result.error} />
      ${result.findings.map((finding) => html`<${FindingNotice} finding=${finding} onFix=${run} />`)}
      ${!result.error && result.reading && html`<p class="reading">${result.reading}</p>`}
      ${!result.error && result.columns.length === 0 && html`<p class="muted">Run it again to see its rows.</p>`}
      ${!result.error && result.columns.length > 0 && html`<div>
        <${RowsAndChart} key=${JSON.stringify([result.sql, result.columns, result.rows.length])} result=${result} />
        <${Actions} question=${question} result=${result} workspace=${workspace} outdated=${changed}
          onMore=${(/** @type {number} */ limit) => run(queryOf(result) ?? '', { limit })} />
      </div>`}
    </div>`}
    <div class="row sql-head">
      <h3>${result?.query ? 'Query' : 'SQL'}</h3>
      ${changed && html`<span class="badge warning">Changed, and not run yet</span>`}
      <span class="spacer" />
      ${action.busy ? html`<span class="spinner" /><button onClick=${action.stop}>Stop</button>` : html`
        ${changed && html`<button class="quiet" onClick=${() => setSQL(queryOf(result) ?? '')}>Undo changes</button>`}
        ${flawed && html`<button class="quiet" title="Mend joins, names and values from the graph" onClick=${() => run(sql, { repair: true })}>Repair and run</button>`}
        <button class=${changed || !result ? 'run primary' : 'run quiet'} title="Ctrl+Enter" disabled=${!sql.trim()} onClick=${() => run(sql)}>Run</button>`}
    </div>
    <${Editor} sql=${sql} onInput=${onInput} onRun=${() => run(sql)} />
    ${result?.query && html`<details class="made-sql"><summary class="muted">The SQL made from it</summary><${Highlighted} sql=${result.sql} /></details>`}
    <${Problem} failure=${action.failure} />
    ${result?.repairs.map((repair) => html`<p class="repair"><span class="muted">Repaired:</span> ${repair.message}</p>`)}
    ${result && html`<${JoinPath} joins=${result.joins} />`}
  </div>`;
}
