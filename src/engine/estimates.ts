// A slice's metrics, and the spread of each over the folds.
import { type Domain, TARGETS } from '../columns/numbers.js';
import { type Request, rowsText } from '../metrics/metric.js';
import type { Note } from '../results.js';
import { leastFolds, type Spread, standardErrorOf } from '../uncertainty/jackknife.js';
import { familyOf } from './families/index.js';
import type { Estimate, SliceView } from './view.js';

const HARD_LABELS: Domain = {
  ...TARGETS,
  expected: 'a label of 0 or 1',
  accepts: (label) => label === 0 || label === 1,
};

/** The slice's rows whose label is between 0 and 1. */
export function softRows({ head, reading, slice }: SliceView): number {
  return head.meaning === 'soft' ? reading.tally.counts.otherLabels[slice] : 0;
}

export function estimateOf(request: Request, view: SliceView): Estimate {
  const count = request.metric.soft ? 0 : softRows(view);
  if (count === 0) return view.reading.opened(familyOf(request)).estimate(request, view);
  const remedy = 'round the labels, or use a metric of probabilities, such as logLoss';
  const message = `undefined: it needs labels of 0 or 1, but ${rowsText(count)} had a soft one: ${remedy}`;
  return { value: Number.NaN, notes: [{ code: 'SOFT_LABELS', message, count }], outside: HARD_LABELS };
}

/** The folds that hold some of the slice's rows. */
export function heldFolds({ sums }: SliceView): number[] {
  return sums.byFold('weight').flatMap((weight, fold) => (weight > 0 ? [fold] : []));
}

/** A value without each of the folds that hold rows. */
export interface LeaveOuts {
  values: number[];
  /** The folds that have a say in it. */
  informing: number;
  /** How many of them an interval takes. */
  least: number;
}

export function leaveOutsOf(
  { metric }: Request,
  estimate: Estimate,
  view: SliceView,
  withRows: readonly number[],
): LeaveOuts {
  const held = estimate.held ?? withRows;
  const counts = [held.length, estimate.informing ?? Infinity];
  if (metric.restsOn && view.reading.recipe.labels.positives) {
    for (const term of metric.restsOn === 'positives' ? ['positive'] : ['positive', 'negative'])
      counts.push(view.sums.byFold(term).filter((weight) => weight > 0).length);
  }
  const informing = Math.min(...counts);
  const least = leastFolds(view.head.folds);
  const isDefined = Number.isFinite(estimate.value) && informing >= least;
  return { informing, least, values: isDefined ? held.map((fold) => estimate.without?.(fold) ?? Number.NaN) : [] };
}

/** The spread of a value, or the note that says why it has none. An undefined value has its own note already. */
export function spreadOf(
  metric: string,
  value: number,
  { values, informing, least }: LeaveOuts,
  range: Spread['range'],
): { spread?: Spread; note?: Note } {
  if (Number.isNaN(value)) return {};
  const standardError = values.length > 0 ? standardErrorOf(values) : Number.NaN;
  if (Number.isFinite(standardError)) return { spread: { value, standardError, folds: values.length, range } };
  const cause =
    informing < least
      ? `${informing} ${informing === 1 ? 'fold informs' : 'folds inform'} it, and it takes ${least}`
      : 'without one of the folds it has no finite value';
  return { note: { code: 'NO_INTERVAL', metric, message: `no interval: ${cause}. It needs the rows of more units` } };
}
