/** @import { Failure, Graph, Overview, Workspace } from './types.js' */
/** @import { Announced } from './announcement.js' */
import { html, render, useEffect, useRef, useState } from '../third_party/htm-preact.js';
import { Announcement } from './announcement.js';
import { call, failureOf, keepToken, readGraph } from './api.js';
import { AskView } from './ask/view.js';
import { useConversation } from './ask/conversation.js';
import { guardDoubleClicks, keepFocus } from './focus.js';
import { useDataChanges, useText, useWindowEvent } from './hooks.js';
import { useKeys } from './keys.js';
import { Refresh } from './refresh.js';
import { ReportsView } from './report/view.js';
import { DecisionsView } from './schema/decisions.js';
import { MetricsView } from './schema/metrics.js';
import { RelationshipsView } from './schema/relationships.js';
import { SchemaView } from './schema/view.js';
import { ThemeButton } from './theme.js';
import { baseName, count, Problem, submitting } from './widgets.js';

const VIEWS = {
  overview: 'Overview', ask: 'Ask', reports: 'Reports', metrics: 'Metrics', schema: 'Schema', relationships: 'Relationships', decisions: 'Decisions',
};

/** Reads an address such as #/schema/orders, or #/schema/orders/status for a column. */
function readAddress() {
  const [, view = '', table = '', column = ''] = location.hash.split('/').map((part) => new URLSearchParams(`name=${part}`).get('name') ?? '');
  return { view: Object.hasOwn(VIEWS, view) ? view : location.search ? 'ask' : 'overview', table, column };
}

/** @param {Workspace['announce']} announce */
function useWorkspace(announce) {
  const [state, setState] = useState(/** @type {{workspace?: Workspace, failure?: Failure}} */ ({}));
  const loads = useRef({ started: 0, shown: 0 }).current;
  async function reload() {
    const number = ++loads.started;
    try {
      /** @type {[Graph, Overview]} */
      const [graph, overview] = await Promise.all([readGraph(), call('overview')]);
      if (number < loads.shown) return; // a later load has overtaken this one
      loads.shown = number;
      setState({ workspace: { graph, overview, reload, announce } });
    } catch (error) {
      setState((old) => ({ ...old, failure: failureOf(error) }));
    }
  }
  useEffect(() => void reload(), []);
  // The files, or the knowledge file, may have changed while the user was in another window.
  useWindowEvent('focus', reload);
  return { ...state, reload };
}

/** @param {{failure?: Failure, retry: () => void}} props */
function NotLoaded({ failure, retry }) {
  const token = useText('');
  if (!failure) return html`<p class="empty"><span class="spinner" /> Reading the graph…</p>`;
  if (failure.code !== 'unauthorized') return html`<div class="empty"><${Problem} failure=${failure} /><button onClick=${retry}>Try again</button></div>`;
  const enter = () => {
    keepToken(token.text.trim());
    token.setText('');
    retry();
  };
  return html`<form class="empty" onSubmit=${submitting(enter)}>
    <h1>This server needs its token</h1>
    <p>It is the <code>JOINERY_TOKEN</code> that the server was started with.</p>
    <p class="row"><input type="password" aria-label="Token" value=${token.text} onInput=${token.onInput} /><button class="primary">Open</button></p>
  </form>`;
}

function App() {
  const [{ view, table, column }, setAddress] = useState(readAddress);
  const [announced, setAnnounced] = useState(/** @type {Announced | undefined} */ (undefined));
  const { workspace, failure, reload } = useWorkspace((message, undo, warnings = []) => setAnnounced({ message, undo, warnings }));
  const conversation = useConversation();
  useWindowEvent('hashchange', () => setAddress(readAddress()));
  useEffect(() => setAnnounced(undefined), [view]);
  // A decision in another view may change what a card's query means.
  useEffect(() => void (announced && view !== 'ask' && conversation.renew()), [announced]);
  const dataChanges = useDataChanges();
  useEffect(() => {
    if (dataChanges === 0) return;
    conversation.renew();
    reload();
  }, [dataChanges]);
  useKeys(Object.keys(VIEWS));
  const waiting = workspace?.graph.candidates.length ?? 0;
  const sources = workspace?.overview.sources ?? [];
  return html`
    <header class="top">
      <span class="brand"><img src="icon.svg" alt="" width="20" height="20" />joinery</span>
      <nav aria-label="Views">
        ${Object.entries(VIEWS).map(([name, title], i) => html`
          <a href=${`#/${name}`} aria-current=${name === view ? 'page' : undefined} title=${`Press ${i + 1}`}>
            ${title}${name === 'relationships' && waiting > 0 && html`<span class="badge warning" title=${`${count(waiting, 'candidate')} to review`}>${waiting}</span>`}
          </a>`)}
      </nav>
      <span class="sources muted" title=${sources.join('\n')}>${workspace && `${sources.map(baseName).join(', ')} · ${count(workspace.graph.tables.length, 'table')}`}</span>
      <${Refresh} onDone=${() => Promise.all([reload(), conversation.sync().then(conversation.renew)])} />
      <${ThemeButton} />
    </header>
    ${workspace && html`<${Problem} failure=${failure} />`}
    ${!workspace ? html`<main><${NotLoaded} failure=${failure} retry=${() => Promise.all([reload(), conversation.sync()])} /></main>` : html`
      <${AskView} workspace=${workspace} conversation=${conversation} showsOverview=${view === 'overview'}
        hidden=${view !== 'ask' && view !== 'overview'} />
      ${view === 'reports' && html`<${ReportsView} workspace=${workspace} name=${table} />`}
      ${view === 'schema' && html`<${SchemaView} workspace=${workspace} selected=${table} column=${column} onQuery=${conversation.writeSQL} />`}
      ${view === 'relationships' && html`<${RelationshipsView} workspace=${workspace} />`}
      ${view === 'metrics' && html`<${MetricsView} workspace=${workspace} />`}
      ${view === 'decisions' && html`<${DecisionsView} workspace=${workspace} />`}
      <${Announcement} announced=${announced} workspace=${workspace} onClose=${() => setAnnounced(undefined)} />`}`;
}

const tooOld = html`<p class="empty">This browser would round large numbers. Use Chrome or Edge 114, Firefox 135, Safari 18.4, or later.</p>`;
keepFocus();
guardDoubleClicks();
render('rawJSON' in JSON ? html`<${App} />` : tooOld, document.body);
