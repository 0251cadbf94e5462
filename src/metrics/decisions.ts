// The metrics of predicted classes, and of scores at a threshold.
import { option } from '../errors.js';
import { scaleFor } from '../kernel/scale.js';
import type { Settings } from '../options/settings.js';
import { sumsOfOthers } from '../state/sectors.js';
import { fScore } from '../sweep/readers.js';
import { type ClassRow, type ClassTable, findClass, isAveraged, splitOff } from './class-table.js';
import { cohenKappa } from './kappa.js';
import { ANY_CLASSES, type Asked, BINARY, type DecisionMetric, type SumMetric, UNIT_RANGE } from './metric.js';
import { type ClassOutcome, meanOverClasses, ONE_CLASS, type Outcome, undefinedBy } from './outcome.js';
import { mean } from './totals.js';

const OF_ALL = {
  family: 'decisions',
  tasks: ANY_CLASSES,
  direction: 'higher',
  range: UNIT_RANGE,
  weighted: true,
  sketch: true,
  ofPositive: false,
} as const;

const recall = ({ tp, fn }: ClassRow): number => tp / (tp + fn);

function sumOver<Item>(items: readonly Item[], term: (item: Item, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + term(item, index), 0);
}

function addRows(a: ClassRow, b: ClassRow): ClassRow {
  return { name: 'any', tp: a.tp + b.tp, fp: a.fp + b.fp, fn: a.fn + b.fn, tn: a.tn + b.tn };
}

const pool = (classes: ClassRow[]): ClassRow => classes.reduce(addRows, { name: 'any', tp: 0, fp: 0, fn: 0, tn: 0 });

/** The one class that a value is of, unless it is a mean over classes. */
export function findOwnClass({ className, options }: Asked): string | undefined {
  return className ?? (isAveraged(options) ? undefined : (options.positive ?? '1'));
}

type Ratio = (row: ClassRow, asked: Asked) => number;

/** A ratio of one class, or its mean over the classes. At 0/0 it is `zeroDivision`, unless it rests on the negatives. */
function ofClasses(restsOn: DecisionMetric['restsOn'], ratio: Ratio): DecisionMetric {
  function finish(table: ClassTable, asked: Asked): Outcome {
    const [{ average, zeroDivision }, own] = [asked.options, findOwnClass(asked)];
    const inMean = average === 'micro' ? [pool(table.classes)] : table.classes;
    const rows = own === undefined ? inMean : [findClass(table, own)];
    const fallback = restsOn === 'negatives' ? Number.NaN : zeroDivision;
    const isBySupport = average === 'weighted' && rows.some(({ tp, fn }) => tp + fn > 0);
    let [sum, total, count] = [0, 0, 0];
    for (const row of rows) {
      const [found, weight] = [ratio(row, asked), isBySupport ? row.tp + row.fn : 1];
      const value = Number.isNaN(found) ? fallback : found;
      count += Number(Number.isNaN(found));
      if (Number.isNaN(value)) continue;
      sum += value * weight;
      total += weight;
    }
    if (count === 0) return { value: sum / total };
    const remedy =
      restsOn === 'negatives' ? 'it needs a negative row' : `to give it a value, set ${option('zeroDivision')}`;
    const where = rows.length > 1 ? ` for ${count} of ${rows.length} classes` : '';
    const message = `0/0${where}: ${Number.isNaN(fallback) ? `undefined: ${remedy}` : `taken as ${fallback}`}`;
    return { value: sum / total, notes: [{ code: 'ZERO_DIVISION', message, count: where ? count : undefined }] };
  }
  return { ...OF_ALL, ofPositive: true, restsOn, finish };
}

/** A metric of a whole table. In a multilabel task each class has a table of its own, and their values are averaged. */
function ofTable(finishOne: (table: ClassTable, options: Settings) => Outcome): DecisionMetric {
  function finish(table: ClassTable, { options }: Asked): Outcome {
    if (table.rightRows === undefined) return finishOne(table, options);
    // Two classes are always one step apart.
    const ofOne = (row: ClassRow): Outcome => finishOne(splitOff(row), { ...options, kappaWeights: undefined });
    if (options.average === 'micro') return ofOne(pool(table.classes));
    const byClass = table.classes.map((row): ClassOutcome => [ofOne(row), row.tp + row.fn]);
    return meanOverClasses(options, byClass);
  }
  return { ...OF_ALL, restsOn: 'bothClasses', finish };
}

/** Gorodkin's (2004) form for any number of classes, in sums of products. The usual form cancels on rare classes. */
function mcc({ classes: known, unknown, total }: ClassTable): Outcome {
  const classes = unknown ? [...known, unknown] : known;
  const scale = scaleFor(total);
  const spread = (weights: number[]): number =>
    sumOver(sumsOfOthers(weights), (others, index) => others * scale * (weights[index] * scale));
  const covariance = sumOver(classes, ({ tp, fp, fn, tn }) => tp * scale * (tn * scale) - fp * scale * (fn * scale));
  const spreads = spread(classes.map(({ tp, fn }) => tp + fn)) * spread(classes.map(({ tp, fp }) => tp + fp));
  if (spreads !== 0) return { value: Math.max(-1, Math.min(1, covariance / Math.sqrt(spreads))) };
  return undefinedBy('ONE_CLASS', 'the labels or the predictions are all of one class, so use accuracy');
}

function balancedAccuracy({ classes }: ClassTable): Outcome {
  const present = classes.filter(({ tp, fn }) => tp + fn > 0);
  return present.length < 2 ? ONE_CLASS : { value: sumOver(present, recall) / present.length };
}

function accuracy({ classes, rightRows, total }: ClassTable): Outcome {
  return { value: rightRows === undefined ? recall(pool(classes)) : Math.min(1, rightRows / total) };
}

function hammingLoss({ classes, rightRows }: ClassTable): Outcome {
  const { tp, fp, fn, tn } = pool(classes);
  return { value: rightRows === undefined ? fn / (tp + fn) : (fp + fn) / (tp + fp + fn + tn) };
}

/** It is of the positive class, also where other metrics are averaged. */
function selectionRate(table: ClassTable, { className, options }: Asked): Outcome {
  const { tp, fp } = findClass(table, className ?? options.positive ?? '1');
  return { value: Math.min(1, (tp + fp) / table.total) };
}

const topKAccuracy: SumMetric<'topHits'> = {
  ...OF_ALL,
  family: 'sums',
  tasks: ['multiclass'],
  parameter: { option: 'k', required: true },
  terms: ['topHits'],
  finish: (totals, { parameter }) => ({ value: Math.min(1, mean(totals, 'topHits', parameter)) }),
};

const f1 = ofClasses('positives', ({ tp, fp, fn }, { parameter }) => fScore(tp, fp, fn, parameter ?? 1));
const kappa: DecisionMetric = { ...ofTable(cohenKappa), range: [-1, 1] };

export const decisionMetrics = {
  accuracy: { ...OF_ALL, finish: accuracy },
  topKAccuracy,
  hammingLoss: { ...OF_ALL, direction: 'lower', finish: hammingLoss },
  balancedAccuracy: ofTable(balancedAccuracy),
  precision: ofClasses('flagged', ({ tp, fp }) => tp / (tp + fp)),
  recall: ofClasses('positives', recall),
  falsePositiveRate: { ...ofClasses('negatives', ({ fp, tn }) => fp / (fp + tn)), direction: 'lower' },
  specificity: ofClasses('negatives', ({ fp, tn }) => tn / (fp + tn)),
  selectionRate: {
    ...OF_ALL,
    tasks: BINARY,
    direction: 'none',
    ofPositive: true,
    ofPredictions: true,
    finish: selectionRate,
  },
  jaccard: ofClasses('positives', ({ tp, fp, fn }) => tp / (tp + fp + fn)),
  f1,
  fBeta: { ...f1, parameter: { option: 'beta', required: false } },
  mcc: { ...ofTable(mcc), range: [-1, 1] },
  cohenKappa: { ...kappa, variant: ({ options }) => options.kappaWeights && { ...kappa, readsMistakes: true } },
} satisfies Record<string, DecisionMetric | SumMetric>;
