/** @import { Controls, Part } from './types.js' */

/** Whether there are periods to compare. @param {Controls} controls */
export const isTimed = ({ period, parts }) => period !== undefined || parts.some((part) => part.kind === 'period');

/** A comparison goes with the last period that it could be of. @param {Controls} old @param {Partial<Controls>} change @returns {Controls} */
export function changed(old, change) {
  const next = { ...old, ...change };
  return isTimed(old) && !isTimed(next) ? { ...next, comparison: undefined } : next;
}

/** Groups come before metrics. @param {Controls} controls @param {Part} part @returns {Partial<Controls>} */
export function adding({ parts }, part) {
  const at = part.kind === 'metric' ? parts.length : parts.findLastIndex((other) => other.kind !== 'metric') + 1;
  return { parts: parts.toSpliced(at, 0, part) };
}

/** The new part is sorted by as the old one was. @param {Controls} controls @param {Part} old @param {Part} part @returns {Partial<Controls>} */
export function replacing({ parts, sorts = [] }, old, part) {
  const { expression, label } = part;
  return {
    parts: parts.map((other) => (other === old ? part : other)),
    sorts: sorts.map((sort) => (sort.expression === old.expression ? { ...sort, expression, label } : sort)),
  };
}

/** @param {Controls} controls @param {Part} part @returns {Partial<Controls>} */
export const removing = ({ parts }, part) => ({ parts: parts.filter((other) => other !== part) });
