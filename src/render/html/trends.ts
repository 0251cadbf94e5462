// Where slices are dates, the page draws each ranked metric over time.
import type { SliceReport } from '../../results.js';
import { describeDirection, type Estimate, estimator, nameInterval } from '../estimates.js';
import { keepLargest, leftOut } from '../fit.js';
import { formatSlice, formatText, type Optional } from '../format.js';
import { rankedMetrics } from '../grids/slices.js';
import type { Scorecard } from '../scorecard.js';
import { type ChartAxis, linearAxis, paddedRange } from './axis.js';
import { COLORS, colorModels, type Figure, type FigureShape, type Point } from './figure.js';
import { valuesToHold } from './forest.js';

const MIN_DATES = 3;
const MAX_DATES = 400;
/** The characters of labels that fit along a chart on a phone. */
const AXIS_CHARACTERS = 32;

/** ISO 8601, from a month down to a fraction of a second. */
const DATE = /^(\d{4}-\d\d(?:-\d\d)?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;
/** Beyond this many points in a line, dots would hide it. */
const MAX_DOTS = 60;

interface Timeline {
  /** The column of dates, and then any that it is crossed with. */
  columns: string[];
  /** The latest dates, in the order of time. */
  dates: { text: string; time: number }[];
  /** A footnote on the earlier ones. */
  moreDates: Optional;
  /** One for each combination of the other columns' values. */
  series: { name: string; rows: number; points: { slice: number; time: number }[] }[];
}

/** NaN for anything but a date. A time without a zone is taken as UTC, so that the page is the same everywhere. */
function parseTime(text: string): number {
  const [, day, time = '00:00', zone = 'Z'] = DATE.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}${zone}`) : NaN;
}

/** The timeline of one cross, whose slices are at these positions, if each value of the column is a date or null. */
function buildTimeline(slices: SliceReport[], cross: number[], column: string): Timeline | undefined {
  const texts = new Set(cross.flatMap((slice) => slices[slice].by[column] ?? []));
  const all = Array.from(texts, (text) => ({ text, time: parseTime(text) }));
  if (all.length < MIN_DATES || all.some(({ time }) => Number.isNaN(time))) return undefined;
  const dates = all.sort((a, b) => a.time - b.time).slice(-MAX_DATES);
  const times = new Map<string | null, number>(dates.map(({ text, time }) => [text, time]));

  const series = new Map<string, Timeline['series'][number]>();
  for (const slice of cross) {
    const { [column]: date, ...others } = slices[slice].by;
    const time = times.get(date);
    if (time === undefined) continue;
    const id = JSON.stringify(others);
    const own = series.get(id) ?? { name: formatSlice(others), rows: 0, points: [] };
    own.rows += slices[slice].rows;
    own.points.push({ slice, time });
    series.set(id, own);
  }
  for (const { points } of series.values()) points.sort((a, b) => a.time - b.time);
  const columns = [...new Set([column, ...Object.keys(slices[cross[0]].by)])];
  const moreDates = leftOut(dates.length, all.length, 'dates, the latest');
  return { columns, dates, moreDates, series: [...series.values()] };
}

/** The first column of dates that is sliced alone, and the first that is crossed with other columns. */
function findTimelines(slices: SliceReport[]): Timeline[] {
  const crosses = new Map<string, number[]>();
  for (const [slice, { by }] of slices.entries()) {
    const id = JSON.stringify(Object.keys(by));
    if (!crosses.get(id)?.push(slice)) crosses.set(id, [slice]);
  }
  const all = [...crosses.values()].flatMap((cross) =>
    Object.keys(slices[cross[0]].by).flatMap((column) => buildTimeline(slices, cross, column) ?? []),
  );
  return [true, false].flatMap((isAlone) => all.find(({ columns }) => (columns.length === 1) === isAlone) ?? []);
}

/** Its ticks are some of the dates themselves, so they suit hours, weeks and months in any zone. */
function timeAxis({ dates, columns }: Timeline): ChartAxis {
  const { place } = linearAxis(paddedRange(dates.map(({ time }) => time)));
  const ticks: ChartAxis['ticks'] = [];
  for (const { text, time } of dates) {
    // A time of day leaves no room for the year.
    const label = text.length > 10 ? `${text.slice(5, 10)} ${text.slice(11, 16)}` : text;
    const last = ticks.at(-1);
    if (!last || place(time) - place(last.value) >= label.length / AXIS_CHARACTERS)
      ticks.push({ value: time, text: label });
  }
  return { label: formatText(columns[0]), place, ticks };
}

type Dated = Estimate & { time: number };

/** The runs of dates that have a finite value. A line breaks at the others, so that the gap shows. */
function unbrokenRuns(all: Dated[], pick: (estimate: Dated) => number | undefined): Dated[][] {
  const runs: Dated[][] = [[]];
  for (const estimate of all) {
    if (Number.isFinite(pick(estimate))) runs[runs.length - 1].push(estimate);
    else runs.push([]);
  }
  return runs.filter(({ length }) => length > 0);
}

function lineShapes(all: Dated[], color: string, pick = ({ value }: Dated) => value): FigureShape[] {
  return unbrokenRuns(all, pick).flatMap((run): FigureShape[] => {
    const points = run.map((each): Point => [each.time, pick(each)]);
    const hasDots = all.length <= MAX_DOTS || points.length === 1;
    return [{ kind: 'line', points, color }, ...(hasDots ? [{ kind: 'dots' as const, points, color }] : [])];
  });
}

function intervalBands(all: Dated[]): FigureShape[] {
  return unbrokenRuns(all, ({ interval }) => interval && interval.high - interval.low).map((run) => {
    const edge = (end: 'low' | 'high') => run.map(({ time, interval }): Point => [time, interval?.[end] ?? NaN]);
    return { kind: 'band', color: COLORS[0], points: [...edge('high'), ...edge('low').reverse()] };
  });
}

/** One model's value or two models' difference, with a line for each series. Two models on one series also get a line each. */
function metricFigures(card: Scorecard, metric: string, timeline: Timeline): Figure[] {
  const estimateAt = estimator(card, metric);
  const [shown, moreLines] = keepLargest(COLORS.length, timeline.series, ({ rows }) => rows, 'lines');
  const lines = shown.map(({ name, points }, rank) => {
    return { name, color: COLORS[rank], dated: points.map(({ slice, time }) => ({ ...estimateAt(slice), time })) };
  });
  const all = lines.flatMap(({ dated }) => dated);
  if (!all.some(({ value }) => Number.isFinite(value))) return [];

  const name = formatText(metric);
  const title = `${name} by ${timeline.columns.map((column) => formatText(column)).join(' and ')}`;
  const x = timeAxis(timeline);
  // The bands of several lines would cover each other.
  const bands = lines.length === 1 ? intervalBands(all) : [];
  const held = bands.length > 0 ? valuesToHold(all) : all.map(({ value }) => value);
  const failed = all.filter(({ mark, value }) => mark === 'FAILED' && Number.isFinite(value));
  const shapes: FigureShape[] = [
    ...bands,
    ...lines.flatMap(({ dated, color }) => lineShapes(dated, color)),
    { kind: 'crosses', points: failed.map(({ time, value }) => [time, value]) },
  ];
  const shaded = bands.length > 0 && `Shaded: the ${nameInterval(card)}.`;
  const crossed = failed.length > 0 && '✕ failed a gate.';
  const footnotes = [describeDirection(metric), shaded, crossed, timeline.moreDates, moreLines];
  const figure: Figure = { title, x, y: linearAxis(paddedRange(held), name), shapes, legend: lines, footnotes };
  if (!card.comparison) return [figure];

  shapes.unshift({ kind: 'guide', points: timeline.dates.map(({ time }) => [time, 0]) });
  const change = { ...figure, title: `Difference in ${title}`, y: linearAxis(paddedRange([0, ...held]), 'difference') };
  if (all[0].values.length < 2 || lines.length > 1) return [change];
  const legend = colorModels(card);
  const y = linearAxis(paddedRange(all.flatMap(({ values }) => values)), name);
  const ofModels = legend.flatMap(({ color }, model) => lineShapes(all, color, ({ values }) => values[model]));
  return [{ title, x, y, shapes: ofModels, legend }, change];
}

export function trendFigures(card: Scorecard): Figure[] {
  const timelines = findTimelines(card.tested.slices);
  return rankedMetrics(card).flatMap((metric) =>
    timelines.flatMap((timeline) => metricFigures(card, metric, timeline)),
  );
}
