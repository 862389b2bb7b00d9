/** @import { Cell, ResultColumn } from '../types.js' */

/** @param {Cell} cell */
export const isNumber = (cell) => typeof cell === 'number' || JSON.isRawJSON(cell);

/** Spells a cell exactly. @param {Cell} cell */
export const cellText = (cell) => (cell === null ? 'NULL' : typeof cell === 'string' ? cell : JSON.stringify(cell));

/** The nearest float, which is good enough to draw. @param {Cell} cell */
export const approximate = (cell) => (isNumber(cell) ? Number(cellText(cell)) : NaN);

/** Whether a column holds numbers. NaN and the infinities come as text. @param {Cell[][]} rows @param {number} at */
export const isNumeric = (rows, at) =>
  rows.some((row) => isNumber(row[at])) && rows.every((row) => row[at] === null || isNumber(row[at]) || /^[+-]?(NaN|Inf)/i.test(cellText(row[at])));

/**
 * Spells a cell for reading, with no digit lost: amounts get separators and their type's decimal places.
 * Plain integers are left alone, since they are often years or codes.
 * @param {Cell} cell @param {ResultColumn} column
 */
export function display(cell, { type }) {
  const text = cellText(cell);
  if (/timestamp|datetime/i.test(type)) return text.replace(/^([\d-]+)T/, '$1 ');
  if (!isNumber(cell) || /e/i.test(text) || !/decimal|numeric|double|float|real|hugeint/i.test(type)) return text;
  const [whole, digits = ''] = text.split('.');
  const fraction = digits.padEnd(Number(/,\s*(\d+)\)/.exec(type)?.[1] ?? 0), '0');
  return whole.replace(/\B(?=(\d{3})+$)/g, ',') + (fraction && `.${fraction}`);
}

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
