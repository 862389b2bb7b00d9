/** @import { Workspace } from '../types.js' */
/** @import { Reports } from './types.js' */
import { html } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Problem } from '../widgets.js';
import { reportAddress } from './pin.js';
import { Report } from './report.js';

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {{workspace: Workspace}} props */
function ReportList({ workspace }) {
  const { value, failure } = useLoaded((signal) => /** @type {Promise<Reports>} */ (call('reports', undefined, signal)), [workspace.graph]);
  return html`
    <h1>Reports</h1>
    <p class="muted">A report is a set of answers that you can run again for any period, and send as a web page or a workbook.</p>
    <${Problem} failure=${failure} />
    ${value?.reports.length === 0 && html`<p class="empty">There is none yet. Press “Pin to report” on <a href="#/overview">the overview</a> or any answer to start one.</p>`}
    ${value && value.reports.length > 0 && html`<ul class="card report-list">
      ${value.reports.map(({ name, modified }) => html`<li>
        <a href=${reportAddress(name)}>${name}</a> <small class="muted">Changed ${moment.format(new Date(modified))}</small>
      </li>`)}
    </ul>`}
    ${value && html`<p class="muted">Each is a Markdown file in <code class="path">${value.folder}</code>.</p>`}`;
}

/** @param {{workspace: Workspace, name: string}} props */
export function ReportsView({ workspace, name }) {
  return html`<main class="reports"><div>
    ${name ? html`<${Report} key=${name} name=${name} workspace=${workspace} />` : html`<${ReportList} workspace=${workspace} />`}
  </div></main>`;
}
