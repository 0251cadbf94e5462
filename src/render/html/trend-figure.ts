import type { SliceKey } from '../../results.js';
import { BEST, type Estimate, metricDirection } from '../estimates.js';
import { formatText } from '../format.js';
import { intervalName } from '../grids/estimate-columns.js';
import { leftOut } from '../grids/grid.js';
import { judgedEstimator } from '../grids/worst-slices.js';
import { type Evaluation, isComparison, testedReport } from '../result-kinds.js';
import { linearAxis, paddedRange, timeAxis } from './axis.js';
import { COLORS, type Figure, type Point, type Shape } from './figure.js';
import { coloredModels } from './figures.js';
import { valuesToHold } from './forest.js';

const MIN_DATES = 3;
const MAX_DATES = 400;
const MAX_DOTS = 60;

/** ISO 8601, from a month down to a fraction of a second. */
const DATE = /^(\d{4}-\d\d(?:-\d\d)?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** NaN for anything but a date. A time without a zone is taken as UTC, so that the page is the same everywhere. */
function parseTime(text: string): number {
  const [, day, time = '00:00', zone = 'Z'] = DATE.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}${zone}`) : NaN;
}

interface Dates {
  column: string;
  /** In the order of time. */
  dates: { slice: number; time: number }[];
}

/** The first column that is sliced by itself, and whose values are all dates or null. */
function findDates(slices: readonly { by: SliceKey }[]): Dates | undefined {
  const columns = new Map<string, Dates['dates'] | null>();
  slices.forEach(({ by }, slice) => {
    const [[column, value], other] = Object.entries(by);
    if (other || value === null || columns.get(column) === null) return;
    const time = parseTime(value);
    const dates = columns.get(column) ?? [];
    dates.push({ slice, time });
    columns.set(column, Number.isNaN(time) ? null : dates);
  });
  for (const [column, dates] of columns) {
    if (dates && dates.length >= MIN_DATES) return { column, dates: dates.sort((a, b) => a.time - b.time) };
  }
  return undefined;
}

type Dated = Estimate & { time: number };

/** The stretches of dates that have a finite value. A line breaks at the others, so that it does not hide them. */
function unbrokenRuns(all: Dated[], pick: (estimate: Dated) => number | undefined): Dated[][] {
  const found: Dated[][] = [[]];
  for (const estimate of all) {
    if (Number.isFinite(pick(estimate))) found[found.length - 1].push(estimate);
    else found.push([]);
  }
  return found.filter(({ length }) => length > 0);
}

function lineShapes(all: Dated[], pick: (estimate: Dated) => number, color: string): Shape[] {
  return unbrokenRuns(all, pick).flatMap((run): Shape[] => {
    const points = run.map((each): Point => [each.time, pick(each)]);
    const hasDots = all.length <= MAX_DOTS || points.length === 1;
    return [{ kind: 'line', points, color }, ...(hasDots ? [{ kind: 'dots' as const, points, color }] : [])];
  });
}

function estimateShapes(all: Dated[]): Shape[] {
  const bands = unbrokenRuns(all, ({ interval }) => interval && interval.high - interval.low).map((run): Shape => {
    const edge = (end: 'low' | 'high') => run.map(({ time, interval }): Point => [time, interval?.[end] ?? NaN]);
    return { kind: 'band', color: COLORS[0], points: [...edge('high'), ...edge('low').reverse()] };
  });
  const failed = all.filter(({ mark, value }) => mark === 'FAILED' && Number.isFinite(value));
  return [
    ...bands,
    ...lineShapes(all, ({ value }) => value, COLORS[0]),
    { kind: 'crosses', points: failed.map(({ time, value }) => [time, value]) },
  ];
}

/** Where slices are dates: each metric over time and, for two models, their difference too. */
export function trendFigures(evaluation: Evaluation, metrics: string[]): Figure[] {
  const found = findDates(testedReport(evaluation).slices);
  if (!found) return [];
  const dates = found.dates.slice(-MAX_DATES);
  const [first, last] = [dates[0].time, dates[dates.length - 1].time];
  const column = formatText(found.column);
  const x = { label: column, ...timeAxis(dates.map(({ time }) => time)) };
  const models = coloredModels(evaluation);

  return metrics.flatMap((metric) => {
    const estimateAt = judgedEstimator(evaluation, metric);
    const all = dates.map(({ slice, time }) => ({ ...estimateAt(slice), time }));
    if (!all.some(({ value }) => Number.isFinite(value))) return [];
    const name = formatText(metric);
    const figure = (title: string, label: string, held: number[], shapes: Shape[]): Figure => ({
      title: `${title} by ${column}`,
      x,
      y: { label, ...linearAxis(...paddedRange(held)) },
      shapes,
      legend: [],
    });
    const footnotes = [
      `For ${name}, ${BEST[metricDirection(metric)]}.`,
      ...(all.some(({ interval }) => interval) ? [`Shaded: the ${intervalName(evaluation)}.`] : []),
      ...(all.some(({ mark }) => mark === 'FAILED') ? ['✕ failed a gate.'] : []),
      ...leftOut(dates.length, found.dates.length, 'dates, the latest'),
    ];
    if (!isComparison(evaluation))
      return [{ ...figure(name, name, valuesToHold(all), estimateShapes(all)), footnotes }];
    const ofModels = models.flatMap(({ color }, model) => lineShapes(all, ({ values }) => values[model], color));
    const values = all.flatMap((each) => each.values);
    const zero: Shape = { kind: 'guide', points: [first, last].map((time) => [time, 0]) };
    return [
      { ...figure(name, name, values, ofModels), legend: models },
      {
        ...figure(`Difference in ${name}`, 'difference', [0, ...valuesToHold(all)], [zero, ...estimateShapes(all)]),
        footnotes,
      },
    ];
  });
}
