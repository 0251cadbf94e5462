// What a scorecard says of one metric, on all rows or on a slice, and whether that is good news.
import { parseMetricName } from '../metrics/names.js';
import type { Comparison, Findings, SliceKey } from '../results.js';
import { type Digits, digitsToFit, type Ends, formatCount, formatShare, formatText } from './format.js';
import { isDistance, type Scorecard } from './scorecard.js';

/** Each mark has a shape of its own, for readers who cannot tell the colours apart. */
export const SYMBOLS = {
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
export type Mark = keyof typeof SYMBOLS;

export interface Estimate {
  metric: string;
  /** A report's value, or a comparison's difference. */
  value: number;
  interval?: Ends;
  bounds?: [number, number];
  /** The value of each model. A distance between two models has none. */
  values: number[];
  /** Absent without an interval, and where a metric has no direction. */
  mark?: Mark;
  /** Which way a difference without an interval points. It may be noise. */
  look?: Mark;
}

export const findDirection = (metric: string) => parseMetricName(metric).metric.direction;
type Direction = ReturnType<typeof findDirection>;

/** `harm` is larger for a worse value. */
const DIRECTIONS: Record<Direction, { advice: string; harm: (value: number) => number }> = {
  higher: { advice: 'higher is better', harm: (value) => -value },
  lower: { advice: 'lower is better', harm: (value) => value },
  one: { advice: 'nearer to 1 is better', harm: (value) => Math.abs(value - 1) },
  none: { advice: 'neither direction is better', harm: (value) => -value },
};

export const describeDirection = (metric: string) =>
  `For ${formatText(metric)}, ${DIRECTIONS[findDirection(metric)].advice}.`;

export function nameInterval({ tested: { intervalMethod } }: Scorecard): string {
  return intervalMethod ? `${formatShare(intervalMethod.level)} interval` : 'interval';
}

/** The larger, the worse: for ordering the estimates of one metric. */
export function measureHarm({ value, values }: Estimate, direction: Direction): number {
  const { harm } = DIRECTIONS[direction];
  if (values.length === 0) return value;
  return values.length === 1 ? harm(value) : harm(values[1]) - harm(values[0]);
}

/** 1 where both values are above the point, -1 where both are below it, and otherwise 0. */
function whichSide(point: number, low: number, high: number): number {
  return Number(low > point && high > point) - Number(low < point && high < point);
}

/**
 * 1 if a rise is good, -1 if a fall is, and 0 if that is in doubt. For a metric that is best at 1, a rise is good
 * exactly when the mean of the two models is below 1. Their own intervals must leave no doubt about that.
 */
function goodSign(direction: Direction, metric: string, models: Findings[]): number {
  if (direction !== 'one') return direction === 'higher' ? 1 : -1;
  const meanAt = (end: 'low' | 'high') =>
    models.reduce((sum, { intervals, metrics }) => sum + (intervals?.[metric]?.[end] ?? metrics[metric]) / 2, 0);
  return -whichSide(1, meanAt('low'), meanAt('high'));
}

/** The findings of the slice at a position or, without one, of all rows. */
export function findingsAt<Whole extends { slices: unknown[] }>(
  whole: Whole,
  slice?: number,
): Whole | Whole['slices'][number] {
  return slice === undefined ? whole : whole.slices[slice];
}

function estimateChange(comparison: Comparison, metric: string, direction: Direction, slice?: number): Estimate {
  const change = findingsAt(comparison, slice);
  const value = change.differences[metric] ?? NaN;
  if (isDistance(comparison, metric)) return { metric, value, values: [] };
  const models = [findingsAt(comparison.baseline, slice), findingsAt(comparison.candidate, slice)];
  const [interval, bounds] = [change.intervals?.[metric], change.bounds?.[metric]];
  const values = models.map(({ metrics }) => metrics[metric] ?? NaN);
  const estimate: Estimate = { metric, value, interval, bounds, values };
  if (direction === 'none' || Number.isNaN(value)) return estimate;

  // Models that agree in every fold still have an interval, for the cases that were not seen. Their mark ignores it.
  const span = value === 0 && interval?.standardError === 0 ? undefined : interval;
  // A sketch's interval surrounds an approximate value, so it grows by the distance to each bound.
  const low = (span?.low ?? value) + ((bounds?.[0] ?? value) - value);
  const high = (span?.high ?? value) + ((bounds?.[1] ?? value) - value);
  const gain = whichSide(0, low, high) * goodSign(direction, metric, models);
  const clear = gain > 0 ? 'better' : 'worse';
  const unclear = low === 0 && high === 0 ? 'same' : 'unclear';
  if (interval) estimate.mark = gain === 0 ? unclear : clear;
  else if (!comparison.intervals) estimate.look = gain === 0 ? unclear : `looks ${clear}`;
  return estimate;
}

/** Gives the metric's estimate on all rows or on a slice. A slice that failed a gate on it, or went unjudged, is marked so. */
export function estimator({ comparison, tested, gates }: Scorecard, metric: string): (slice?: number) => Estimate {
  const direction = findDirection(metric);
  const identify = ({ by }: { by: SliceKey }) => JSON.stringify(by);
  const own = gates.filter(({ name }) => name === metric);
  const marks = new Map<string, Mark>();
  for (const { unjudged = [] } of own) for (const slice of unjudged) marks.set(identify(slice), 'unjudged');
  for (const { failures = [] } of own) for (const slice of failures) marks.set(identify(slice), 'FAILED');
  return (slice) => {
    const { metrics, intervals, bounds } = findingsAt(tested, slice);
    const value = metrics[metric] ?? NaN;
    const estimate: Estimate = comparison
      ? estimateChange(comparison, metric, direction, slice)
      : { metric, value, interval: intervals?.[metric], bounds: bounds?.[metric], values: [value] };
    if (slice !== undefined && marks.size > 0)
      estimate.mark = marks.get(identify(tested.slices[slice])) ?? estimate.mark;
    return estimate;
  };
}

export const overallEstimates = (card: Scorecard): Estimate[] =>
  card.metrics.map((metric) => estimator(card, metric)());

/** The digits for a value of the metric that has this interval. A count, such as of the positives, stays whole. */
export function chooseDigits(metric: string, interval: Ends | undefined, fallback: Digits): Digits {
  const digits = digitsToFit(interval, fallback);
  return (value) => (Number.isInteger(value) && findDirection(metric) === 'none' ? formatCount(value) : digits(value));
}

/** The metrics that a reader cares most about: those of the gates, those with a direction, and then the rest. */
export function metricsByInterest({ metrics }: Scorecard, gates: Scorecard['gates']): string[] {
  const directed = metrics.filter((metric) => findDirection(metric) !== 'none');
  return [...new Set([...gates.map(({ name }) => name), ...directed, ...metrics])].filter((name) =>
    metrics.includes(name),
  );
}
