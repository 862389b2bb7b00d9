import type { Display, ExactNumber, Finding, Result } from '../types.js';

export interface Period { name: string; start: string; end: string }
export type Amount = number | ExactNumber | null;
export interface Standing {
  metric: string;
  reading: string;
  change: Amount;
  shown: { value: string; change: string; on_year: string };
  trend: { start: string; value: Amount }[];
  trend_query: string;
}
export interface Why { request: { where?: string }; metric: string; period: Period; text: string; findings: Finding[] }
export interface Standings {
  request: { period: string };
  period: Period;
  earlier: string;
  later: string;
  metrics: Standing[];
  why: Why | null;
  problems: Finding[];
  file_notes: { subject: string; message: string }[];
}
export interface Suggestion { question: string; query?: string }

export interface Reports { folder: string; reports: { name: string; modified: string }[] }
export interface Wording { title: string; above: string; below: string }
export interface Section extends Wording { shown: Wording; block: number; kind: string; body: string; options: string[] }
export interface Draft {
  name: string;
  path: string;
  text: string;
  version: string;
  settings: string;
  period?: Period;
  earlier?: string;
  later?: string;
  sections: Section[];
  problem?: string;
}
export interface Change { action: string; version?: string; text?: string; section?: number; to?: number; wording?: Wording; options?: string[] }
/** Saves a change, and says whether it was saved. */
export type Edit = (change: Change, done: string) => Promise<boolean>;
export interface Figure extends Result { title: string; text?: string; display: Display; shows_table: boolean; caption: string }
export interface Pinned { name: string; follows: boolean; remark: string }
