/** @import { Graph } from '../types.js' */
/** @import { Standings } from '../report/types.js' */
/** @import { Asking } from './questions.js' */
import { html, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useDataChanges, useLoaded } from '../hooks.js';
import { PeriodField } from '../report/period.js';
import { PinButton } from '../report/pin.js';
import { capital, Problem } from '../widgets.js';
import { Questions, Tables } from './questions.js';
import { Diagnosis, Tile } from './standings.js';

/** The last whole overview, so that coming back from an answer is instant.
 * @type {{period: string, graph?: Graph, changes?: number, standings?: Standings}} */
let last = { period: '' };

/** The figures come first. The search for causes and faults can take far longer, and follows. @param {string} period @param {Graph} graph */
function useStandings(period, graph) {
  const changes = useDataChanges();
  const kept = last.graph === graph && last.period === period && last.changes === changes ? last.standings : undefined;
  const [standings, setStandings] = useState(kept);
  useLayoutEffect(() => setStandings(kept), [changes]);
  const { busy, failure } = useLoaded(async (signal) => {
    if (kept) return setStandings(kept);
    /** @type {Standings} */
    const figures = await call('standings', { period, figures_only: true }, signal);
    setStandings((old) => (JSON.stringify(old?.metrics) === JSON.stringify(figures.metrics) ? old : figures));
    last = { period, graph, changes, standings: await call('standings', { period }, signal) };
    setStandings(last.standings);
  }, [period, graph]);
  return { standings, busy, failure };
}

/** What the page opens on: how the main metrics stand, and questions that need no model. @param {Asking} props */
export function Overview(props) {
  const { workspace, conversation } = props;
  const [period, setPeriod] = useState(last.period);
  const { standings, busy, failure } = useStandings(period, workspace.graph);
  const section = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => section.current?.parentElement?.scrollTo(0, 0), []);
  const isUndated = failure?.code === 'invalid_request' && workspace.graph.tables.every((table) => !table.date);
  return html`<section class="welcome overview" ref=${section}>
    <header class="row">
      <h1 class="spacer">Overview</h1>
      ${standings && html`
        <${PeriodField} name=${standings.period.name} earlier=${standings.earlier} later=${standings.later} onChange=${setPeriod} />
        <${PinButton} title=${`Overview of ${standings.period.name}`} content=${{ overview: { period: standings.request.period } }} />`}
    </header>
    ${isUndated ? html`<p class="muted">No table has a date, so there are no periods to compare.</p>` : html`<${Problem} failure=${failure} />`}
    ${!standings && !failure && html`<p class="waiting muted" role="status"><span class="spinner" /> Working out the main figures. You need not wait to ask.</p>`}
    ${standings && html`
      <div class="tiles">${standings.metrics.map((standing) => html`<${Tile} standing=${standing}
        onOpen=${() => conversation.writeSQL(standing.trend_query, `${capital(standing.metric)}, up to ${standings.period.name}`)} />`)}</div>
      <p class="muted">Each figure is for ${standings.period.name}. <a href="#/metrics">Check how it is worked out</a> before you rely on it.</p>`}
    <div class=${isUndated ? '' : 'leads'}>
      <div class="questions"><${Questions} period=${period} ...${props} /></div>
      <div class="diagnosis">
        ${standings && !standings.why && busy && html`<p class="muted" role="status"><span class="spinner" /> Looking for causes, and for faults in the data…</p>`}
        ${standings && html`<${Diagnosis} standings=${standings} />`}
      </div>
    </div>
    <${Tables} workspace=${workspace} />
  </section>`;
}
