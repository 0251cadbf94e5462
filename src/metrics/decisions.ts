import { sumsOfOthers } from '../state/sectors.js';
import { fScore } from '../sweep/f-score.js';
import { scaleFor } from '../sweep/rank-sum.js';
import type { ClassRow, ClassTable } from './class-table.js';
import { type Asked, CLASSIFICATION, type DecisionMetric, type Outcome, UNIT_RANGE, undefinedBy } from './metric.js';

const DECISION = {
  family: 'decisions',
  tasks: CLASSIFICATION,
  direction: 'higher',
  range: UNIT_RANGE,
  weighted: true,
  sketch: true,
} as const;

/** NaN at 0/0. */
type Ratio = (row: Omit<ClassRow, 'name'>, asked: Asked) => number;

const recall = ({ tp, fn }: { tp: number; fn: number }): number => tp / (tp + fn);

function sumOver<Item>(items: readonly Item[], term: (item: Item, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + term(item, index), 0);
}

function pooled(classes: ClassRow[]): Omit<ClassRow, 'name'> {
  const [tp, fp, fn, tn] = (['tp', 'fp', 'fn', 'tn'] as const).map((count) => sumOver(classes, (row) => row[count]));
  return { tp, fp, fn, tn };
}

/** A ratio of the positive class, or its average over the classes. At 0/0 it is `fallback`, which may be NaN. */
function ofClasses(
  ratio: Ratio,
  fallback = ({ options }: Asked): number => options.zeroDivision,
): DecisionMetric['finish'] {
  return ({ classes, positive }, asked) => {
    const { average } = asked.options;
    const rows = positive ? [positive] : average === 'micro' ? [pooled(classes)] : classes;
    const ratios = rows.map((row) => ratio(row, asked));
    const terms = rows
      .map((row, index) => ({
        value: Number.isNaN(ratios[index]) ? fallback(asked) : ratios[index],
        weight: average === 'weighted' ? row.tp + row.fn : 1,
      }))
      .filter(({ value }) => !Number.isNaN(value));
    const value = sumOver(terms, (term) => term.value * term.weight) / sumOver(terms, (term) => term.weight);
    const count = ratios.filter(Number.isNaN).length;
    if (count === 0) return { value };
    const treatment = Number.isNaN(fallback(asked)) ? 'undefined' : `taken as ${fallback(asked)}`;
    const where = rows.length > 1 ? ` for ${count} of ${rows.length} classes` : '';
    return {
      value,
      notes: [{ code: 'ZERO_DIVISION', message: `0/0${where}: ${treatment}`, ...(where ? { count } : {}) }],
    };
  };
}

/** Gorodkin's (2004) form for any number of classes. It is written in sums of products, since the usual form in squares of the total cancels on rare classes. */
function mcc({ classes, total }: ClassTable): Outcome {
  const scale = scaleFor(total);
  const spread = (masses: number[]): number =>
    sumOver(sumsOfOthers(masses), (others, index) => others * scale * (masses[index] * scale));
  const covariance = sumOver(classes, ({ tp, fp, fn, tn }) => tp * scale * (tn * scale) - fp * scale * (fn * scale));
  const spreads = spread(classes.map(({ tp, fn }) => tp + fn)) * spread(classes.map(({ tp, fp }) => tp + fp));
  if (spreads === 0) return undefinedBy('ONE_CLASS', 'undefined: the labels or the predictions are all of one class');
  return { value: Math.max(-1, Math.min(1, covariance / Math.sqrt(spreads))) };
}

function balancedAccuracy({ classes }: ClassTable): Outcome {
  const present = classes.filter(({ tp, fn }) => tp + fn > 0);
  return { value: sumOver(present, recall) / present.length };
}

const fBeta = ofClasses(({ tp, fp, fn }, { parameter }) => fScore(tp, fp, fn, parameter ?? 1));

const OF_POSITIVE = { ...DECISION, ofPositive: true, restsOn: 'positives' } as const;
const OF_ALL = { ...DECISION, ofPositive: false } as const;

export const decisionMetrics = {
  accuracy: { ...OF_ALL, finish: ({ classes }) => ({ value: recall(pooled(classes)) }) },
  balancedAccuracy: { ...OF_ALL, restsOn: 'bothClasses', finish: balancedAccuracy },
  precision: { ...OF_POSITIVE, finish: ofClasses(({ tp, fp }) => tp / (tp + fp)) },
  recall: { ...OF_POSITIVE, finish: ofClasses(recall) },
  falsePositiveRate: {
    ...OF_POSITIVE,
    direction: 'lower',
    restsOn: undefined,
    finish: ofClasses(
      ({ fp, tn }) => fp / (fp + tn),
      () => Number.NaN,
    ),
  },
  f1: { ...OF_POSITIVE, finish: fBeta },
  fBeta: { ...OF_POSITIVE, parameter: { option: 'beta', required: false }, finish: fBeta },
  mcc: { ...OF_ALL, range: [-1, 1], restsOn: 'bothClasses', finish: mcc },
} satisfies Record<string, DecisionMetric>;
