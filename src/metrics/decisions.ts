import { fScore } from '../sweep/f-score.js';
import { scaleFor } from '../sweep/rank-sum.js';
import { type ClassRow, type ClassTable, sumsOfOthers } from './class-table.js';
import { type Asked, CLASSIFICATION, type DecisionMetric, type Outcome, undefinedBy } from './metric.js';

const DECISION = {
  needs: 'decisions',
  tasks: CLASSIFICATION,
  direction: 'higher',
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
  fallback = ({ options }: Asked): number => options.zeroDivision ?? 0,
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
      note: { code: 'ZERO_DIVISION', message: `0/0${where}: ${treatment}`, ...(where ? { count } : {}) },
    };
  };
}

/** Written in sums of products, since the usual form in squares of the total cancels on rare classes. */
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

export const decisionMetrics: DecisionMetric[] = [
  { ...DECISION, name: 'accuracy', ofPositive: false, finish: ({ classes }) => ({ value: recall(pooled(classes)) }) },
  { ...DECISION, name: 'balancedAccuracy', ofPositive: false, finish: balancedAccuracy },
  { ...DECISION, name: 'precision', ofPositive: true, finish: ofClasses(({ tp, fp }) => tp / (tp + fp)) },
  { ...DECISION, name: 'recall', ofPositive: true, finish: ofClasses(recall) },
  {
    ...DECISION,
    name: 'falsePositiveRate',
    direction: 'lower',
    ofPositive: true,
    finish: ofClasses(
      ({ fp, tn }) => fp / (fp + tn),
      () => Number.NaN,
    ),
  },
  { ...DECISION, name: 'f1', ofPositive: true, finish: fBeta },
  { ...DECISION, name: 'fBeta', ofPositive: true, parameter: { option: 'beta', required: false }, finish: fBeta },
  { ...DECISION, name: 'mcc', ofPositive: false, finish: mcc },
];
