import { option, quote } from '../errors.js';
import type { Settings } from '../options/settings.js';
import type { ClassReportRow } from '../results.js';
import { sumsOfOthers } from '../state/sectors.js';
import { fScore } from '../sweep/f-score.js';
import { scaleFor } from '../sweep/rank-sum.js';
import { type ClassRow, type ClassTable, tableOfOne } from './class-table.js';
import { cohenKappa } from './kappa.js';
import {
  ANY_CLASSES,
  type Asked,
  BINARY,
  type DecisionMetric,
  ONE_CLASS,
  type Outcome,
  type Request,
  refusedBy,
  type SumMetric,
  UNIT_RANGE,
  undefinedBy,
} from './metric.js';
import { meanOverClasses } from './over-classes.js';

const DECISION = {
  family: 'decisions',
  tasks: ANY_CLASSES,
  direction: 'higher',
  range: UNIT_RANGE,
  weighted: true,
  sketch: true,
} as const;

/** NaN at 0/0. */
type Ratio = (row: Omit<ClassRow, 'name'>, asked: Asked) => number;

const recall = ({ tp, fn }: { tp: number; fn: number }): number => tp / (tp + fn);
const precision = ({ tp, fp }: { tp: number; fp: number }): number => tp / (tp + fp);

function sumOver<Item>(items: readonly Item[], term: (item: Item, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + term(item, index), 0);
}

function pooled(classes: ClassRow[]): Omit<ClassRow, 'name'> {
  const [tp, fp, fn, tn] = (['tp', 'fp', 'fn', 'tn'] as const).map((count) => sumOver(classes, (row) => row[count]));
  return { tp, fp, fn, tn };
}

const ZERO_DIVISION = ({ options }: Asked): number => options.zeroDivision;

/** A ratio of the positive class, or its average over the classes. At 0/0 it is `fallback`, which may be NaN. */
function ofClasses(ratio: Ratio, fallback = ZERO_DIVISION): DecisionMetric['finish'] {
  return ({ classes, positive }, asked) => {
    const { average } = asked.options;
    const rows = positive ? [positive] : average === 'micro' ? [pooled(classes)] : classes;
    const ratios = rows.map((row) => ratio(row, asked));
    const bySupport = average === 'weighted' && (positive !== undefined || rows.some(({ tp, fn }) => tp + fn > 0));
    const terms = rows
      .map((row, index) => ({
        value: Number.isNaN(ratios[index]) ? fallback(asked) : ratios[index],
        weight: bySupport ? row.tp + row.fn : 1,
      }))
      .filter(({ value }) => !Number.isNaN(value));
    const value = sumOver(terms, (term) => term.value * term.weight) / sumOver(terms, (term) => term.weight);
    const count = ratios.filter(Number.isNaN).length;
    if (count === 0) return { value };
    const remedy =
      fallback === ZERO_DIVISION ? `to give it a value, set ${option('zeroDivision')}` : 'it needs a negative row';
    const treatment = Number.isNaN(fallback(asked)) ? `undefined: ${remedy}` : `taken as ${fallback(asked)}`;
    const where = rows.length > 1 ? ` for ${count} of ${rows.length} classes` : '';
    return {
      value,
      notes: [{ code: 'ZERO_DIVISION', message: `0/0${where}: ${treatment}`, ...(where ? { count } : {}) }],
    };
  };
}

/** Gorodkin's (2004) form for any number of classes. It is written in sums of products, since the usual form in squares of the total cancels on rare classes. */
function mcc({ classes: known, unknown, total }: ClassTable): Outcome {
  const classes = unknown ? [...known, unknown] : known;
  const scale = scaleFor(total);
  const spread = (weights: number[]): number =>
    sumOver(sumsOfOthers(weights), (others, index) => others * scale * (weights[index] * scale));
  const covariance = sumOver(classes, ({ tp, fp, fn, tn }) => tp * scale * (tn * scale) - fp * scale * (fn * scale));
  const spreads = spread(classes.map(({ tp, fn }) => tp + fn)) * spread(classes.map(({ tp, fp }) => tp + fp));
  if (spreads === 0)
    return undefinedBy('ONE_CLASS', 'undefined: the labels or the predictions are all of one class, so use accuracy');
  return { value: Math.max(-1, Math.min(1, covariance / Math.sqrt(spreads))) };
}

function balancedAccuracy({ classes }: ClassTable): Outcome {
  const present = classes.filter(({ tp, fn }) => tp + fn > 0);
  return present.length < 2 ? ONE_CLASS : { value: sumOver(present, recall) / present.length };
}

/** A metric of a whole table. In a multilabel task each class has a table of its own, and their values are averaged. */
function ofTable(finish: DecisionMetric['finish']): DecisionMetric['finish'] {
  return (table, asked) => {
    if (table.rightRows === undefined) return finish(table, asked);
    // Two classes are always one step apart.
    const ofOne = (row: Omit<ClassRow, 'name'>): Outcome =>
      finish(tableOfOne(row), { ...asked, options: { ...asked.options, kappaWeights: undefined } });
    if (asked.options.average === 'micro') return ofOne(pooled(table.classes));
    return meanOverClasses(
      asked,
      table.classes.map((row) => ({ support: row.tp + row.fn, outcome: ofOne(row) })),
    );
  };
}

function accuracy({ classes, rightRows, total }: ClassTable): Outcome {
  return { value: rightRows === undefined ? recall(pooled(classes)) : Math.min(1, rightRows / total) };
}

function hammingLoss({ classes, rightRows }: ClassTable): Outcome {
  const { tp, fp, fn, tn } = pooled(classes);
  return { value: rightRows === undefined ? fn / (tp + fn) : (fp + fn) / (tp + fp + fn + tn) };
}

/** Labels of several classes, none of which is ever predicted, are written in another way than the predictions. */
export function lacksCommonClass({ classes }: ClassTable, settings: Settings): Outcome | undefined {
  if (settings.classes || classes.some(({ tp, fp, fn }) => tp + fn > 0 && tp + fp > 0)) return undefined;
  const [labels, predicted] = [classes.filter(({ fn }) => fn > 0), classes.find(({ fp }) => fp > 0)];
  if (labels.length < 2) return undefined;
  const found = `the labels, such as ${quote(labels[0].name)}, and the predictions, such as ${quote(predicted?.name)}`;
  const remedy = `write the classes in one way or, if all are wrong, list the ${option('classes')} and set ${option('unknownPredictions', 'wrong')}`;
  const refusal = { code: 'INVALID_LABEL', column: 'predicted' } as const;
  return refusedBy('NO_COMMON_CLASS', `${found}, have no class in common: ${remedy}`, refusal);
}

/** A metric of the whole table, or of the one class that its name gives. */
export function finishDecisions(table: ClassTable, request: Request<DecisionMetric>): Outcome {
  const { metric, className } = request;
  if (className === undefined) return metric.finish(table, request);
  const row = table.classes.find(({ name }) => name === className);
  if (row) return metric.finish(tableOfOne(row), request);
  return undefinedBy('NO_POSITIVES', `undefined: no row has the class ${quote(className)} as its label or prediction`);
}

/** A row for each of the given classes or, without any, for each that the table has. */
export function buildClassReport(
  { classes }: ClassTable,
  { classes: names, zeroDivision }: Settings,
): ClassReportRow[] {
  const byName = new Map(classes.map((row) => [row.name, row]));
  const defined = (ratio: number): number => (Number.isNaN(ratio) ? zeroDivision : ratio);
  return (names ?? [...byName.keys()]).map((name) => {
    const row = byName.get(name) ?? { tp: 0, fp: 0, fn: 0 };
    const ratios = [precision(row), recall(row), fScore(row.tp, row.fp, row.fn, 1)].map(defined);
    return { class: name, support: row.tp + row.fn, precision: ratios[0], recall: ratios[1], f1: ratios[2] };
  });
}

const fBeta = ofClasses(({ tp, fp, fn }, { parameter }) => fScore(tp, fp, fn, parameter ?? 1));

/** It is of the positive class, also where other metrics are averaged. */
function selectionRate({ classes, positive, total }: ClassTable, { options }: Asked): Outcome {
  const row = positive ?? classes.find(({ name }) => name === (options.positive ?? '1'));
  return { value: row ? Math.min(1, (row.tp + row.fp) / total) : 0 };
}

const OF_POSITIVE = { ...DECISION, ofPositive: true, restsOn: 'positives' } as const;
const OF_ALL = { ...DECISION, ofPositive: false } as const;

const KAPPA = { ...OF_ALL, range: [-1, 1], restsOn: 'bothClasses', finish: ofTable(cohenKappa) } as const;

const topKAccuracy: SumMetric<'topHits'> = {
  ...DECISION,
  family: 'sums',
  tasks: ['multiclass'],
  parameter: { option: 'k', required: true },
  terms: ['topHits'],
  finish: (totals) => ({ value: Math.min(1, totals.mean('topHits')) }),
};

export const decisionMetrics = {
  accuracy: { ...OF_ALL, finish: accuracy },
  topKAccuracy,
  hammingLoss: { ...OF_ALL, direction: 'lower', finish: hammingLoss },
  balancedAccuracy: { ...OF_ALL, restsOn: 'bothClasses', finish: ofTable(balancedAccuracy) },
  precision: { ...OF_POSITIVE, restsOn: 'flagged', finish: ofClasses(precision) },
  recall: { ...OF_POSITIVE, finish: ofClasses(recall) },
  falsePositiveRate: {
    ...OF_POSITIVE,
    direction: 'lower',
    restsOn: 'negatives',
    finish: ofClasses(
      ({ fp, tn }) => fp / (fp + tn),
      () => Number.NaN,
    ),
  },
  specificity: {
    ...OF_POSITIVE,
    restsOn: 'negatives',
    finish: ofClasses(
      ({ fp, tn }) => tn / (fp + tn),
      () => Number.NaN,
    ),
  },
  selectionRate: {
    ...OF_POSITIVE,
    tasks: BINARY,
    direction: 'none',
    restsOn: undefined,
    ofPredictions: true,
    finish: selectionRate,
  },
  jaccard: { ...OF_POSITIVE, finish: ofClasses(({ tp, fp, fn }) => tp / (tp + fp + fn)) },
  f1: { ...OF_POSITIVE, finish: fBeta },
  fBeta: { ...OF_POSITIVE, parameter: { option: 'beta', required: false }, finish: fBeta },
  mcc: { ...OF_ALL, range: [-1, 1], restsOn: 'bothClasses', finish: ofTable(mcc) },
  cohenKappa: { ...KAPPA, variant: ({ options }) => options.kappaWeights && { ...KAPPA, readsMistakes: true } },
} satisfies Record<string, DecisionMetric | SumMetric>;
