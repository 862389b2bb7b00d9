import { useState } from '../../third_party/htm-preact.js';

/** Where the tab keeps what was typed in one of a report's forms. @param {string} report @param {string} form */
export const unsavedKey = (report, form) => `joinery.unsaved ${JSON.stringify([report, form])}`;

/** @param {string} key */
export const hasUnsaved = (key) => sessionStorage.getItem(key) !== null;

/** @param {string} key */
export const dropUnsaved = (key) => sessionStorage.removeItem(key);

/** A form's fields, which outlast a look at another view or a reload.
 * @template {Record<string, string>} T @param {string} key @param {T} initial */
export function useUnsaved(key, initial) {
  const [fields, setFields] = useState(() => /** @type {T} */ (JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial));
  /** The props of the element that edits a field. @param {keyof T} name */
  const bind = (name) => ({
    name,
    value: fields[name],
    onInput(/** @type {{currentTarget: {value: string}}} */ event) {
      const next = { ...fields, [name]: event.currentTarget.value };
      sessionStorage.setItem(key, JSON.stringify(next));
      setFields(next);
    },
  });
  return { fields, bind };
}
