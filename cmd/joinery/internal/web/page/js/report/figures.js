/** @import { Graph } from '../types.js' */
/** @import { Draft, Figure, Section } from './types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Figures, ResultChart } from '../result/chart.js';
import { Grid } from '../result/grid.js';
import { Findings } from '../result/rows.js';
import { count, Problem, Sentences } from '../widgets.js';

/** Blocks run one at a time, so that a long report leaves the browser a connection to save changes on. */
let queue = /** @type {Promise<unknown>} */ (Promise.resolve());

/** @param {object} request @param {AbortSignal} signal @returns {Promise<{figures: Figure[]}>} */
function runInTurn(request, signal) {
  const run = queue.then(() => call('figures', request, signal));
  queue = run.catch(() => undefined);
  return run;
}

/** @param {{figure: Figure, isFirst: boolean}} props */
function FigureView({ figure, isFirst }) {
  const { charts } = figure.display;
  const isHeadline = charts[0]?.kind === 'headline';
  const isBeside = charts.length > 0 && figure.shows_table && figure.columns.length <= 3;
  return html`<div class="shown-figure">
    ${!isFirst && html`<h3>${figure.title}</h3>`}
    <${Sentences} text=${figure.text ?? ''} />
    <${Findings} findings=${figure.findings} />
    <div class=${isBeside ? 'rows with-chart' : 'rows'}>
      ${figure.shows_table && html`<${Grid} result=${figure} />`}
      ${charts.length > 0 && (isHeadline ? html`<${Figures} chart=${charts[0]} />` : html`<${ResultChart} charts=${charts} />`)}
    </div>
    <p class="muted caption">${figure.caption} ${figure.truncated && `The first ${count(figure.rows.length, 'row')} are shown here, and a download has more.`}</p>
  </div>`;
}

/** A block's figures. They are worked out again when the block, the report's settings or the data change.
 * @param {{draft: Draft, section: Section, graph: Graph}} props */
export function BlockFigures({ draft, section: { block, kind, body, options }, graph }) {
  // An overview leaves out an explanation that has a section of its own.
  const explained = kind === 'overview' && draft.sections.filter((other) => other.kind === 'why').map((other) => other.body).sort();
  const inputs = JSON.stringify([draft.settings, body, options, explained]);
  const load = async (/** @type {AbortSignal} */ signal) => ({ inputs, ...(await runInTurn({ text: draft.text, block }, signal)) });
  const { value, failure } = useLoaded(load, [inputs, graph]);
  if (failure) return html`<${Problem} failure=${failure} />`;
  // The figures of the last period must not stand under the heading of this one.
  const isCurrent = value?.inputs === inputs;
  return html`
    ${!isCurrent && html`<p class="muted waiting" role="status"><span class="spinner" /> Running…</p>`}
    <div class=${isCurrent ? 'current' : 'unseen'}>${value?.figures.map((figure, i) => html`<${FigureView} figure=${figure} isFirst=${i === 0} />`)}</div>`;
}
