/** @import { Failure, Link, Relationship } from './types.js' */
import { html } from '../third_party/htm-preact.js';

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/** Rounds down, so that a few orphans never read as 100%. @param {number} share */
export const percent = (share) => (share > 0 && share < 0.001 ? '<0.1%' : `${Math.floor(share * 1000 + 1e-9) / 10}%`);

/** @param {string} text */
export const capital = (text) => (/^\S*[(._]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** @param {string} path */
export const baseName = (path) => path.split(/[\\/]/).filter(Boolean).pop() ?? path;

/** @param {string} table */
export const tableAddress = (table) => `#/schema/${encodeURIComponent(table)}`;

/** @param {Relationship} relationship */
export const summary = ({ cardinality, matched }) => `${cardinality}, ${percent(matched)} matched`;

/** Makes a form's handler, which keeps the browser from sending the form. @param {() => void} action */
export const submitting = (action) => (/** @type {Event} */ event) => {
  event.preventDefault();
  action();
};

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {{failure?: Failure}} props */
export function Problem({ failure }) {
  return failure && html`<p class=${`notice ${failure.code === 'cancelled' ? 'note' : 'error'}`} role="alert">${failure.message}</p>`;
}

/** The server's sentences, a line each. One that starts with a dash is a point of a list. @param {{text: string}} props */
export function Sentences({ text }) {
  const line = (/** @type {string} */ said) => (said.startsWith('- ') ? html`<p class="point">${said.slice(2)}</p>` : html`<p>${said}</p>`);
  return html`<div class="sentences">${text.split('\n').filter(Boolean).map(line)}</div>`;
}

/** @param {{link: Link}} props */
export function LinkName({ link }) {
  /** @param {string} table @param {string[]} columns */
  const end = (table, columns) => html`<span><a href=${tableAddress(table)}>${table}</a>.${columns.length > 1 ? `(${columns.join(', ')})` : columns[0]}</span>`;
  return html`<code class="link-name">${end(link.table, link.columns)} → ${end(link.ref_table, link.ref_columns)}</code>`;
}

/** One choice of a few. @param {{label: string, options: Record<string, string>, value: string, onChange: (value: string) => void}} props */
export function Choice({ label, options, value, onChange }) {
  return html`<div class="choice" role="group" aria-label=${label}>
    ${Object.entries(options).map(([key, text]) => html`<button type="button" aria-pressed=${String(key === value)} onClick=${() => onChange(key)}>${text}</button>`)}
  </div>`;
}

/** @param {{label: string, options: string[], value: string, onChange: (value: string) => void}} props */
export function Select({ label, options, value, onChange }) {
  return html`<select aria-label=${label} value=${value} onChange=${(/** @type {{currentTarget: HTMLSelectElement}} */ event) => onChange(event.currentTarget.value)}>
    ${!value && html`<option value="">${label}</option>`}
    ${options.map((option) => html`<option value=${option}>${option}</option>`)}
  </select>`;
}
