/** @import { Detail, Graph, Workspace } from '../types.js' */
import { html, useMemo, useState } from '../../third_party/htm-preact.js';
import { diagram } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Choice, Problem, saveFile } from '../widgets.js';
import { Canvas } from './canvas.js';
import { search, TableList } from './search.js';
import { TablePanel } from './table.js';

/** The most tables that can be read at once with all their columns, and with their keys. */
const READABLE = { columns: 8, keys: 20 };

/** A graph of more tables than this is slow to draw and cannot be read, so at first only its main ones are. */
const MOST_DRAWN = 100;
const MAIN_TABLES = 30;

/** The tables with the most relationships, and then the most rows. @param {Graph} graph */
function mainTables(graph) {
  const counts = /** @type {Map<string, number>} */ (new Map());
  const links = (/** @type {string} */ name) => counts.get(name) ?? 0;
  for (const name of graph.relationships.flatMap((link) => [link.table, link.ref_table])) counts.set(name, links(name) + 1);
  return graph.tables.toSorted((a, b) => links(b.name) - links(a.name) || b.rows - a.rows).slice(0, MAIN_TABLES).map((table) => table.name);
}

/** @param {Graph} graph @param {string} table */
function neighbourhood(graph, table) {
  const ends = [...graph.relationships, ...graph.candidates].map((link) => [link.table, link.ref_table]);
  return [...new Set([table, ...ends.filter((pair) => pair.includes(table)).flat()])];
}

/** @param {{workspace: Workspace, selected: string, column: string, onQuery: (sql: string) => void}} props */
export function SchemaView({ workspace, selected, column, onQuery }) {
  const { graph } = workspace;
  const [term, setTerm] = useState('');
  const [scope, setScope] = useState(graph.tables.length > READABLE.columns ? 'near' : 'all');
  const [chosen, setChosen] = useState(/** @type {Detail | undefined} */ (undefined));
  const table = graph.tables.find((candidate) => candidate.name === selected);
  const isLarge = graph.tables.length > MOST_DRAWN;
  const few = table ? neighbourhood(graph, selected) : isLarge ? mainTables(graph) : undefined;
  const tables = scope === 'near' ? few : undefined;
  const drawn = (tables ?? graph.tables).length;
  const detail = chosen ?? (drawn > READABLE.keys ? 'names' : drawn > READABLE.columns || table ? 'keys' : 'columns');
  const { value: svg, failure } = useLoaded((signal) => diagram({ tables, detail, candidates: true }, signal), [graph, detail, tables?.join('\n')]);
  const hits = useMemo(() => search(graph, term), [graph, term]);
  return html`<main class="schema">
    <${TableList} hits=${hits} term=${term} onTerm=${setTerm} selected=${selected} />
    <section class="diagram">
      ${failure ? html`<div class="empty"><${Problem} failure=${failure} />Choose a table to see it with its neighbours.</div>`
        : svg && html`<${Canvas} svg=${svg} selected=${table?.name ?? ''} matches=${term.trim() && !tables ? hits.map((hit) => hit.table.name) : []} />`}
      <div class="row toolbar">
        <${Choice} label="Detail" options=${{ names: 'Names', keys: 'Keys', columns: 'Columns' }} value=${detail} onChange=${setChosen} />
        ${few && html`<${Choice} label="Tables drawn" options=${{ near: table ? 'Neighbours' : `The main ${MAIN_TABLES}`, all: 'All tables' }} value=${scope} onChange=${setScope} />`}
        <span class="spacer" />
        <button disabled=${!svg} onClick=${() => saveFile(new Blob([svg ?? ''], { type: 'image/svg+xml' }), 'schema.svg')}>Save SVG</button>
      </div>
    </section>
    ${table && html`<${TablePanel} key=${table.name} table=${table} sought=${column} workspace=${workspace} onQuery=${onQuery} />`}
  </main>`;
}
