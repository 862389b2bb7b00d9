/** @import { Failure, Graph, Overview, Workspace } from './types.js' */
import { html, render, useEffect, useState } from '../third_party/htm-preact.js';
import { call, failureOf, keepToken } from './api.js';
import { AskView } from './ask/view.js';
import { useConversation } from './ask/conversation.js';
import { useText, useWindowEvent } from './hooks.js';
import { useKeys } from './keys.js';
import { Refresh } from './refresh.js';
import { MetricsView } from './schema/metrics.js';
import { RelationshipsView } from './schema/relationships.js';
import { SchemaView } from './schema/view.js';
import { ThemeButton } from './theme.js';
import { baseName, count, Problem, submitting } from './widgets.js';

const VIEWS = { ask: 'Ask', schema: 'Schema', relationships: 'Relationships', metrics: 'Metrics' };

/** Reads an address such as #/schema/orders. */
function readAddress() {
  const [, view = '', table = ''] = location.hash.split('/');
  return { view: Object.hasOwn(VIEWS, view) ? view : 'ask', table: new URLSearchParams(`name=${table}`).get('name') ?? '' };
}

function useWorkspace() {
  const [state, setState] = useState(/** @type {{workspace?: Workspace, failure?: Failure}} */ ({}));
  async function reload() {
    try {
      /** @type {[Graph, Overview]} */
      const [graph, overview] = await Promise.all([call('graph'), call('overview')]);
      setState({ workspace: { graph, overview, reload } });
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
  const [{ view, table }, setAddress] = useState(readAddress);
  const { workspace, failure, reload } = useWorkspace();
  const conversation = useConversation();
  useWindowEvent('hashchange', () => setAddress(readAddress()));
  useKeys(Object.keys(VIEWS));
  const waiting = workspace?.graph.candidates.length ?? 0;
  const sources = workspace?.overview.sources ?? [];
  return html`
    <header class="top">
      <span class="brand"><img src="icon.svg" alt="" width="20" height="20" />joinery</span>
      <nav>
        ${Object.entries(VIEWS).map(([name, title], i) => html`
          <a href=${`#/${name}`} aria-current=${name === view ? 'page' : undefined} title=${`Press ${i + 1}`}>
            ${title}${name === 'relationships' && waiting > 0 && html`<span class="badge warning" title=${`${count(waiting, 'candidate')} to review`}>${waiting}</span>`}
          </a>`)}
      </nav>
      <span class="sources muted" title=${sources.join('\n')}>${workspace && `${sources.map(baseName).join(', ')} · ${count(workspace.graph.tables.length, 'table')}`}</span>
      <${Refresh} onDone=${reload} />
      <${ThemeButton} />
    </header>
    ${workspace && html`<${Problem} failure=${failure} />`}
    ${!workspace ? html`<main><${NotLoaded} failure=${failure} retry=${reload} /></main>` : html`
      <${AskView} workspace=${workspace} conversation=${conversation} hidden=${view !== 'ask'} />
      ${view === 'schema' && html`<${SchemaView} workspace=${workspace} selected=${table} onQuery=${conversation.writeSQL} />`}
      ${view === 'relationships' && html`<${RelationshipsView} workspace=${workspace} />`}
      ${view === 'metrics' && html`<${MetricsView} workspace=${workspace} />`}`}`;
}

const tooOld = html`<p class="empty">This browser would round large numbers. Use Chrome or Edge 114, Firefox 135, Safari 18.4, or later.</p>`;
render('rawJSON' in JSON ? html`<${App} />` : tooOld, document.body);
