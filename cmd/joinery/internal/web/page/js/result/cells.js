/** @import { Cell } from '../types.js' */

/** @param {Cell} cell */
const isNumber = (cell) => typeof cell === 'number' || JSON.isRawJSON(cell);

/** Spells a cell exactly. @param {Cell} cell */
export const cellText = (cell) => (cell === null ? 'NULL' : typeof cell === 'string' ? cell : JSON.stringify(cell));

/** The nearest float, which is good enough to draw. @param {Cell} cell */
export const approximate = (cell) => (isNumber(cell) ? Number(cellText(cell)) : NaN);

/** @param {string} a @param {string} b */
function compareDigits(a, b) {
  if (/e/i.test(a + b)) return 0; // floats, which were compared exactly as floats
  const scaled = (/** @type {string} */ text) => {
    const [whole, fraction = ''] = text.split('.');
    return BigInt(whole + fraction.padEnd(a.length + b.length, '0'));
  };
  return Math.sign(Number(scaled(a) - scaled(b)));
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Orders two cells that are not NULL. Numbers are compared by all their digits. @param {Cell} a @param {Cell} b @returns {number} */
export function compareCells(a, b) {
  if (isNumber(a) && isNumber(b)) return approximate(a) - approximate(b) || compareDigits(cellText(a), cellText(b));
  if (isNumber(a) || isNumber(b)) return isNumber(a) ? (cellText(b).startsWith('-') ? 1 : -1) : -compareCells(b, a);
  const [first, second] = [cellText(a), cellText(b)];
  // Fractions of a second would be misread as whole numbers.
  if (/^\d+[-:]\d\d[-:]\d\d/.test(first)) return Number(first > second) - Number(first < second);
  return collator.compare(first, second);
}
