/** @import { Meaning, Workspace } from '../types.js' */
import { html, useEffect, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call, CallError } from '../api.js';
import { useAction, useText } from '../hooks.js';
import { baseName, Problem, submitting } from '../widgets.js';

/** @typedef {{table: string, column?: string}} Subject */
/** @typedef {{subject: Subject, meaning: Meaning, workspace: Workspace}} Props */
/** @typedef {{description: string, synonyms: string}} Texts */
/** @typedef {{description?: string, synonyms?: string[]}} Notes */

/** @type {Record<string, string>} */
const AUTHORS = { model: 'model-written', declared: 'from the database' };

/** An open form is kept for as long as the tab, so that it outlasts a look at another view, and a reload. @param {Subject} subject */
const draftKey = ({ table, column }) => `joinery.draft ${JSON.stringify([table, column])}`;

/** @param {Subject} subject */
export const hasDraft = (subject) => sessionStorage.getItem(draftKey(subject)) !== null;

/** @param {Subject} subject */
export const nameOf = ({ table, column }) => (column ? `${table}.${column}` : table);

/** What people themselves wrote. @param {Subject} subject @param {Workspace} workspace @returns {Notes} */
function ownNotes({ table, column }, workspace) {
  const { description, synonyms } = workspace.overview.notes.find((noted) => noted.table === table && noted.column === column) ?? {};
  return { description, synonyms };
}

/** Makes the request that sets some parts of the notes, and clears those of them that are empty. @param {Subject} subject @param {Notes} notes */
function annotation({ table, column }, notes) {
  return { table, column, ...notes, clear: Object.entries(notes).filter(([, value]) => !value?.length).map(([part]) => part) };
}

/** Changes the parts of a table's or column's notes that are given, unless someone else has since they were as in `was`.
 * @param {Subject} subject @param {Notes} notes @param {Notes} was @param {Workspace} workspace */
export async function saveNotes(subject, notes, was, workspace) {
  try {
    await call('annotate', { ...annotation(subject, notes), was });
  } catch (error) {
    if (error instanceof CallError && error.code === 'conflict') await workspace.reload();
    throw error;
  }
  await workspace.reload();
  const before = Object.fromEntries(Object.keys(notes).map((part) => [part, was[/** @type {keyof Notes} */ (part)]]));
  workspace.announce(`Saved ${nameOf(subject)} in ${baseName(workspace.overview.config)}.`,
    () => call('annotate', { ...annotation(subject, before), was: notes }));
}

/** @param {Props & {onClose: () => void}} props */
function DescriptionForm({ subject, meaning, workspace, onClose }) {
  const own = ownNotes(subject, workspace);
  const saved = { description: meaning.description, synonyms: own.synonyms?.join(', ') ?? '' };
  const [{ opened, typed }] = useState(() => /** @type {{opened: Texts, typed: Texts}} */ (
    JSON.parse(sessionStorage.getItem(draftKey(subject)) ?? 'null') ?? { opened: saved, typed: saved }));
  const [description, synonyms] = [useText(typed.description), useText(typed.synonyms)];
  sessionStorage.setItem(draftKey(subject), JSON.stringify({ opened, typed: { description: description.text, synonyms: synonyms.text } }));
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => field.current?.focus(), []);
  const action = useAction();
  /** @param {Notes} notes */
  const save = (notes) => action.run(async () => {
    if (Object.keys(notes).length > 0) await saveNotes(subject, notes, own, workspace);
    onClose();
  });
  // Only what was changed is saved, so that a model's words are not recorded as the user's.
  const changes = {
    ...(description.text !== opened.description && { description: description.text.trim() }),
    ...(synonyms.text !== opened.synonyms && { synonyms: synonyms.text.split(',').map((word) => word.trim()).filter(Boolean) }),
  };
  const newer = /** @type {const} */ (['description', 'synonyms']).filter((part) => saved[part] !== opened[part] && !action.busy);
  return html`<form class="describe" onSubmit=${submitting(() => save(changes))}>
    <textarea ref=${field} rows="4" aria-label="Description" placeholder="What it means, in your words" value=${description.text} onInput=${description.onInput} />
    <input aria-label="Synonyms" placeholder="Other names, with commas between" value=${synonyms.text} onInput=${synonyms.onInput} />
    ${newer.map((part) => html`<p class="notice warning">Meanwhile its ${part} changed to: ${saved[part] || 'nothing'}</p>`)}
    <p class="row">
      <button class="primary" disabled=${action.busy}>${newer.some((part) => part in changes) ? 'Replace it' : 'Save'}</button>
      <button type="button" onClick=${onClose}>Cancel</button>
      <span class="muted spacer">to ${baseName(workspace.overview.config)}</span>
      ${(own.description || own.synonyms) && html`
        <button type="button" class="quiet clear" title="Return the description and synonyms to what was inferred" disabled=${action.busy}
          onClick=${() => save({ description: '', synonyms: [] })}>Clear</button>`}
    </p>
    <${Problem} failure=${action.failure} />
  </form>`;
}

/** A table's or column's description and synonyms, which can be edited in place. @param {Props} props */
export function Description(props) {
  const [editing, setEditing] = useState(/** @type {boolean | undefined} */ (hasDraft(props.subject) || undefined));
  const button = useRef(/** @type {HTMLButtonElement | null} */ (null));
  useLayoutEffect(() => {
    if (editing === false) button.current?.focus();
  }, [editing]);
  function close() {
    sessionStorage.removeItem(draftKey(props.subject));
    setEditing(false);
  }
  if (editing) return html`<${DescriptionForm} ...${props} onClose=${close} />`;
  const { description, described_by = '', synonyms = [] } = props.meaning;
  return html`<p class="description">
    ${description} ${AUTHORS[described_by] && html`<span class="badge">${AUTHORS[described_by]}</span> `}
    ${synonyms.length > 0 && html`<span class="muted">Also called ${[...new Set(synonyms)].join(', ')}. </span>`}
    <button class="inline" ref=${button} onClick=${() => setEditing(true)}>${description ? 'Edit' : 'Add a description'}</button>
  </p>`;
}
