/** @import { Drawn } from '../types.js' */
/** @import { Explanation } from '../controls/types.js' */
import { html, useMemo } from '../../third_party/htm-preact.js';
import { Findings, RowsAndChart } from './rows.js';

const LISTED_SPLITS = 6;

/** Why a metric changed: the steps from before to after, and the queries that show more. Its sentences are left out if they are said already.
 * @param {{why: Explanation, display?: Drawn, said?: boolean, onQuery?: (query: string, title: string) => void}} props */
export function WhyView({ why, display = why.display, said = false, onQuery }) {
  const steps = useMemo(() => ({ ...why, display }), [why, display]);
  const closer = [
    ...why.causes.map(({ label, query }) => ({ label, query, title: `${why.metric} where ${label}` })),
    ...why.breakdowns.slice(0, LISTED_SPLITS).map(({ group, query }) => ({ label: `by ${group}`, query, title: `${why.metric} by ${group}` })),
  ];
  return html`<div class="why">
    ${!said && html`<p class="words">${why.text}</p>`}
    <${Findings} findings=${why.findings.filter(({ severity, message }) => severity !== 'note' || !why.text.includes(message))} />
    <p class="reading muted">${why.reading}</p>
    ${display && html`<${RowsAndChart} result=${steps} />`}
    ${onQuery && closer.length > 0 && html`<p class="row closer"><span class="muted">Look closer</span>
      ${closer.map(({ label, query, title }) => html`<button onClick=${() => onQuery(query, title)}>${label}</button>`)}
    </p>`}
  </div>`;
}
