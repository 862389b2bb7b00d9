/** @import { Result, Workspace } from '../types.js' */
/** @import { Conversation, Run } from '../ask/conversation.js' */
/** @import { Explanation, Explore, Place } from '../controls/types.js' */
import { html, useEffect, useMemo, useRef, useState } from '../../third_party/htm-preact.js';
import { ControlBar } from '../controls/bar.js';
import { Problem } from '../widgets.js';
import { Actions } from './actions.js';
import { Behind } from './behind.js';
import { rehearseChart } from './chart.js';
import { Editor, Highlighted, queryOf } from './editor.js';
import { JoinPath } from './joins.js';
import { Findings, RowsAndChart } from './rows.js';
import { useRuns } from './runs.js';
import { WhyView } from './why.js';

/** @typedef {ReturnType<typeof useRuns>} Runs */

/** The rows and their chart. A short query's totals can be looked behind. @param {{result: Result, conversation: Conversation}} props */
function Explorable({ result, conversation }) {
  const [opened, setOpened] = useState(/** @type {{result: Result, place: Place, beside: DOMRect} | undefined} */ (undefined));
  const { controls } = result.display;
  const explore = useMemo(/** @returns {Explore} */ () => ({
    has: ({ row, column }) => row >= 0 && controls?.columns?.length === result.columns.length && controls.columns[column].kind === 'metric',
    open: (place, beside) => setOpened({ result, place, beside }),
  }), [result]);
  return html`
    <${RowsAndChart} result=${result} explore=${explore} />
    ${opened?.result === result && html`<${Behind} controls=${controls} ...${opened} conversation=${conversation} onClose=${() => setOpened(undefined)} />`}`;
}

/** @param {{result: Result & {why?: Explanation}, conversation: Conversation, runs: Runs}} props */
function Outcome({ result, conversation, runs }) {
  const { why, error, findings } = result;
  if (why && result.display.why) {
    return html`<${WhyView} why=${why} display=${result.display.why} said onQuery=${conversation.writeSQL} />
      <p class="muted"><small>The query below, and its downloads: ${result.reading}</small></p>`;
  }
  const explained = findings.some((finding) => finding.message === error?.message);
  return html`
    <${Problem} failure=${explained ? undefined : error} />
    <${Findings} findings=${findings} onFix=${(/** @type {string} */ sql) => runs.run({ sql })} />
    ${!error && result.reading && html`<p class="reading">${result.reading}</p>`}
    ${!error && result.columns.length > 0 && html`<${Explorable} key="rows" result=${result} conversation=${conversation} />`}`;
}

/** The query as text, the SQL made from it, and its joins. @param {{result?: Result, runs: Runs, folded: boolean}} props */
function Written({ result, runs: { sql, setTyped, isEdited, run }, folded }) {
  const [isOpen, setOpen] = useState(!folded);
  const isFlawed = result?.error || result?.findings.some((finding) => finding.severity !== 'note');
  const changed = isEdited && result !== undefined;
  return html`<details class="written" open=${isOpen} onToggle=${(/** @type {{currentTarget: HTMLDetailsElement}} */ event) => setOpen(event.currentTarget.open)}>
    <summary class="muted">SQL and joins ${changed && html`<span class="badge warning">Changed, and not run yet</span>`}</summary>
    <div class="row sql-head">
      <h3>${result?.query ? 'Query' : 'SQL'}</h3>
      <span class="spacer" />
      ${changed && html`<button class="quiet" onClick=${() => setTyped(undefined)}>Undo changes</button>`}
      ${isFlawed && html`<button class="repair-run quiet" title="Mend joins, names and values from the graph"
        onClick=${() => run({ sql, repair: true })}>Repair and run</button>`}
      <button key="run" class=${isEdited || !result ? 'run primary' : 'run quiet'} title="Ctrl+Enter" disabled=${!sql.trim()}
        onClick=${() => run({ sql })}>Run</button>
    </div>
    <${Editor} sql=${sql} onChange=${setTyped} onRun=${() => run({ sql })} />
    ${result?.query && html`<details class="made-sql"><summary class="muted">The SQL made from it</summary><${Highlighted} sql=${result.sql} /></details>`}
    ${result && isOpen && html`<${JoinPath} joins=${result.joins} />`}
  </details>`;
}

/** A query's controls, findings, rows, chart, SQL and joins.
 * @param {{id: string, question: string, result?: Result, draft?: {sql: string, build?: boolean}, edited?: boolean, workspace: Workspace, conversation: Conversation,
 *   onRun: (request: Run, signal: AbortSignal) => Promise<Result>}} props */
export function ResultView({ id, question, result, draft, edited, workspace, conversation, onRun }) {
  const runs = useRuns(id, result, draft?.sql ?? '', onRun);
  const { action, wanted, isSlow } = runs;
  const section = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (draft?.build) rehearseChart();
    if (!result && !draft?.build && !draft?.sql) section.current?.querySelector('textarea')?.focus();
  }, []);
  const explains = result?.display.why !== undefined;
  const controls = explains ? undefined : wanted ?? (result ? result.display.controls : draft?.build && { parts: [] });
  // Rows must never stand beside controls that they are not of, except while the right ones are on their way.
  const isAstray = wanted !== undefined && !action.busy && (!result?.error || wanted.parts.length === 0 || action.failure !== undefined);
  const hasRows = result && !result.error && result.columns.length > 0;
  return html`<div class="result" ref=${section} aria-busy=${action.busy}>
    ${controls && html`<${ControlBar} key="controls" controls=${controls} disabled=${runs.isEdited} onChange=${runs.change} onUndo=${runs.undo} />`}
    ${controls && controls.parts.length === 0 && html`<p class="muted">Add a metric to begin, such as a total or a count. Add only groups to list rows.</p>`}
    ${isSlow && html`<p class="row running"><span class="spinner" /><button onClick=${action.stop}>Stop</button></p>`}
    <${Problem} failure=${action.failure} />
    ${result && !isAstray && html`<div key="outcome" class=${isSlow ? 'outdated' : ''}>
      <${Outcome} result=${result} conversation=${conversation} runs=${runs} />
      ${hasRows && html`<${Actions} question=${(edited || !question) && result.display.controls?.title || question} result=${result} workspace=${workspace}
        outdated=${runs.isEdited || action.busy} onMore=${(/** @type {number} */ limit) => runs.run({ sql: queryOf(result) ?? '', limit })} />`}
      ${result.repairs.map((repair) => html`<p class="repair"><span class="muted">Repaired:</span> ${repair.message}</p>`)}
    </div>`}
    <${Written} key="written" result=${result} runs=${runs} folded=${(Boolean(controls) || explains) && !runs.isEdited} />
  </div>`;
}
