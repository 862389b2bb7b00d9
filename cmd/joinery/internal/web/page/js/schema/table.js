/** @import { Column, Table, Workspace } from '../types.js' */
import { html, useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { baseName, count, percent } from '../widgets.js';
import { Description, hasDraft } from './description.js';
import { Distribution } from './distribution.js';
import { RelationshipRows } from './relationships.js';

/** @param {Table} table */
function previewSQL({ name, schema }) {
  const path = schema ? [schema, name.slice(schema.length + 1)] : [name];
  return `SELECT * FROM ${path.map((part) => `"${part.replaceAll('"', '""')}"`).join('.')}`;
}

/** @param {Column} column */
const glimpse = ({ min, max, values, examples }) => (min ? `${min} to ${max}` : (values?.join(', ') ?? (examples && `such as ${examples.join(', ')}`)));

/** @param {{table: Table, column: Column, sought: boolean, workspace: Workspace}} props */
function ColumnProfile({ table, column, sought, workspace }) {
  const [open, setOpen] = useState(sought || hasDraft({ table: table.name, column: column.name }));
  const summary = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (!sought) return;
    setOpen(true);
    summary.current?.focus();
    summary.current?.scrollIntoView({ block: 'start' });
  }, [sought]);
  const refers = workspace.graph.relationships.some((link) => link.table === table.name && link.columns.includes(column.name));
  const facts = [
    column.unique ? 'all different' : column.distinct > 0 && `${column.values ? '' : 'about '}${count(column.distinct, 'value')}`,
    column.nulls > 0 ? `${count(column.nulls, 'NULL')} (${percent(column.nulls / table.rows)})` : 'no NULLs',
    column.form,
    column.role,
  ];
  return html`<details class=${sought ? 'column sought' : 'column'} open=${open} ontoggle=${(/** @type {{currentTarget: HTMLDetailsElement}} */ event) => setOpen(event.currentTarget.open)}>
    <summary ref=${summary}>
      <code>${column.name}</code>
      ${table.primary_key?.includes(column.name) && html`<span class="badge note" title="Primary key">PK</span>`}
      ${refers && html`<span class="badge note" title="Foreign key">FK</span>`}
      ${column.nulls > 0 && html`<span class="badge">${percent(column.nulls / table.rows)} NULL</span>`}
      <small class="type" title=${column.type}>${column.type.toLowerCase()}</small>
      <small class="where">${column.description || glimpse(column)}</small>
    </summary>
    ${open && html`<div>
      <${Description} subject=${{ table: table.name, column: column.name }} meaning=${column} workspace=${workspace} />
      ${!['list', 'struct', 'other'].includes(column.kind) && html`
        <p class="muted">${facts.filter(Boolean).join(' · ')}</p>
        <${Distribution} table=${table} column=${column} />`}
    </div>`}
  </details>`;
}

/** @param {{table: Table, sought: string, workspace: Workspace, onQuery: (sql: string) => void}} props */
export function TablePanel({ table, sought, workspace, onQuery }) {
  const { relationships, candidates } = workspace.graph;
  const links = [...relationships, ...candidates].filter((link) => link.table === table.name || link.ref_table === table.name);
  const files = table.location.files ?? [];
  const facts = [count(table.rows, 'row'), count(table.columns.length, 'column'),
    files.length > 1 ? count(files.length, 'file') : files.map(baseName)[0], table.sampled && 'profiled from a sample',
    table.date && `dated by ${table.date}`, table.things && `repeats ${table.things.map((thing) => thing.name).join(', ')}`,
    table.balances && `balances: ${table.balances.join(', ')}`];
  return html`<aside class="panel" aria-label=${table.name}>
    <header class="row">
      <h2 class="spacer">${table.name}</h2>
      <button id="preview" onClick=${() => onQuery(previewSQL(table))}>Show rows</button>
      <a class="close" href="#/schema" aria-label="Close">×</a>
    </header>
    <p class="muted">${facts.filter(Boolean).join(' · ')}</p>
    <${Description} subject=${{ table: table.name }} meaning=${table} workspace=${workspace} />
    <h3>Columns</h3>
    ${table.columns.map((column) => html`<${ColumnProfile} key=${column.name} table=${table} column=${column} sought=${column.name === sought} workspace=${workspace} />`)}
    <h3>Relationships</h3>
    ${links.length === 0 && html`<p class="muted">None was found. You can <a href="#/relationships">add one</a>.</p>`}
    <${RelationshipRows} links=${links} workspace=${workspace} />
  </aside>`;
}
