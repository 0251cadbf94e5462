// Where slices are dates, the page draws each ranked metric over time.
import { BEST, type Estimate, metricDirection } from '../estimates.js';
import { formatText } from '../format.js';
import { intervalName } from '../grids/estimate-columns.js';
import { largest, leftOut } from '../grids/grid.js';
import { judgedEstimator } from '../grids/worst-slices.js';
import { isComparison, type ModelResult, testedReport } from '../result-kinds.js';
import { linearAxis, paddedRange } from './axis.js';
import { COLORS, type Figure, type FigureShape, type Point } from './figure.js';
import { coloredModels } from './figures.js';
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
function metricFigures(evaluation: ModelResult, metric: string, timeline: Timeline): Figure[] {
  const estimateAt = judgedEstimator(evaluation, metric);
  const sizes = timeline.series.map(({ rows }) => rows);
  const lines = largest(sizes, COLORS.length).map((index, rank) => {
    const { name, points } = timeline.series[index];
    return { name, color: COLORS[rank], dated: points.map(({ slice, time }) => ({ ...estimateAt(slice), time })) };
  });
  const all = lines.flatMap(({ dated }) => dated);
  if (!all.some(({ value }) => Number.isFinite(value))) return [];

  const name = formatText(metric);
  const isCompared = isComparison(evaluation);
  const x = { label: formatText(timeline.columns[0]), ...timeAxis(timeline.dates) };
  const by = timeline.columns.map((column) => formatText(column)).join(' and ');
  // The bands of several lines would cover each other.
  const bands = lines.length === 1 ? intervalBands(all) : [];
  const held = bands.length > 0 ? valuesToHold(all) : all.map(({ value }) => value);
  const failed = all.filter(({ mark, value }) => mark === 'FAILED' && Number.isFinite(value));
  const zero: FigureShape = { kind: 'guide', points: timeline.dates.map(({ time }) => [time, 0]) };
  const main: Figure = {
    title: `${isCompared ? 'Difference in ' : ''}${name} by ${by}`,
    x,
    y: { label: isCompared ? 'difference' : name, ...linearAxis(...paddedRange(isCompared ? [0, ...held] : held)) },
    shapes: [
      ...(isCompared ? [zero] : []),
      ...bands,
      ...lines.flatMap(({ dated, color }) => lineShapes(dated, color)),
      { kind: 'crosses', points: failed.map(({ time, value }) => [time, value]) },
    ],
    legend: lines,
    footnotes: [
      `For ${name}, ${BEST[metricDirection(metric)]}.`,
      ...(bands.length > 0 ? [`Shaded: the ${intervalName(evaluation)}.`] : []),
      ...(failed.length > 0 ? ['✕ failed a gate.'] : []),
      ...leftOut(timeline.dates.length, timeline.dateCount, 'dates, the latest'),
      ...leftOut(lines.length, sizes.length, 'lines, the largest'),
    ],
  };
  if (all[0].values.length < 2 || lines.length > 1) return [main];

  const models = coloredModels(evaluation);
  const ofModels: Figure = {
    title: `${name} by ${by}`,
    x,
    y: { label: name, ...linearAxis(...paddedRange(all.flatMap(({ values }) => values))) },
    shapes: models.flatMap(({ color }, model) => lineShapes(all, color, ({ values }) => values[model])),
    legend: models,
  };
  return [ofModels, main];
}

export function trendFigures(evaluation: ModelResult, metrics: string[]): Figure[] {
  const timelines = findTimelines(testedReport(evaluation).slices);
  return metrics.flatMap((metric) => timelines.flatMap((timeline) => metricFigures(evaluation, metric, timeline)));
}
