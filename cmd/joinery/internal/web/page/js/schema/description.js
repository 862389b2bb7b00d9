/** @import { Meaning, Workspace } from '../types.js' */
import { html, useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction, useText } from '../hooks.js';
import { baseName, Problem, submitting } from '../widgets.js';

/** @typedef {{subject: {table: string, column?: string}, meaning: Meaning, workspace: Workspace}} Props */

/** @type {Record<string, string>} */
const AUTHORS = { model: 'model-written', declared: 'from the database' };

/** The open forms, by subject. They outlive a look at another view. @typedef {{description: string, synonyms: string}} Texts
 * @type {Map<string, {opened: Texts, typed: Texts}>} */
const drafts = new Map();

/** @param {Props & {onClose: () => void}} props */
function DescriptionForm({ subject, meaning, workspace, onClose }) {
  const key = JSON.stringify(subject);
  const saved = { description: meaning.description, synonyms: [...new Set(meaning.synonyms)].join(', ') };
  const [{ opened, typed }] = useState(drafts.get(key) ?? { opened: saved, typed: saved });
  const [description, synonyms] = [useText(typed.description), useText(typed.synonyms)];
  drafts.set(key, { opened, typed: { description: description.text, synonyms: synonyms.text } });
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => field.current?.focus(), []);
  const action = useAction();
  // Only what was changed is saved, so that a model's words are not recorded as the user's, nor newer ones overwritten.
  const save = () => action.run(async (signal) => {
    await call('annotate', {
      ...subject,
      description: description.text === opened.description ? undefined : description.text.trim(),
      synonyms: synonyms.text === opened.synonyms ? undefined : synonyms.text.split(',').map((word) => word.trim()).filter(Boolean),
    }, signal);
    await workspace.reload();
    onClose();
  });
  return html`<form class="describe" onSubmit=${submitting(save)}>
    <textarea ref=${field} rows="4" aria-label="Description" placeholder="What it means, in your words" required=${meaning.description !== ''}
      value=${description.text} onInput=${description.onInput} />
    ${saved.description !== opened.description && html`<p class="notice warning">Meanwhile it has become: ${saved.description}</p>`}
    <input aria-label="Synonyms" placeholder="Other names, with commas between" value=${synonyms.text} onInput=${synonyms.onInput} />
    <p class="row">
      <button class="primary" disabled=${action.busy}>Save</button><button type="button" onClick=${onClose}>Cancel</button>
      <span class="muted">to ${baseName(workspace.overview.config)}</span>
    </p>
    <${Problem} failure=${action.failure} />
  </form>`;
}

/** A table's or column's description and synonyms, which can be edited in place. @param {Props} props */
export function Description(props) {
  const key = JSON.stringify(props.subject);
  const [editing, setEditing] = useState(/** @type {boolean | undefined} */ (drafts.has(key) || undefined));
  const button = useRef(/** @type {HTMLButtonElement | null} */ (null));
  useEffect(() => {
    if (editing !== false) return;
    drafts.delete(key);
    button.current?.focus();
  }, [editing]);
  if (editing) return html`<${DescriptionForm} ...${props} onClose=${() => setEditing(false)} />`;
  const { description, described_by = '', synonyms = [] } = props.meaning;
  return html`<p class="description">
    ${description} ${AUTHORS[described_by] && html`<span class="badge">${AUTHORS[described_by]}</span> `}
    ${synonyms.length > 0 && html`<span class="muted">Also called ${[...new Set(synonyms)].join(', ')}. </span>`}
    <button class="inline" ref=${button} onClick=${() => setEditing(true)}>${description ? 'Edit' : 'Add a description'}</button>
  </p>`;
}
