/** @import { Drawn, Finding, Rows } from '../types.js' */
/** @import { Explore } from '../controls/types.js' */
import { html } from '../../third_party/htm-preact.js';
import { Figures, ResultChart } from './chart.js';
import { Highlighted } from './editor.js';
import { Grid } from './grid.js';

/** A table with more columns than this has its chart under it, and not beside it. */
const MOST_BESIDE = 4;

/** @param {{findings: Finding[], onFix?: (sql: string) => void}} props */
export function Findings({ findings, onFix }) {
  return findings.map(({ severity, code, message, fix }) => html`<div class=${`notice finding ${severity}`}>
    <strong title=${code}>${severity}</strong> ${message}
    ${fix && onFix && html`<details><summary>Corrected SQL</summary><${Highlighted} sql=${fix} /></details>
      <button onClick=${() => onFix(fix)}>Run the correction</button>`}
  </div>`);
}

/** @param {{result: Rows & {display: Drawn, sql?: string}, explore?: Explore}} props */
export function RowsAndChart({ result, explore }) {
  const { charts } = result.display;
  if (charts[0]?.kind === 'headline') return html`<div class="rows"><${Figures} chart=${charts[0]} explore=${explore} /></div>`;
  return html`<div class=${charts.length > 0 && result.columns.length <= MOST_BESIDE ? 'rows with-chart' : 'rows'}>
    <${Grid} key=${JSON.stringify([result.sql, result.columns, result.rows.length])} result=${result} explore=${explore} />
    ${charts.length > 0 && html`<${ResultChart} key="chart" charts=${charts} explore=${explore} />`}
  </div>`;
}
