/** @import { Standing, Standings } from '../report/types.js' */
import { html } from '../../third_party/htm-preact.js';
import { PinButton, pinnableWhy } from '../report/pin.js';
import { approximate } from '../result/cells.js';
import { capital, count, Sentences } from '../widgets.js';

const WIDTH = 100;
const HEIGHT = 24;

/** A trend from its lowest value to its highest. An unknown value is a gap. @param {{trend: Standing['trend']}} props */
function Sparkline({ trend }) {
  const values = trend.map((point) => approximate(point.value));
  const known = values.filter(Number.isFinite);
  if (known.length < 2) return null;
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const place = (/** @type {number} */ i) => `${(i * WIDTH) / (values.length - 1)} ${HEIGHT * (high === low ? 0.5 : (high - values[i]) / (high - low))}`;
  const path = values.map((value, i) => (Number.isFinite(value) ? (Number.isFinite(values[i - 1]) ? 'L' : 'M') + place(i) : '')).join('');
  return html`<svg class="sparkline" viewBox=${`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true"><path d=${path} /></svg>`;
}

/** A rise is not coloured as good, since that of refunds or costs is not. @param {{standing: Standing, onOpen: () => void}} props */
export function Tile({ standing: { metric, reading, change, shown, trend }, onOpen }) {
  const arrow = ['▼', '', '▲'][Math.sign(approximate(change)) + 1];
  return html`<button class="card tile" title=${reading} onClick=${onOpen}>
    <span class="name">${capital(metric.replace(/^the /, ''))}</span>
    <strong class="value">${shown.value || 'No data'}</strong>
    <span class="change">${arrow && html`<small aria-hidden="true">${arrow} </small>`}${shown.change}</span>
    <span class="muted">${shown.on_year}</span>
    <${Sparkline} trend=${trend} />
  </button>`;
}

/** Why the first metric changed, and what is wrong with the data. @param {{standings: Standings}} props */
export function Diagnosis({ standings: { why, problems, file_notes: notes } }) {
  if (!why) return null;
  const said = [why.text, ...problems.map((problem) => problem.message)].join('\n');
  const unsaid = why.findings.filter((finding) => finding.severity !== 'note' || !said.includes(finding.message));
  const text = why.text.split('\n').filter((line) => !unsaid.some((finding) => finding.message === line)).join('\n');
  return html`
    <section class="card cause">
      <header class="row">
        <h2 class="spacer">What moved ${why.metric}</h2>
        <${PinButton} ...${pinnableWhy(why)} />
      </header>
      <${Sentences} text=${text} />
      ${unsaid.map(({ severity, message }) => html`<p class=${severity === 'note' ? 'muted' : `notice ${severity}`}>${message}</p>`)}
    </section>
    <section class="card problems">
      <h2>The data itself</h2>
      ${problems.length === 0 && html`<p>No unmatched rows, missing days or duplicates were found in the tables behind these figures.</p>`}
      ${problems.map((problem) => html`<p class="notice warning">${problem.message}</p>`)}
      ${notes.length > 0 && html`<details>
        <summary class="muted">${count(notes.length, 'note')} on how your files were read</summary>
        <${Sentences} text=${notes.map(({ subject, message }) => `- ${subject}: ${message}`).join('\n')} />
      </details>`}
    </section>`;
}
