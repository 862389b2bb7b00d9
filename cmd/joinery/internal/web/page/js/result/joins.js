/** @import { Relationship } from '../types.js' */
import { html } from '../../third_party/htm-preact.js';
import { diagram, linkOf } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Picture } from '../schema/picture.js';
import { LinkName, summary } from '../widgets.js';

/** The relationships that a query uses, drawn and with their evidence. @param {{joins: Relationship[]}} props */
export function JoinPath({ joins }) {
  const tables = joins.flatMap((join) => [join.table, join.ref_table]);
  const { value: svg } = useLoaded(async (signal) => joins.length > 0 && diagram({ tables, joins: joins.map(linkOf), detail: 'keys' }, signal), [joins]);
  return joins.length > 0 && html`<section class="joins">
    <h3>Joins</h3>
    <div class="beside">
      ${svg && html`<${Picture} svg=${svg} />`}
      <ul>${joins.map((join) => html`<li><${LinkName} link=${join} /><span class="muted">${join.origin}, ${summary(join)}</span></li>`)}</ul>
    </div>
  </section>`;
}
