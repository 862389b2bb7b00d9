/** @import { Draft, Section } from './types.js' */
import { html, useLayoutEffect, useState } from '../../third_party/htm-preact.js';

/** How many texts of a report are remembered, and how many characters of one are quoted. */
const REMEMBERED = 500;
const QUOTED = 100;

/** @param {Section} section */
const textsOf = ({ above, below }) => [above, below].filter((text) => text.trim());

/** Figures follow the period, and a person's words do not. The browser remembers the period under which it first saw each text.
 * @param {{draft: Draft}} props */
export function OwnWords({ draft: { path, period, sections } }) {
  const key = `joinery.words.${path}`;
  const [, setConfirmed] = useState({});
  /** @type {Map<string, string>} */
  const remembered = new Map(JSON.parse(localStorage.getItem(key) ?? '[]'));
  const now = period?.name ?? '';
  const writtenFor = (/** @type {string} */ text) => remembered.get(text) || now;
  // A text that is gone stays remembered, since Undo can bring it back.
  /** @param {(text: string) => string} periodOf */
  function remember(periodOf) {
    const all = new Map([...remembered, ...sections.flatMap(textsOf).map((text) => /** @type {const} */ ([text, periodOf(text)]))]);
    localStorage.setItem(key, JSON.stringify([...all].slice(-REMEMBERED)));
  }
  useLayoutEffect(() => remember(writtenFor), [sections]);
  function confirm() {
    remember(() => now);
    setConfirmed({});
  }
  const older = sections.flatMap((section) => textsOf(section).filter((text) => writtenFor(text) !== now).map((text) => ({ section, text })));
  return now && older.length > 0 && html`<div class="notice warning own-words" role="status">
    This report has your own words, written for another period. Check them before you send it for ${now}.
    <ul>${older.map(({ section: { shown }, text }) => html`<li>
      ${shown.title && html`Under <strong>${shown.title}</strong>, `}written for ${writtenFor(text)}: “${text.slice(0, QUOTED)}${text.length > QUOTED && '…'}”
    </li>`)}</ul>
    <button onClick=${confirm}>They still hold</button>
  </div>`;
}
