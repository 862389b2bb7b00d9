// The JSON of the HTTP API, as /api/openapi.json describes it.

/** A number that a JavaScript number would not spell the same way. */
export interface ExactNumber { rawJSON: string }
export type Cell = null | boolean | number | string | ExactNumber | Cell[] | { [name: string]: Cell };
export interface ResultColumn { name: string; type: string }
export interface Rows { columns: ResultColumn[]; rows: Cell[][]; truncated: boolean }
export interface Failure { code: string; message: string }
export interface Finding { code: string; severity: 'error' | 'warning' | 'note'; message: string; fix?: string }
export interface Format { role: string; numeric?: boolean; percent?: boolean; decimals?: number }
/** One figure of a chart. Its row is -1 if it is no single cell of the result. */
export interface Mark { value: number | ExactNumber; base?: number | ExactNumber; text: string; row: number; column: number }
export interface Series { name: string; colour: string; format: Format; marks: (Mark | null)[] }
export interface Drawing {
  kind: 'headline' | 'line' | 'columns' | 'bars' | 'waterfall' | 'scatter';
  title: string;
  note?: string;
  labels: string[];
  series: Series[];
  stacked?: boolean;
}
/** How a result is shown, as the server decides it. The first chart is the best. */
export interface Drawn { names: string[]; formats: Format[]; cells: string[][]; charts: Drawing[] }
export interface Display extends Drawn { controls?: import('./controls/types.js').Controls; why?: Drawn }
export interface Result extends Rows {
  display: Display;
  sql: string;
  /** The short query that the SQL was made from, and its meaning in words. */
  query?: string;
  reading?: string;
  findings: Finding[];
  repairs: { code: string; message: string }[];
  joins: Relationship[];
  turn?: Turn;
  error?: Failure;
}
export interface Step { kind: string; detail: string; sql?: string; outcome: string }
export interface Usage { model: string; model_calls: number; prompt_tokens: number; output_tokens: number; seconds: number }
/** A turn goes back to the server as it came, with fields that the page does not know. */
export interface Turn { question: string }
export interface Choice { word: string; column?: { table: string; column: string }; sql?: string }
export type Status = 'answered' | 'doubtful' | 'clarify' | 'declined' | 'chat' | 'failed';
export interface Answer extends Result {
  status: Status;
  text: string;
  understood: string[];
  options: string[];
  choices?: Choice[];
  assumed?: Choice;
  steps: Step[];
  usage: Usage;
  turn: Turn;
}
/** A question or query of a stored conversation. Its wording takes in the questions that it follows on from. */
export interface Card { id: string; question: string; wording: string; own?: boolean; edited?: boolean; needs_run?: boolean; answer: Answer }
export interface Listed { name: string; title: string; updated: string; card_count: number }
export interface Progress { stage: string; message: string; done?: number; total?: number }

export interface Meaning { description: string; described_by?: string; synonyms?: string[] }
export interface Column extends Meaning {
  name: string;
  type: string;
  kind: string;
  nulls: number;
  distinct: number;
  unique?: boolean;
  min?: string;
  max?: string;
  values?: string[];
  counts?: number[];
  examples?: string[];
  form?: string;
  role?: string;
}
export interface Table extends Meaning {
  name: string;
  schema?: string;
  rows: number;
  sampled?: boolean;
  date?: string;
  balances?: string[];
  things?: { name: string }[];
  primary_key: string[] | null;
  columns: Column[];
  location: { format: string; files?: string[] };
}
export interface Link { table: string; columns: string[]; ref_table: string; ref_columns: string[] }
export interface Relationship extends Link { origin: string; cardinality: string; confidence: number; matched: number; evidence?: string[] }
export interface Graph { tables: Table[]; relationships: Relationship[]; candidates: Relationship[]; displaced?: Relationship[]; terms?: Term[]; stale?: string[] }
export interface Term { name: string; origin: string; sql?: string; table?: string; meaning?: string; synonyms?: string[] }
export interface Metric {
  name: string;
  sql: string;
  origin: 'proposed' | 'user' | 'imported';
  table?: string;
  meaning?: string;
  synonyms?: string[];
  evidence?: string[];
  computed: boolean;
  value?: Cell;
  findings?: Finding[];
  problem?: string;
}
export interface Value { table: string; column: string; value: string }
export interface Context { tables: string[]; joins: Relationship[]; values: Value[] }
/** What people wrote about a table or column. */
export interface Noted { table: string; column?: string; description?: string; synonyms?: string[]; date?: string }
export interface Overview {
  sources: string[];
  config: string;
  starters: string[];
  verified: { question: string; sql: string }[];
  rejected: Link[];
  notes: Noted[];
  removed_metrics: string[];
}
export interface Note { subject: string; message: string }
export interface Report {
  tables: number;
  columns: number;
  relationships: number;
  candidates: number;
  profiled: string[] | null;
  changes: { message: string }[];
  notes: Note[];
  unreadable: Note[];
  stale: string[];
  seconds: number;
}
export type Detail = 'names' | 'keys' | 'columns';
export interface DiagramRequest { tables?: string[]; joins?: Link[]; detail: Detail; candidates?: boolean }

// The page's own state.

/** The data that every view shows, and the way to load it again after an edit. */
export interface Workspace {
  graph: Graph;
  overview: Overview;
  reload: () => Promise<void>;
  /** Says what was done, with a button that undoes it if there is a way, and any warnings. */
  announce: (message: string, undo?: () => Promise<unknown>, warnings?: string[]) => void;
}

/** One question, or one piece of the user's own SQL, and what came of it. */
export interface Entry extends Partial<Card> {
  id: string;
  question: string;
  /** Set while the answer is on its way. */
  stages?: Progress[];
  /** Why no answer reached the page. */
  failure?: Failure;
  /** Set while its query has yet to run on the data as it is now. */
  stale?: boolean;
  /** What a card that the server does not have yet is to run. */
  first?: { sql?: string; why?: { metric: string } };
  /** Set for a card that began empty. */
  draft?: { sql: string; run: boolean; build?: boolean };
}

declare global {
  interface JSON {
    rawJSON(text: string): ExactNumber;
    isRawJSON(value: unknown): value is ExactNumber;
    parse(text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown): unknown;
  }
}
