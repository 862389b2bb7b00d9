/** @import { Context } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { JoinPath } from '../result/joins.js';

/** What the graph alone can say about a question. @param {{question: string, onBuild: () => void}} props */
export function WithoutModel({ question, onBuild }) {
  const { value: context } = useLoaded((signal) => /** @type {Promise<Context>} */ (call('context', { question }, signal)), [question]);
  return html`
    <p class="muted">This question needs a model. One that only names a metric, a group and a period needs none, and nor does building the query.</p>
    <p class="row"><button class="build primary" onClick=${onBuild}>Build a query</button><a class="define" href="#/metrics">Define a metric</a></p>
    ${context?.values.map(({ table, column, value }) => html`<p>“${value}” is stored in <code>${table}.${column}</code>.</p>`)}
    ${context && html`<${JoinPath} joins=${context.joins} />`}`;
}
