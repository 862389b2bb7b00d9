/** @import { Graph } from '../types.js' */
/** @import { Draft, Edit, Wording } from './types.js' */
import { html, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { submitting } from '../widgets.js';
import { BlockFigures } from './figures.js';
import { dropUnsaved, hasUnsaved, useUnsaved } from './unsaved.js';

/** The options of a block that each way of showing it takes. @type {Record<string, string>} */
const LOOKS = { '': 'Chart and table', 'table=none': 'Chart only', 'chart=none': 'Table only' };

/** The server makes this HTML, and leaves out any that the author wrote. @param {{markup: string}} props */
const Prose = ({ markup }) => markup && html`<div class="prose" dangerouslySetInnerHTML=${{ __html: markup }} />`;

/** If the words change in the file while the form is open, the person sees both and chooses.
 * @param {{unsaved: string, wording: Wording, hasBlock: boolean, onSave: (wording: Wording) => void, onClose: () => void}} props */
export function WordingForm({ unsaved, wording, hasBlock, onSave, onClose }) {
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  useLayoutEffect(() => form.current?.querySelector('input')?.focus(), []);
  const now = [wording.title, wording.above, wording.below].filter(Boolean).join('\n\n');
  const { fields: { atFirst, ...typed }, bind } = useUnsaved(unsaved, { title: wording.title, above: wording.above, below: wording.below, atFirst: now });
  return html`<form class="fields wording" ref=${form} onSubmit=${submitting(() => onSave(typed))}>
    <label>Heading <input ...${bind('title')} /></label>
    <label>${hasBlock ? 'Text above the figure' : 'Text'} <textarea rows="3" ...${bind('above')} /></label>
    ${hasBlock && html`<label>Text below it <textarea rows="2" ...${bind('below')} /></label>`}
    ${now !== atFirst && html`<p class="notice warning">This was changed elsewhere while you wrote. Saving replaces what it now says:${'\n\n'}${now}</p>`}
    <p class="row">
      <button class="primary">${now === atFirst ? 'Save' : 'Replace it'}</button>
      <button type="button" onClick=${onClose}>Cancel</button>
      <small class="muted">Text is Markdown. {period} stands for the report's period.</small>
    </p>
  </form>`;
}

/** @typedef {{draft: Draft, at: number, edit: Edit}} Placed */

/** @param {Placed} props */
function Tools({ draft, at, edit }) {
  const { block, options, shown } = draft.sections[at];
  const name = shown.title || `section ${at}`;
  const look = options.find((option) => option in LOOKS) ?? '';
  const show = (/** @type {{currentTarget: HTMLSelectElement}} */ { currentTarget: { value } }) => {
    const others = options.filter((option) => !(option in LOOKS));
    edit({ action: 'options', section: at, options: value ? [...others, value] : others }, `Changed how “${name}” is shown.`);
  };
  /** @param {number} to @param {string} way @param {string} sign */
  const move = (to, way, sign) => html`<button class=${`quiet move-${way}`} aria-label=${`Move ${way}`} title=${`Move ${way}`}
    disabled=${to < 1 || to >= draft.sections.length} onClick=${() => edit({ action: 'move', section: at, to }, `Moved “${name}” ${way}.`)}>${sign}</button>`;
  return html`
    ${block > 0 && html`<select aria-label="What is shown" value=${look} onChange=${show}>
      ${Object.entries(LOOKS).map(([option, label]) => html`<option value=${option}>${label}</option>`)}
    </select>`}
    ${move(at - 1, 'up', '↑')}${move(at + 1, 'down', '↓')}
    <button class="quiet remove" onClick=${() => edit({ action: 'remove', section: at }, `Removed “${name}”.`)}>Remove</button>`;
}

/** One heading of a report, with its text and figures. The first is the report's title. @param {Placed & {graph: Graph, unsaved: string}} props */
export function SectionCard({ draft, at, edit, graph, unsaved }) {
  const section = draft.sections[at];
  const { shown, block, options } = section;
  const [isRewording, setRewording] = useState(hasUnsaved(unsaved));
  const opener = useRef(/** @type {HTMLElement | null} */ (null));
  function close() {
    dropUnsaved(unsaved);
    setRewording(false);
    opener.current?.focus();
  }
  const reword = async (/** @type {Wording} */ wording) => (await edit({ action: 'reword', section: at, wording }, 'Saved the text.')) && close();
  const vouch = () => edit({ action: 'options', section: at, options: options.filter((option) => option !== 'doubtful') }, 'Removed the doubt.');
  return html`<section class=${at === 0 ? 'opening' : 'card section'}>
    <header class="row" data-once>
      ${at === 0 ? html`<h1>${shown.title}</h1>` : shown.title && html`<h2>${shown.title}</h2>`}
      <span class="row tools">
        <button class="quiet reword" ref=${opener} onClick=${() => setRewording(true)}>Edit text</button>
        ${at > 0 && html`<${Tools} draft=${draft} at=${at} edit=${edit} />`}
      </span>
    </header>
    ${isRewording ? html`<${WordingForm} unsaved=${unsaved} wording=${section} hasBlock=${block > 0} onSave=${reword} onClose=${close} />`
      : html`<${Prose} markup=${shown.above} />`}
    ${block > 0 && html`<${BlockFigures} draft=${draft} section=${section} graph=${graph} />`}
    ${options.includes('doubtful') && html`<p><button class="vouch" onClick=${vouch}>I have checked it: remove the doubt</button></p>`}
    ${!isRewording && html`<${Prose} markup=${shown.below} />`}
  </section>`;
}
