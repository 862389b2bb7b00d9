/** @import { Cell, Rows } from '../types.js' */
import { approximate, cellText, isNumeric } from './cells.js';

/**
 * How a result can be drawn. All numbers are places of columns.
 * @typedef {{kind: 'bar' | 'line' | 'scatter', x: number, series?: number, measures: number[]}} Shape
 */

const MOST_BARS = 30;
const MOST_SERIES = 8;

/** @param {string} name */
const words = (name) => name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^a-z]+/).filter(Boolean);
const IDENTIFIERS = ['id', 'key', 'code', 'no', 'zip'];
const PERIODS = ['year', 'quarter', 'month', 'week', 'day', 'hour'];

/** Where a cell lies on a time axis, or NaN if it is not a date or a period's number. @param {Cell} cell */
export function position(cell) {
  if (typeof cell !== 'string') return approximate(cell);
  if (!/^\d{4}(-\d\d){0,2}([T ]\d\d:|$)/.test(cell)) return NaN;
  return Date.parse(/:\d\d(\.\d+)?$/.test(cell) && !/:.*[+-]/.test(cell) ? `${cell.replace(' ', 'T')}Z` : cell);
}

/** @param {Rows} result @param {number} at @returns {'time' | 'label' | 'identifier' | 'measure' | 'nested'} */
function roleOf({ columns, rows }, at) {
  const name = words(columns[at].name);
  if (isNumeric(rows, at)) {
    const isPeriod = (name.length <= 2 && PERIODS.includes(name.at(-1) ?? '')) || (columns[at].name.includes('(') && PERIODS.includes(name[0]));
    if (isPeriod && rows.every((row) => Number.isInteger(row[at]))) return 'time';
    return !columns[at].name.includes('(') && IDENTIFIERS.includes(name.at(-1) ?? '') ? 'identifier' : 'measure';
  }
  if (rows.some((row) => row[at] !== null && typeof row[at] === 'object')) return 'nested';
  return rows.every((row) => !Number.isNaN(position(row[at]))) ? 'time' : 'label';
}

/**
 * Chooses a chart in which each row is one mark, so that nothing is summed or hidden: a line over time,
 * bars for a few labels, or a scatter of two measures. Other results have none.
 * @param {Rows} result @returns {Shape | undefined}
 */
export function chooseShape(result) {
  const { columns, rows } = result;
  const roles = columns.map((_, at) => roleOf(result, at));
  const all = (/** @type {string} */ role) => roles.flatMap((found, at) => (found === role ? [at] : []));
  const distinct = (/** @type {number[]} */ ...places) => new Set(rows.map((row) => JSON.stringify(places.map((at) => cellText(row[at]))))).size;
  const [measures, times, labels] = [all('measure'), all('time'), all('label')];
  if (rows.length < 2 || measures.length === 0) return undefined;

  const kind = times.length > 0 && labels.every((at) => distinct(at) <= MOST_SERIES && distinct(at) < rows.length) ? 'line' : 'bar';
  const axes = kind === 'line' ? times : [...labels, ...all('identifier')];
  const fits = (/** @type {number} */ x) => distinct(x) > 1 && (kind === 'line' || distinct(x) <= MOST_BARS);
  const x = axes.find((at) => fits(at) && distinct(at) === rows.length);
  if (x !== undefined && (kind === 'bar' || labels.every((at) => distinct(at) === 1))) return { kind, x, measures };
  for (const x of axes.filter(fits).sort((a, b) => distinct(b) - distinct(a))) {
    const series = [...labels, ...times].find((at) => at !== x && distinct(at) > 1 && distinct(at) <= MOST_SERIES && distinct(x, at) === rows.length);
    if (series !== undefined) return { kind, x, series, measures };
  }
  // A few small whole numbers, such as ratings, are labels.
  const graded = distinct(0) === rows.length && rows.every(([cell]) => Number.isInteger(cell) && Math.abs(Number(cell)) <= MOST_BARS);
  if (columns.length === 2 && measures.length === 2 && graded) return { kind: 'bar', x: 0, measures: [1] };
  return measures.length === 2 && columns.length <= 3 ? { kind: 'scatter', x: measures[0], measures: [measures[1]] } : undefined;
}
