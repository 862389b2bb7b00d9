/** @import { Context } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { JoinPath } from '../result/joins.js';

/** What the graph alone can say about a question. @param {{question: string}} props */
export function WithoutModel({ question }) {
  const { value: context } = useLoaded((signal) => /** @type {Promise<Context>} */ (call('context', { question }, signal)), [question]);
  return html`
    <p class="muted">Only asking needs a model. SQL, its checks, the schema and downloads all work without one.</p>
    ${context?.values.map(({ table, column, value }) => html`<p>“${value}” is stored in <code>${table}.${column}</code>.</p>`)}
    ${context && html`<${JoinPath} joins=${context.joins} />`}`;
}
