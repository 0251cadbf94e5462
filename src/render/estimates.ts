// What a result says of one metric, on all rows or on a slice, and whether that is good news.
import { parseMetricName } from '../metrics/names.js';
import type { Findings, Interval } from '../results.js';
import { type Digits, digitsToFit, formatCount } from './format.js';
import { isComparison, type ModelResult } from './result-kinds.js';

export type Direction = ReturnType<typeof parseMetricName>['metric']['direction'];
export type Mark =
  'better' | 'worse' | 'unclear' | 'same' | 'looks better' | 'looks worse' | 'passed' | 'FAILED' | 'unjudged';

/** Each mark has a shape of its own, for readers who cannot tell the colours apart. */
export const SYMBOLS: Record<Mark, string> = {
  better: '▲',
  worse: '▼',
  unclear: '○',
  same: '=',
  'looks better': '△',
  'looks worse': '▽',
  passed: '✓',
  FAILED: '✕',
  unjudged: '?',
};

export interface Estimate {
  /** A report's value, or a comparison's difference. */
  value: number;
  interval?: Interval;
  bounds?: [number, number];
  /** The value of each model. There are none for a distance between the two, such as `populationStability`. */
  values: number[];
  /** The larger, the worse: for ordering the slices of one metric. */
  harm: number;
  /** Absent without an interval, and where a metric has no direction. */
  mark?: Mark;
  /** Which way a difference without an interval points. It may be noise. */
  look?: Mark;
}

export const metricDirection = (metric: string): Direction => parseMetricName(metric).metric.direction;

export const BEST: Record<Direction, string> = {
  higher: 'higher is better',
  lower: 'lower is better',
  one: 'nearer to 1 is better',
  none: 'neither direction is better',
};

function measureHarm(value: number, direction: Direction): number {
  if (direction === 'one') return Math.abs(value - 1);
  return direction === 'lower' ? value : -value;
}

/** 1 where all the values are above the point, -1 where all are below it, and otherwise 0. */
function whichSide(point: number, values: number[]): number {
  return Number(values.every((value) => value > point)) - Number(values.every((value) => value < point));
}

/**
 * 1 if a rise is good, -1 if a fall is, and 0 if that is in doubt. For a metric that is best at 1, a rise is good
 * exactly when the mean of the two models is below 1. Their own intervals must leave no doubt about that.
 */
function goodSign(direction: Direction, metric: string, models: Findings[]): number {
  if (direction !== 'one') return direction === 'higher' ? 1 : -1;
  const meanAt = (end: 'low' | 'high') =>
    models.reduce((sum, { intervals, metrics }) => sum + (intervals?.[metric]?.[end] ?? metrics[metric]) / 2, 0);
  return -whichSide(1, [meanAt('low'), meanAt('high')]);
}

function chooseMark({ low, high }: Pick<Interval, 'low' | 'high'>, [least, most]: number[], good: number): Mark {
  const ends = [low + least, high + most];
  if (ends.every((end) => end === 0)) return 'same';
  const gain = whichSide(0, ends) * good;
  if (gain === 0) return 'unclear';
  return gain > 0 ? 'better' : 'worse';
}

const LOOKS: Partial<Record<Mark, Mark>> = { better: 'looks better', worse: 'looks worse' };

/** The metrics of a report, or of a comparison's differences. */
export const listMetrics = (evaluation: ModelResult): string[] =>
  Object.keys(isComparison(evaluation) ? evaluation.differences : evaluation.metrics);

/** Whether the metric is of two models together, and so is no difference of their values. */
export const isDistance = (evaluation: ModelResult, metric: string): boolean =>
  isComparison(evaluation) && metric in evaluation.differences && !(metric in evaluation.candidate.metrics);

/** Gives the metric's estimate on the slice at a position or, without one, on all rows. */
export function estimator(evaluation: ModelResult, metric: string): (slice?: number) => Estimate {
  const direction = metricDirection(metric);
  const at = <Whole extends { slices: unknown[] }>(whole: Whole, slice?: number): Whole | Whole['slices'][number] =>
    slice === undefined ? whole : whole.slices[slice];
  if (!isComparison(evaluation)) {
    return (slice) => {
      const { metrics, intervals, bounds } = at(evaluation, slice);
      const value = metrics[metric] ?? NaN;
      const harm = measureHarm(value, direction);
      return { value, interval: intervals?.[metric], bounds: bounds?.[metric], values: [value], harm };
    };
  }
  return (slice) => {
    const change = at(evaluation, slice);
    const models = [at(evaluation.baseline, slice), at(evaluation.candidate, slice)];
    const value = change.differences[metric] ?? NaN;
    if (isDistance(evaluation, metric)) return { value, values: [], harm: value };
    const values = models.map(({ metrics }) => metrics[metric] ?? NaN);
    const [interval, bounds] = [change.intervals?.[metric], change.bounds?.[metric]];
    // A sketch's interval surrounds an approximate value. The exact value may be this far below or above it.
    const slack = (bounds ?? [value, value]).map((bound) => bound - value);
    const harm = measureHarm(values[1], direction) - measureHarm(values[0], direction);
    const estimate: Estimate = { value, interval, bounds, values, harm };
    if (direction === 'none' || Number.isNaN(value)) return estimate;
    // Models that agree in every fold still have an interval, for the cases that were not seen.
    const agree = value === 0 && interval?.standardError === 0;
    const mark = chooseMark(
      interval && !agree ? interval : { low: value, high: value },
      slack,
      goodSign(direction, metric, models),
    );
    if (interval) estimate.mark = mark;
    else if (!evaluation.intervals) estimate.look = LOOKS[mark] ?? mark;
    return estimate;
  };
}

/** The digits for an estimate and its models' values. A count, such as of the positives, stays whole. */
export function chooseDigits(metric: string, { interval }: Pick<Estimate, 'interval'>, fallback: Digits): Digits {
  const digits = digitsToFit(interval, fallback);
  return metricDirection(metric) === 'none' ? (value) => formatCount(value, digits) : digits;
}
