/** @import { Answer, Entry, Progress, Result, Workspace } from '../types.js' */
/** @import { Conversation, Run } from './conversation.js' */
import { html, useEffect, useState } from '../../third_party/htm-preact.js';
import { ResultView } from '../result/view.js';
import { Highlighted } from '../result/editor.js';
import { count, Problem } from '../widgets.js';
import { Assumption, Options } from './options.js';
import { WithoutModel } from './without-model.js';

/** @type {Record<string, {label: string, tone: string}>} */
const STATUSES = {
  answered: { label: 'Answered', tone: 'good' },
  doubtful: { label: 'Doubtful', tone: 'warning' },
  clarify: { label: 'Needs a choice', tone: 'note' },
  declined: { label: 'Declined', tone: 'note' },
  failed: { label: 'Failed', tone: 'error' },
  edited: { label: 'Your SQL', tone: 'note' },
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

/** @param {{entry: Entry, workspace: Workspace, conversation: Conversation, ask: (question: string) => void}} props */
export function EntryCard({ entry, workspace, conversation, ask }) {
  const { question, stages, answer, edited, draft, failure } = entry;
  // The model's words are about its own rows, so they go once other SQL has run.
  const said = edited && (edited.sql !== answer?.sql || edited.error || failure) ? undefined : answer;
  const status = STATUSES[said?.status ?? (edited && answer ? 'edited' : '')];
  const result = edited ?? (answer?.sql ? answer : undefined);
  return html`<article class="entry">
    <header>
      <h2>${question || 'Your SQL'}</h2>
      ${status && html`<span class=${`badge status ${status.tone}`}>${status.label}</span>`}
    </header>
    ${stages && html`<${Stages} stages=${stages} />`}
    ${said?.understood.map((reading) => html`<p class="understood"><span class="muted">Understood:</span> ${reading}</p>`)}
    ${said?.text && html`<p class="words">${said.text}</p>`}
    ${said && said.options.length > 0 && html`<${Options} answer=${said} busy=${conversation.busy} ask=${ask} />`}
    ${said?.status === 'doubtful' && html`<p class="muted">Read the findings and the SQL before you rely on this answer.</p>`}
    ${failure && !result && html`
      <${Problem} failure=${failure} />
      ${NO_MODEL.includes(failure.code) && html`<${WithoutModel} question=${question} />`}
      <p class="row">
        <button disabled=${conversation.busy} onClick=${() => ask(question)}>Ask again</button>
        <button onClick=${() => conversation.writeSQL('', question)}>Write the SQL yourself</button>
      </p>`}
    ${(result || draft) && html`<${ResultView} question=${question && (entry.turn?.question ?? question)} result=${result} draft=${draft} workspace=${workspace}
      conversation=${conversation} onRun=${(/** @type {Run} */ request, /** @type {AbortSignal} */ signal) => conversation.run(entry, request, signal)}
      onResult=${(/** @type {Result} */ next) => conversation.edit(entry.id, next)} />`}
    ${said?.assumed && html`<${Assumption} choice=${said.assumed} />`}
    ${said && (!failure || said.steps.length > 0) && html`<${Working} answer=${said} />`}
  </article>`;
}
