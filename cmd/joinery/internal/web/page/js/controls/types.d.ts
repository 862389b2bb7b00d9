// The parts of a short query, as the server reads them and puts them together. The page never edits a query's text.
import type { Drawn, Finding, Rows } from '../types.js';

export interface Part { expression: string; alias?: string; kind: 'metric' | 'group' | 'period'; label: string }
export interface Filter {
  clause?: string;
  /** A condition that has no form of its own. It can only be kept or removed. */
  condition?: string;
  field?: string;
  type?: 'text' | 'date' | 'number' | 'total' | 'boolean';
  operator?: string;
  values?: string[];
  or_missing?: boolean;
  label?: string;
  field_label?: string;
}
export interface Stretch { conditions: string[]; label: string }
export interface Sort { expression: string; label: string; descending?: boolean; selected?: boolean }
export interface Controls {
  parts: Part[];
  filters?: Filter[];
  period?: Stretch;
  comparison?: { functions: string[]; year_earlier?: boolean };
  sorts?: Sort[];
  limit?: string;
  offset?: string;
  distinct?: boolean;
  columns?: Part[];
  title?: string;
  query?: string;
}
export interface OffersRequest { for: 'metric' | 'group' | 'filter' | 'period' | 'value'; controls?: Controls; field?: string }
export interface Offer { label: string; detail?: string; part?: Part; filter?: Filter; period?: Stretch }
export interface Completion { text: string; replaces: string; detail: string }

/** A cell of a result, counted from 0. */
export interface Place { row: number; column: number }
/** Which cells have something behind them, and the way to offer it. */
export interface Explore { has: (place: Place) => boolean; open: (place: Place, beside: DOMRect) => void }

/** What the page reads of an explanation. */
export interface Explanation extends Rows {
  metric: string;
  text: string;
  reading: string;
  findings: Finding[];
  causes: { label: string; query: string }[];
  breakdowns: { group: string; query: string }[];
  display?: Drawn;
}
