/** @import { Workspace } from '../types.js' */
/** @import { Draft, Edit, Section, Wording } from './types.js' */
import { html, useRef, useState } from '../../third_party/htm-preact.js';
import { call, CallError, downloadReport } from '../api.js';
import { useAction, useLoaded } from '../hooks.js';
import { Problem, saveFile, submitting } from '../widgets.js';
import { OwnWords } from './own-words.js';
import { PeriodField } from './period.js';
import { SectionCard, WordingForm } from './section.js';
import { dropUnsaved, hasUnsaved, unsavedKey, useUnsaved } from './unsaved.js';

const FORMATS = { html: 'Web page', xlsx: 'Excel', md: 'Markdown' };
const STALE = 'The file was changed elsewhere, so your change was not saved. This is the file as it is now.';

/** A report's file. It is read again when the window regains the focus, since it may have been edited by hand.
 * @param {string} name @param {Workspace} workspace */
function useDraft(name, workspace) {
  const [draft, setDraft] = useState(/** @type {Draft | undefined} */ (undefined));
  const saves = useRef(0);
  async function read() {
    const before = saves.current;
    /** @type {Draft} */
    const fresh = await call('open-report', { name });
    if (saves.current === before) setDraft(fresh);
  }
  const loading = useLoaded(read, [workspace.graph]);
  const saving = useAction();
  /** @param {object} change @returns {Promise<Draft>} */
  async function save(change) {
    try {
      /** @type {Draft} */
      const next = await call('change-report', { name, ...change });
      saves.current++;
      setDraft(next);
      return next;
    } catch (error) {
      if (!(error instanceof CallError) || error.code !== 'stale') throw error;
      await read();
      throw new CallError({ code: error.code, message: STALE });
    }
  }
  /** @type {Edit} */
  async function edit(change, done) {
    if (!draft || saving.busy) return false;
    let isSaved = false;
    await saving.run(async () => {
      const { version } = await save({ version: draft.version, ...change });
      isSaved = true;
      workspace.announce(done, () => save({ action: 'write', version, text: draft.text }));
    });
    return isSaved;
  }
  return { draft, edit, busy: saving.busy, failure: saving.failure ?? loading.failure };
}

/** The whole file, for what the buttons cannot do. If it changes meanwhile, the person sees both and chooses.
 * @param {{draft: Draft, edit: Edit, onClose: () => void}} props */
function SourceForm({ draft, edit, onClose }) {
  const { fields, bind } = useUnsaved(unsavedKey(draft.name, 'source'), { text: draft.text, version: draft.version });
  const isBehind = fields.version !== draft.version;
  const save = async () => (await edit({ action: 'write', text: fields.text }, 'Saved the file.')) && onClose();
  return html`<form class="fields source" onSubmit=${submitting(save)}>
    <label>The report's file <textarea class="sql" rows="24" spellcheck=${false} ...${bind('text')} /></label>
    ${isBehind && html`<div class="notice warning">The file was changed elsewhere while you wrote. Saving replaces it.
      <details><summary>The file as it is now</summary><pre class="sql">${draft.text}</pre></details>
    </div>`}
    <p class="row"><button class="primary">${isBehind ? 'Replace it' : 'Save'}</button><button type="button" onClick=${onClose}>Cancel</button></p>
  </form>`;
}

/** What is sent is named by its title and its period. @param {Draft} draft */
function fileName({ name, sections, period }) {
  const title = sections[0]?.shown.title ?? name;
  return period && !title.includes(period.name) ? `${title}, ${period.name}` : title;
}

/** @param {{draft: Draft}} props */
function Downloads({ draft }) {
  const action = useAction();
  const [isDoubtful, setDoubtful] = useState(false);
  const download = (/** @type {string} */ format) => action.run(async (signal) => {
    const { content, status } = await downloadReport({ text: draft.text, name: draft.name, format }, signal);
    setDoubtful(status === 'doubtful');
    saveFile(content, `${fileName(draft)}.${format}`);
  });
  return html`
    ${action.busy && html`<span class="spinner" /><button class="quiet" onClick=${action.stop}>Stop</button>`}
    <span class="muted">Download</span>
    <div class="choice">${Object.entries(FORMATS).map(([format, label]) => html`
      <button data-format=${format} disabled=${action.busy} onClick=${() => download(format)}>${label}</button>`)}</div>
    <${Problem} failure=${action.failure} />
    ${isDoubtful && html`<p class="notice warning" role="status">The report that you downloaded has doubtful figures, and says so at its top.</p>`}`;
}

/** Keys that go with a section when it moves, so that its figures and any open form do too. @param {Section[]} sections */
function keysOf(sections) {
  const names = sections.map((section, at) => (at === 0 ? '' : `${section.kind}:${section.body || section.title}`));
  return names.map((name, at) => `${name}#${names.slice(0, at).filter((other) => other === name).length}`);
}

/** @param {{name: string, workspace: Workspace}} props */
export function Report({ name, workspace }) {
  const { draft, edit, busy, failure } = useDraft(name, workspace);
  const [form, setForm] = useState(['source', 'text'].find((kind) => hasUnsaved(unsavedKey(name, kind))) ?? '');
  const back = html`<a href="#/reports">‹ All reports</a>`;
  if (!draft?.version) {
    return html`<p>${back}</p><${Problem} failure=${failure} />${draft && html`<p class="empty">“${name}” is deleted.</p>`}`;
  }
  function close() {
    dropUnsaved(unsavedKey(name, form));
    setForm('');
  }
  const add = async (/** @type {Wording} */ wording) => (await edit({ action: 'add', wording }, 'Added the text.')) && close();
  const setPeriod = (/** @type {string} */ text) => edit({ action: 'period', text }, "Changed the report's period.");
  return html`
    <div class="row report-bar">
      ${back}
      <${PeriodField} name=${draft.period?.name ?? ''} earlier=${draft.earlier} later=${draft.later} busy=${busy} onChange=${setPeriod} />
      <span class="spacer" />
      <${Downloads} draft=${draft} />
      <${Problem} failure=${failure} />
    </div>
    <${OwnWords} draft=${draft} />
    ${draft.problem && html`<p class="notice error">This report cannot be run: ${draft.problem}</p>`}
    ${form === 'source' ? html`<${SourceForm} draft=${draft} edit=${edit} onClose=${close} />` : html`
      <div>${keysOf(draft.sections).map((key, at) => html`
        <${SectionCard} key=${key} unsaved=${unsavedKey(name, key)} draft=${draft} at=${at} edit=${edit} graph=${workspace.graph} />`)}</div>
      ${draft.sections.length === 1 && html`<p class="empty">Nothing is pinned yet. <a href="#/ask">Ask a question</a>, and press “Pin to report” under its answer.</p>`}
      ${form === 'text' && html`<section class="card section">
        <${WordingForm} unsaved=${unsavedKey(name, 'text')} wording=${{ title: '', above: '', below: '' }} hasBlock=${false} onSave=${add} onClose=${close} />
      </section>`}
      <p class="row">
        <button class="add-text" disabled=${draft.sections.length === 0} onClick=${() => setForm('text')}>Add text</button>
        <button class="edit-source" onClick=${() => setForm('source')}>Edit the file</button>
        <span class="spacer" />
        <button class="quiet delete" onClick=${() => setForm('delete')}>Delete the report</button>
      </p>
      ${form === 'delete' && html`<p class="row end">
        Delete its file? Your data is not touched.
        <button onClick=${close}>Keep it</button>
        <button class="confirm" onClick=${async () => (await edit({ action: 'delete' }, `Deleted “${name}”.`)) && close()}>Delete</button>
      </p>`}`}
    <p class="muted">Every change is saved in <code class="path">${draft.path}</code>, which <code>joinery report</code> runs too.</p>`;
}
