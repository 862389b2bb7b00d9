/** @import { Meaning, Workspace } from '../types.js' */
import { html, useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { call } from '../api.js';
import { useAction, useText } from '../hooks.js';
import { baseName, Problem, submitting } from '../widgets.js';

/** @typedef {{subject: {table: string, column?: string}, meaning: Meaning, workspace: Workspace}} Props */

/** @type {Record<string, string>} */
const AUTHORS = { model: 'model-written', declared: 'from the database' };

/** @param {Props & {onClose: () => void}} props */
function DescriptionForm({ subject, meaning, workspace, onClose }) {
  const known = [...new Set(meaning.synonyms)].join(', ');
  const [description, synonyms] = [useText(meaning.description), useText(known)];
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => field.current?.focus(), []);
  const action = useAction();
  // Only what was changed is saved, so that a model's words are not recorded as the user's.
  const save = () => action.run(async (signal) => {
    await call('annotate', {
      ...subject,
      description: description.text === meaning.description ? undefined : description.text.trim(),
      synonyms: synonyms.text === known ? undefined : synonyms.text.split(',').map((word) => word.trim()).filter(Boolean),
    }, signal);
    await workspace.reload();
    onClose();
  });
  return html`<form class="describe" onSubmit=${submitting(save)}>
    <textarea ref=${field} rows="4" aria-label="Description" placeholder="What it means, in your words" required=${meaning.description !== ''}
      value=${description.text} onInput=${description.onInput} />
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
  const [editing, setEditing] = useState(false);
  if (editing) return html`<${DescriptionForm} ...${props} onClose=${() => setEditing(false)} />`;
  const { description, described_by = '', synonyms = [] } = props.meaning;
  return html`<p class="description">
    ${description} ${AUTHORS[described_by] && html`<span class="badge">${AUTHORS[described_by]}</span> `}
    ${synonyms.length > 0 && html`<span class="muted">Also called ${[...new Set(synonyms)].join(', ')}. </span>`}
    <button class="inline" onClick=${() => setEditing(true)}>${description ? 'Edit' : 'Add a description'}</button>
  </p>`;
}
