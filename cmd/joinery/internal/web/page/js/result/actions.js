/** @import { Result, Workspace } from '../types.js' */
import { html, useState } from '../../third_party/htm-preact.js';
import { call, exportRows } from '../api.js';
import { useAction, useText } from '../hooks.js';
import { pinnable, PinButton } from '../report/pin.js';
import { baseName, count, Problem, saveFile, submitting } from '../widgets.js';
import { queryOf } from './editor.js';

const FORMATS = { csv: 'CSV', xlsx: 'Excel', parquet: 'Parquet' };
const PICTURES = { png: 'Chart' };
const MOST_SHOWN = 5000;

/** @param {string} question */
const fileName = (question) => question.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 8).join('-') ?? 'result';

/** A follow-up such as "and in May?" means nothing alone, so the wording can be changed before it is saved.
 * @param {{question: string, sql: string, workspace: Workspace, onClose: () => void}} props */
function VerifyForm({ question, sql, workspace, onClose }) {
  const wording = useText(question);
  const action = useAction();
  const save = () => action.run(async (signal) => {
    await call('verify', { question: wording.text, sql }, signal);
    await workspace.reload();
    onClose();
  });
  const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const replaced = workspace.overview.verified.find((entry) => letters(entry.question) === letters(wording.text));
  return html`<form class="verify" onSubmit=${submitting(save)}>
    <p class="muted">This SQL will answer the question below from now on, with no model. It is saved in ${baseName(workspace.overview.config)}.</p>
    ${replaced && html`<p class="notice warning">It replaces the SQL that is saved for this question: <code>${replaced.sql}</code></p>`}
    <p class="row">
      <input class="spacer" aria-label="The question, worded to stand alone" placeholder="The question that this SQL answers" value=${wording.text} onInput=${wording.onInput} />
      <button class="primary" disabled=${action.busy || !wording.text.trim()}>Save</button>
      <button type="button" onClick=${onClose}>Cancel</button>
    </p>
    <${Problem} failure=${action.failure} />
  </form>`;
}

/** What can be done with rows. Downloads run the query again, and hold all its rows.
 * @param {{question: string, result: Result, workspace: Workspace, outdated: boolean, onMore: (limit: number) => void}} props */
export function Actions({ question, result, workspace, outdated, onMore }) {
  const { rows, truncated } = result;
  const sql = queryOf(result) ?? '';
  const [verifying, setVerifying] = useState(false);
  const action = useAction();
  const download = (/** @type {string} */ format) =>
    action.run(async (signal) => saveFile(await exportRows(sql, format, signal), `${fileName(question)}.${format}`));
  const verified = workspace.overview.verified.some((entry) => entry.sql.trim() === sql.trim());
  return html`
    <div class="row actions">
      <span class=${truncated ? 'badge warning' : 'muted'}>${truncated ? `Only the first ${count(rows.length, 'row')}` : count(rows.length, 'row')}</span>
      ${truncated && rows.length < MOST_SHOWN && html`<button class="quiet" onClick=${() => onMore(Math.min(MOST_SHOWN, rows.length * 5))}>Show more</button>`}
      <span class="spacer" />
      ${action.busy && html`<span class="spinner" /><button class="quiet" onClick=${action.stop}>Stop</button>`}
      <span class="muted">Download${truncated && ' all'}</span>
      <div class="choice">${Object.entries({ ...FORMATS, ...(result.display.charts.length > 0 && PICTURES) }).map(([format, label]) => html`
        <button data-format=${format} disabled=${action.busy || outdated} onClick=${() => download(format)}>${label}</button>`)}</div>
      ${verified ? html`<span class="badge good">✓ Verified</span>` : html`
        <button class="start-verify" disabled=${outdated} onClick=${() => setVerifying(true)}>Save as verified</button>`}
      <${PinButton} ...${pinnable(question, result)} disabled=${outdated} />
    </div>
    <${Problem} failure=${action.failure} />
    ${verifying && !outdated && html`<${VerifyForm} question=${question} sql=${sql} workspace=${workspace} onClose=${() => setVerifying(false)} />`}`;
}
