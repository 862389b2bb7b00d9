/** @import { ChartConfiguration, Scale } from 'chart.js' */
/** @import { Cell, Rows } from '../types.js' */
/** @import { Shape } from './shape.js' */
import '../../third_party/chart.js';
import { html, useEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { useTheme } from '../theme.js';
import { count, Select } from '../widgets.js';
import { approximate, cellText, display } from './cells.js';
import { position } from './shape.js';

const COLOURS = ['#4c7be8', '#e0993b', '#2fa58a', '#d9607a', '#8e6fd8', '#4fb3d9', '#9aa63a', '#8b94a7'];
const LONGEST_LABEL = 26;

/** @typedef {{x: number, y: number, row: Cell[]}} Mark */

/** @param {Cell} cell */
function tickLabel(cell) {
  const text = cellText(cell).replace(/[T ]00:00:00(Z|\+00:00)?$/, '');
  return text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
}

/** @param {Rows} result @param {Shape} shape @param {number} measure @returns {ChartConfiguration} */
function configure({ columns, rows }, { kind, x, series }, measure) {
  const style = getComputedStyle(document.documentElement);
  const [ink, rule] = ['--muted', '--rule'].map((name) => style.getPropertyValue(name));
  const categories = [...new Set(rows.map((row) => cellText(row[x])))];
  const seriesOf = (/** @type {Cell[]} */ row) => (series === undefined ? columns[measure].name : cellText(row[series]));
  /** Bars lie on their side, so that their labels can be read. @param {Cell[]} row @returns {Mark} */
  const mark = (row) => (kind === 'bar'
    ? { x: approximate(row[measure]), y: categories.indexOf(cellText(row[x])), row }
    : { x: position(row[x]), y: approximate(row[measure]), row });
  const datasets = [...new Set(rows.map(seriesOf))].map((label, i) => ({
    label, borderColor: COLOURS[i], backgroundColor: COLOURS[i], borderWidth: kind === 'line' ? 2 : 0,
    borderRadius: 3, maxBarThickness: 22, pointRadius: kind === 'line' && rows.length > 60 ? 0 : 3,
    data: rows.filter((row) => seriesOf(row) === label).map(mark).sort((a, b) => (kind === 'line' ? a.x - b.x : 0)),
  }));
  const axis = { ticks: { color: ink }, grid: { color: rule }, border: { display: false } };
  const plain = { ...axis, grid: { display: false } };
  const times = new Map(rows.map((row) => [position(row[x]), tickLabel(row[x])]));
  const titled = (/** @type {number} */ at) => ({ ...axis, title: { display: true, text: columns[at].name, color: ink } });
  const scales = {
    bar: { x: { ...axis, beginAtZero: true }, y: { ...plain, labels: categories.map(tickLabel), ticks: { color: ink, autoSkip: false } } },
    scatter: { x: titled(x), y: titled(measure) },
    line: {
      y: { ...axis, beginAtZero: true },
      // The axis is in proportion to time, so a missing month shows as a gap between marks.
      x: {
        ...plain, type: /** @type {const} */ ('linear'), bounds: /** @type {const} */ ('data'),
        afterBuildTicks: (/** @type {Scale} */ scale) => (scale.ticks = [...times.keys()].sort((a, b) => a - b).map((value) => ({ value }))),
        ticks: { color: ink, maxRotation: 0, autoSkipPadding: 24, callback: (/** @type {number | string} */ value) => times.get(Number(value)) },
      },
    },
  }[kind];
  /** @param {{raw: unknown}} item */
  const exactly = (item) => /** @type {Mark} */ (item.raw).row.map((cell, at) => `${columns[at].name}: ${display(cell, columns[at])}`);
  return {
    type: kind,
    data: { datasets },
    options: {
      indexAxis: kind === 'bar' ? 'y' : 'x', animation: false, maintainAspectRatio: false, parsing: false, scales,
      interaction: { mode: 'nearest', intersect: kind === 'bar' },
      plugins: {
        legend: { display: series !== undefined, position: 'bottom', labels: { color: ink, boxWidth: 10, boxHeight: 10 } },
        tooltip: { displayColors: false, callbacks: { title: () => '', label: exactly } },
      },
    },
  };
}

/** @param {{rows: Rows, shape: Shape}} props */
export function ResultChart({ rows: result, shape }) {
  const { columns, rows, truncated } = result;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [measure, setMeasure] = useState(shape.measures[shape.measures.length - 1]);
  const names = shape.measures.map((at) => columns[at].name);
  const theme = useTheme();
  useEffect(() => {
    const chart = canvas.current && new Chart(canvas.current, configure(result, shape, measure));
    return () => chart?.destroy();
  }, [result, measure, theme]);
  const height = shape.kind === 'bar' ? Math.min(520, Math.max(120, 50 + rows.length * (rows.length > 12 ? 17 : 28))) : 290;
  const against = ` by ${columns[shape.x].name}${truncated ? `, first ${count(rows.length, 'row')} only` : ''}`;
  return html`<figure class="chart">
    <figcaption class="muted">
      ${names.length === 1 ? names[0] : html`<${Select} label="What to draw" options=${names} value=${columns[measure].name}
        onChange=${(/** @type {string} */ name) => setMeasure(shape.measures[names.indexOf(name)])} />`}${against}
    </figcaption>
    <div style=${{ height: `${height}px` }}><canvas ref=${canvas} role="img" aria-label=${`A ${shape.kind} chart of ${columns[measure].name}${against}`} /></div>
  </figure>`;
}
