/** @import { ChartConfiguration } from 'chart.js' */
/** @import { Drawing, Mark, Series } from '../types.js' */
/** @import { Explore } from '../controls/types.js' */
import '../../third_party/chart.js';
import { html, useLayoutEffect, useRef, useState } from '../../third_party/htm-preact.js';
import { useTheme } from '../theme.js';
import { Select } from '../widgets.js';
import { approximate } from './cells.js';

const LONGEST_LABEL = 26;
const TICKS = new Intl.NumberFormat('en', { maximumFractionDigits: 8 });

/** @param {string} text */
const snip = (text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);

/** @param {Drawing} chart */
const liesDown = ({ kind }) => kind === 'bars' || kind === 'waterfall';

/** A gap is NaN, which is not drawn. @param {Mark | null} mark */
const valueOf = (mark) => approximate(mark?.value ?? null);

/** A waterfall's bar, from its base. @param {Mark | null} mark @returns {[number, number] | null} */
const spanOf = (mark) => mark && [approximate(mark.base ?? 0), approximate(mark.base ?? 0) + valueOf(mark)];

/** @param {Drawing} chart */
function datasetsOf({ kind, labels, series }) {
  if (kind === 'scatter') {
    const [x, y] = series;
    return [{ backgroundColor: x.colour, data: x.marks.map((mark, i) => ({ x: valueOf(mark), y: valueOf(y.marks[i]) })) }];
  }
  return series.map(({ name, colour, marks }) => ({
    label: name, borderColor: colour, backgroundColor: colour, borderWidth: kind === 'line' ? 2 : 0, maxBarThickness: 32,
    // A figure between two gaps has no line, so it needs a dot however many there are.
    pointRadius: labels.length <= 36 ? 3 : Number(marks.includes(null)),
    data: marks.map((mark) => (kind === 'waterfall' ? spanOf(mark) : valueOf(mark))),
  }));
}

/** Draws what the server chose. @param {Drawing} chart @returns {ChartConfiguration} */
function configure(chart) {
  const { kind, labels, series, stacked = false } = chart;
  const style = getComputedStyle(document.documentElement);
  const [ink, rule] = ['--muted', '--rule'].map((name) => style.getPropertyValue(name));
  /** @param {Series} of */
  const figures = ({ name, format }) => ({
    beginAtZero: true, stacked: stacked && kind !== 'waterfall', grid: { color: rule }, border: { display: false },
    title: { display: kind === 'scatter', text: name, color: ink },
    ticks: {
      color: ink, precision: format.decimals ? undefined : 0,
      callback: (/** @type {number | string} */ value) => TICKS.format(Number(value)) + (format.percent ? '%' : ''),
    },
  });
  const places = {
    stacked, labels: labels.map(snip), grid: { display: false }, ticks: { color: ink, maxRotation: 0, autoSkip: !liesDown(chart), autoSkipPadding: 24 },
  };
  let scales = /** @type {object} */ ({ x: places, y: figures(series[0]) });
  if (liesDown(chart)) scales = { x: figures(series[0]), y: places };
  if (kind === 'scatter') scales = { x: figures(series[0]), y: figures(series[1]) };
  /** @param {{datasetIndex: number, dataIndex: number}} item */
  const label = ({ datasetIndex, dataIndex }) =>
    (kind === 'scatter' ? series : [series[datasetIndex]]).map(({ name, marks }) => `${name}: ${marks[dataIndex]?.text}`);
  return {
    type: kind === 'line' || kind === 'scatter' ? kind : 'bar',
    data: { labels: places.labels, datasets: datasetsOf(chart) },
    options: {
      indexAxis: liesDown(chart) ? 'y' : 'x', animation: false, maintainAspectRatio: false, scales,
      interaction: { mode: 'nearest', intersect: kind !== 'line' && kind !== 'scatter' },
      plugins: {
        legend: {
          display: series.length > 1 && kind !== 'scatter' && kind !== 'waterfall', position: 'bottom', labels: { color: ink, boxWidth: 10, boxHeight: 10 },
        },
        tooltip: { displayColors: false, callbacks: { title: ([item]) => labels[item.dataIndex], label } },
      },
    },
  };
}

/** The first chart takes several times as long as the next. This gets it over with, unseen, while a person has yet to choose. */
export function rehearseChart() {
  const mark = { value: 1, text: '1', row: 0, column: 0 };
  const series = [{ name: '', colour: '#000', format: { role: '' }, marks: [mark, mark] }];
  const { type, data, options } = configure({ kind: 'line', title: '', labels: ['a', 'b'], series });
  new Chart(document.createElement('canvas'), { type, data, options: { ...options, responsive: false } }).destroy();
}

/** A headline's figures, large. @param {{chart: Drawing, explore?: Explore}} props */
export function Figures({ chart, explore }) {
  /** @param {Mark | null} mark */
  const figure = (mark) => (!mark || !explore?.has(mark) ? mark?.text : html`<button class="figure" aria-haspopup="dialog"
    onClick=${(/** @type {{currentTarget: HTMLElement}} */ { currentTarget }) => explore.open(mark, currentTarget.getBoundingClientRect())}>${mark.text}</button>`);
  return html`<dl class="figures">${chart.series.map(({ name, marks }) => html`<div><dt>${name}</dt><dd>${figure(marks[0])}</dd></div>`)}</dl>`;
}

/** Each mark is a cell of the table too, which is how the keyboard reaches it. @param {{charts: Drawing[], explore?: Explore}} props */
export function ResultChart({ charts, explore }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [title, setTitle] = useState(charts[0].title);
  const chart = charts.find((other) => other.title === title) ?? charts[0];
  const theme = useTheme();
  const drawn = useRef(/** @type {InstanceType<typeof Chart> | null} */ (null));
  // A chart is slow to make, so one is kept for as long as its kind is.
  useLayoutEffect(() => () => {
    drawn.current?.destroy();
    drawn.current = null;
  }, [chart.kind]);
  useLayoutEffect(() => {
    const configuration = configure(chart);
    const { data, options } = configuration;
    if (drawn.current) Object.assign(drawn.current, { data, options }).update();
    else drawn.current = canvas.current && new Chart(canvas.current, configuration);
  }, [chart, theme]);
  /** @param {MouseEvent} event */
  function markAt(event) {
    const [nearest] = drawn.current?.getElementsAtEventForMode(event, 'nearest', drawn.current.options.interaction ?? {}, true) ?? [];
    const mark = nearest && chart.series[chart.kind === 'scatter' ? 1 : nearest.datasetIndex].marks[nearest.index];
    const isInside = drawn.current?.isPointInArea({ x: event.offsetX, y: event.offsetY });
    return mark && isInside && explore?.has(mark) ? mark : undefined;
  }
  /** @param {MouseEvent} event */
  function onClick(event) {
    const mark = markAt(event);
    if (mark) explore?.open(mark, new DOMRect(event.clientX, event.clientY));
  }
  const onMouseMove = (/** @type {MouseEvent} */ event) => canvas.current?.classList.toggle('over-mark', markAt(event) !== undefined);
  const bars = chart.labels.length * (chart.stacked ? 1 : chart.series.length);
  const height = liesDown(chart) ? Math.min(600, Math.max(120, 70 + bars * (bars > 12 ? 17 : 28))) : 290;
  return html`<figure class="chart">
    <figcaption class="muted">
      ${charts.length === 1 ? chart.title : html`<${Select} label="What to draw" options=${charts.map((other) => other.title)} value=${chart.title} onChange=${setTitle} />`}
      ${chart.note && html` <small>${chart.note}</small>`}
    </figcaption>
    <div style=${{ height: `${height}px` }}>
      <canvas ref=${canvas} role="img" data-kind=${chart.kind} aria-label=${`A chart of ${chart.title}`} onClick=${onClick} onMouseMove=${onMouseMove} />
    </div>
  </figure>`;
}
