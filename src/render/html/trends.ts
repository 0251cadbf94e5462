// Where slices are dates, the page draws each ranked metric over time.
import { describeDirection, type Estimate, estimator, nameInterval } from '../estimates.js';
import { keepLargest } from '../fit.js';
import { formatText } from '../format.js';
import { rankedMetrics } from '../grids/worst-slices.js';
import type { Scorecard } from '../scorecard.js';
import { linearAxis, paddedRange } from './axis.js';
import { COLORS, colorModels, type Figure, type FigureShape, type Point } from './figure.js';
import { valuesToHold } from './forest.js';
import { findTimelines, type Timeline, timeAxis } from './timelines.js';

/** Beyond this many points in a line, dots would hide it. */
const MAX_DOTS = 60;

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
