/** @import { Answer, Entry, Progress, Workspace } from '../types.js' */
/** @import { Conversation, Run } from './conversation.js' */
import { html, useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { useAction } from '../hooks.js';
import { ResultView } from '../result/view.js';
import { Highlighted, queryOf } from '../result/editor.js';
import { count, Problem } from '../widgets.js';
import { Assumption, Options } from './options.js';
import { Removal } from './removal.js';
import { WithoutModel } from './without-model.js';

/** @type {Record<string, {label: string, tone: string}>} */
const STATUSES = {
  answered: { label: 'Answered', tone: 'good' },
  doubtful: { label: 'Doubtful', tone: 'warning' },
  clarify: { label: 'Needs a choice', tone: 'note' },
  declined: { label: 'Declined', tone: 'note' },
  failed: { label: 'Failed', tone: 'error' },
};

const NO_MODEL = ['no_ollama', 'no_model', 'cloud_model'];

/** @param {{stages: Progress[]}} props */
function Stages({ stages }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((old) => old + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  // Of a counted stage, only the latest step is of interest.
  const shown = stages.filter((stage, i) => !stage.total || stages[i + 1]?.stage !== stage.stage);
  return html`<ol class="stages" role="status">
    ${shown.slice(0, -1).map((stage) => html`<li class="muted"><span class="tick">✓</span>${stage.message}</li>`)}
    <li><span class="spinner" />${shown.at(-1)?.message ?? 'Starting'}… <span class="muted" aria-hidden="true">${seconds > 1 && `${seconds} s`}</span></li>
  </ol>`;
}

/** @param {{answer: Answer}} props */
function Working({ answer: { steps, usage } }) {
  const cost = usage.model_calls === 0 ? ['No model call'] : [usage.model, count(usage.model_calls, 'call'),
    `${count(usage.prompt_tokens, 'token')} read, ${usage.output_tokens} written`];
  const line = [...cost, `${usage.seconds.toFixed(1)} s`].filter(Boolean).join(' · ');
  if (steps.length === 0) return html`<p class="working muted">${line}</p>`;
  return html`<details class="working">
    <summary class="muted">${count(steps.length, 'step')} · ${line}</summary>
    <ol>${steps.map((step) => html`<li>
      <span class="badge">${step.kind}</span> ${step.detail}
      ${step.sql && html`<${Highlighted} sql=${step.sql} />`}
      <p class="muted outcome">${step.outcome}</p>
    </li>`)}</ol>
  </details>`;
}

/** A saved card is run again when it comes this near to the window, so that a long conversation opens at once. */
const NEAR = '1200px';

/** Gives a card its figures whenever it lacks them. @param {Entry} entry @param {Conversation} conversation */
function useFigures(entry, conversation) {
  const article = useRef(/** @type {HTMLElement | null} */ (null));
  const action = useAction();
  const load = () => action.run((signal) => conversation.run(entry, entry.first ?? {}, signal));
  useEffect(() => {
    if (!entry.stale || !article.current) return;
    if (entry.first) return void load();
    const observer = new IntersectionObserver((sightings) => {
      if (!sightings.some((sighting) => sighting.isIntersecting)) return;
      observer.disconnect();
      load();
    }, { root: article.current.closest('.thread'), rootMargin: NEAR });
    observer.observe(article.current);
    return () => observer.disconnect();
  }, [entry.stale]);
  return { ...action, article, load };
}

/** What is known of a card while its query runs. @param {{entry: Entry, figures: ReturnType<typeof useFigures>}} props */
function Awaited({ entry: { answer }, figures }) {
  return html`
    ${answer && !answer.display && html`
      ${answer.findings.map(({ severity, message }) => html`<p class=${`notice saved ${severity}`}>${message}</p>`)}
      ${answer.reading && html`<p class="muted">${answer.reading}</p>`}`}
    <${Problem} failure=${figures.failure} />
    <p class="row awaited">${figures.failure ? html`<button onClick=${figures.load}>Run it again</button>` : html`
      <span class="spinner" /><span class="muted">Running it on the data as it is now…</span>
      ${figures.busy && html`<button class="quiet" onClick=${figures.stop}>Stop</button>`}`}
    </p>`;
}

/** @param {Entry} entry */
function headingOf({ question, answer, edited, draft, first }) {
  // The question no longer says what a changed short query gives.
  if (edited && question && answer?.query && !answer.error) return answer.turn.question.replace(/^./, (first) => first.toUpperCase());
  if (question) return question;
  if (first?.why) return `Why did ${first.why.metric} change?`;
  return answer?.query || draft?.build ? 'Your query' : 'Your SQL';
}

/** @param {Entry} entry */
function badgesOf({ question, answer, own, edited }) {
  const changed = edited && question ? [{ label: 'Changed', tone: 'note' }] : [];
  // The user's own query answers no question of the model's, so it has a status only when something is amiss.
  const isPlain = (own || edited) && answer?.status === 'answered' || answer?.error?.code === 'unfinished';
  const status = answer && !isPlain && STATUSES[answer.status];
  return status ? [...changed, status] : changed;
}

/** @param {{entry: Entry, workspace: Workspace, conversation: Conversation, ask: (question: string) => void}} props */
export function EntryCard({ entry, workspace, conversation, ask }) {
  const { question, stages, answer, stale } = entry;
  const figures = useFigures(entry, conversation);
  const result = answer?.sql && answer.display ? answer : undefined;
  // A query that was stopped before it gave rows can still be changed.
  const stopped = figures.failure && !result && (queryOf(answer) || entry.first?.sql);
  const draft = stopped ? { sql: stopped, run: false } : entry.draft;
  const heading = headingOf(entry);
  const failure = answer?.sql || stale ? undefined : (answer?.error ?? entry.failure);
  // Only an answer to a question has a cost, and not even that if the first release saved it.
  const hasCost = answer?.usage.seconds && !entry.own && !entry.edited && (!failure || answer.steps.length > 0);
  return html`<article class="entry" ref=${figures.article} aria-busy=${String(Boolean(stale && !figures.failure))}>
    <header>
      <h2 class="spacer">${heading}</h2>
      ${badgesOf(entry).map(({ label, tone }) => html`<span class=${`badge status ${tone}`}>${label}</span>`)}
      ${!stages && html`<${Removal} what="this card" onRemove=${() => conversation.discard(conversation.name, entry)} />`}
    </header>
    ${question && heading !== question && html`<p class="understood"><span class="muted">Changed from:</span> ${question}</p>`}
    ${stages && html`<${Stages} stages=${stages} />`}
    ${answer?.understood.map((reading) => html`<p class="understood"><span class="muted">Understood:</span> ${reading}</p>`)}
    ${answer?.text && !stale && html`<p class="words">${answer.text}</p>`}
    ${answer && answer.options.length > 0 && html`<${Options} answer=${answer} busy=${conversation.busy} ask=${ask} />`}
    ${answer?.status === 'doubtful' && html`<p class="muted">Read the findings and the SQL before you rely on this answer.</p>`}
    ${failure && html`
      <${Problem} failure=${failure} />
      ${NO_MODEL.includes(failure.code) && html`<${WithoutModel} onBuild=${conversation.build} question=${question} />`}
      <p class="row">
        <button disabled=${conversation.busy} onClick=${() => ask(question)}>Ask again</button>
        <button onClick=${() => conversation.writeSQL('', question)}>Write the SQL yourself</button>
      </p>`}
    ${stale && html`<${Awaited} entry=${entry} figures=${figures} />`}
    ${(result || draft) && html`<div key="result" class=${stale && result ? 'outdated' : ''} inert=${stale && !figures.failure}>
      <${ResultView} question=${entry.wording ?? question} result=${result} draft=${draft} workspace=${workspace} conversation=${conversation}
        id=${entry.id} edited=${entry.edited} onRun=${(/** @type {Run} */ request, /** @type {AbortSignal} */ signal) => conversation.run(entry, request, signal)} />
    </div>`}
    ${answer?.assumed && html`<${Assumption} choice=${answer.assumed} />`}
    ${hasCost ? html`<${Working} answer=${answer} />` : null}
  </article>`;
}
