/** @import { DiagramRequest, Failure, Graph, Link, Progress } from './types.js' */

const TOKEN = 'joinery.token';

/** Counts the times that a reply has shown the data to have changed, and says so with a `change` event. */
export const dataWatch = Object.assign(new EventTarget(), { changes: 0, stamp: '' });

/** @param {string | null} stamp */
function noteData(stamp) {
  if (!stamp || stamp === dataWatch.stamp) return;
  const isFirst = dataWatch.stamp === '';
  dataWatch.stamp = stamp;
  if (isFirst) return;
  dataWatch.changes++;
  dataWatch.dispatchEvent(new Event('change'));
}

/** A call that failed. The body is what came with it, such as the findings on SQL that could not run. */
export class CallError extends Error {
  /** @param {Failure} failure @param {object} [body] */
  constructor(failure, body) {
    super(failure.message);
    this.code = failure.code;
    this.body = body;
  }
}

/** @param {unknown} error @returns {Failure} */
export function failureOf(error) {
  if (error instanceof CallError) return { code: error.code, message: error.message };
  if (error instanceof DOMException && error.name === 'AbortError') return { code: 'cancelled', message: 'Stopped.' };
  return { code: 'unreachable', message: 'The server did not answer. Is joinery serve still running?' };
}

/** @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);

/** Parses JSON, keeping the digits of every number that a float would change. @param {string} text @returns {unknown} */
function parseExact(text) {
  return JSON.parse(text, (/** @type {string} */ _, /** @type {unknown} */ value, /** @type {{source: string}} */ { source }) =>
    typeof value === 'number' && String(value) !== source ? JSON.rawJSON(source) : value);
}

/** @param {string} name @param {object} [request] @param {AbortSignal} [signal] */
async function send(name, request, signal, accept = '*/*') {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(`api/${name}`, {
    method: request ? 'POST' : 'GET',
    headers: { 'Content-Type': 'application/json', Accept: accept, ...(token ? { Authorization: `Bearer ${token}` } : {}) },
    body: JSON.stringify(request),
    signal,
  });
  noteData(response.headers.get('Joinery-Data'));
  if (response.ok) return response;
  const body = /** @type {{error: Failure}} */ (parseExact(await response.text()));
  throw new CallError(body.error, body);
}

/** @template T @param {string} name @param {object} [request] @param {AbortSignal} [signal] @returns {Promise<T>} */
export async function call(name, request, signal) {
  return /** @type {T} */ (parseExact(await (await send(name, request, signal)).text()));
}

/** The graph has no figure that a float would spoil, and with very many tables the exact parser takes a second. @returns {Promise<Graph>} */
export async function readGraph() {
  return (await send('graph')).json();
}

/**
 * Makes a call whose progress comes as server-sent events.
 * @template {object} T
 * @param {string} name @param {object} request @param {AbortSignal} signal @param {(event: Progress) => void} onProgress
 * @returns {Promise<T>}
 */
export async function stream(name, request, signal, onProgress) {
  const response = await send(name, request, signal, 'text/event-stream');
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const events = (pending + chunk.value).split('\n\n');
    pending = events.pop() ?? '';
    for (const event of events) {
      const data = /** @type {T & Progress & {error?: Failure}} */ (parseExact(event.slice(event.indexOf('\ndata: ') + 7)));
      if (event.startsWith('event: progress')) onProgress(data);
      else if (data.error && !('status' in data)) throw new CallError(data.error);
      else return data;
    }
  }
  throw new Error('the stream ended early');
}

/** @param {DiagramRequest} request @param {AbortSignal} signal */
export async function diagram(request, signal) {
  return (await send('diagram', request, signal)).text();
}

/** @param {string} sql @param {string} format @param {AbortSignal} signal */
export async function exportRows(sql, format, signal) {
  return (await send('export', { sql, format }, signal)).blob();
}

/** A report as a file, and whether any of its figures is doubtful. @param {object} request @param {AbortSignal} signal */
export async function downloadReport(request, signal) {
  const response = await send('document', request, signal);
  return { content: await response.blob(), status: response.headers.get('Joinery-Status') };
}

/** Strips a relationship to what names it. @param {Link} link @returns {Link} */
export const linkOf = ({ table, columns, ref_table, ref_columns }) => ({ table, columns, ref_table, ref_columns });
