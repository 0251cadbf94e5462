import { UNKNOWN_CLASS } from '../columns/classes.js';
import { keyOrder } from '../columns/keys.js';
import { type SeenLabels, writeLabel } from '../columns/labels.js';
import type { ConfusionMatrix } from '../results.js';
import { type ClassCounts, eachCount, FN, FP, MISTAKE, TP } from '../state/class-counts.js';
import { sumsOfOthers } from '../state/sectors.js';
import type { Totals } from './totals.js';

/** One class against the rest. */
export interface ClassRow {
  name: string;
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

/** Each class against the rest. */
export interface ClassTable {
  /** The classes that are true or predicted for some row, ascending. In a multilabel task, all of them in order. */
  classes: ClassRow[];
  /** The predictions that are none of the classes, where there are any. It has only false positives. */
  unknown?: ClassRow;
  /** Only in a multilabel task: the weight of the rows in which every class is decided rightly. */
  rightRows?: number;
  total: number;
  /** Unset where metrics are averaged over the classes. */
  positive?: ClassRow;
  /** The weight of the rows of each class that were predicted as each other one. Only where that is kept. */
  mistakes(): [truth: string, predicted: string, weight: number][];
}

/** How a table names its classes, and which one its metrics are of. */
export interface ClassNaming {
  labels: SeenLabels;
  positive: string;
  averaged: boolean;
}

type Counts = Omit<ClassRow, 'tn'>;

function tableOf(
  all: Counts[],
  { labels, positive, averaged }: ClassNaming,
  mistakes: ClassTable['mistakes'],
): ClassTable {
  const counts = all.filter(({ name }) => name !== UNKNOWN_CLASS);
  const unknown = all.find(({ name }) => name === UNKNOWN_CLASS);
  const order = keyOrder(counts.map(({ name }) => writeLabel(name, labels)));
  const rows = counts.sort((a, b) => order(writeLabel(a.name, labels), writeLabel(b.name, labels)));
  const otherHits = sumsOfOthers(rows.map(({ tp }) => tp));
  const otherMisses = sumsOfOthers(rows.map(({ fn }) => fn));
  const classes = rows.map(({ name, tp, fp, fn }, index) => ({
    name,
    tp,
    fp,
    fn,
    tn: otherHits[index] + Math.max(0, otherMisses[index] - fp),
  }));
  const total = classes.reduce((sum, { tp, fn }) => sum + tp + fn, 0);
  const absent = { name: positive, tp: 0, fp: 0, fn: 0, tn: total };
  return {
    classes,
    total,
    positive: averaged ? undefined : (classes.find(({ name }) => name === positive) ?? absent),
    unknown: unknown && { ...unknown, tn: Math.max(0, total - unknown.fp) },
    mistakes,
  };
}

export const DECISION_TERMS = ['tp', 'fp', 'fn', 'tn'] as const;

/** The table of the decisions at a threshold. */
export function tableAtThreshold(totals: Totals<(typeof DECISION_TERMS)[number]>, naming: ClassNaming): ClassTable {
  const [tp, fp, fn, tn] = DECISION_TERMS.map((term) => totals.sum(term));
  const { labels, positive } = naming;
  const negative =
    labels.binary.findLast((label) => label !== positive) ?? (positive === '1' ? '0' : `not ${positive}`);
  const both = [
    { name: positive, tp, fp, fn },
    { name: negative, tp: tn, fp: fn, fn: fp },
  ];
  const present = both.filter((row) => row.tp + row.fp + row.fn > 0);
  const mistakes: ReturnType<ClassTable['mistakes']> = [
    [positive, negative, fn],
    [negative, positive, fp],
  ];
  return tableOf(present, naming, () => mistakes.filter(([, , weight]) => weight > 0));
}

/** The table of a multilabel task. `byClass` is in the order of `names`, and `whole` is of whole rows. */
export function tableOfLabels(
  names: readonly string[],
  byClass: readonly Totals<(typeof DECISION_TERMS)[number]>[],
  whole: Totals<'rightRows'>,
): ClassTable {
  const classes = byClass.map((totals, own) => {
    const [tp, fp, fn, tn] = DECISION_TERMS.map((term) => totals.sum(term));
    return { name: names[own], tp, fp, fn, tn };
  });
  return { classes, total: whole.sum('weight'), rightRows: whole.sum('rightRows'), mistakes: () => [] };
}

/** One class against the rest, as a table of two classes. */
export function tableOfOne({ tp, fp, fn, tn }: Omit<ClassRow, 'name'>): ClassTable {
  const classes = [
    { name: '0', tp: tn, fp: fn, fn: fp, tn: tp },
    { name: '1', tp, fp, fn, tn },
  ];
  return { classes, positive: classes[1], total: tp + fp + fn + tn, mistakes: () => [] };
}

/** The table of the predicted classes in some sectors. `names` are those of `data.classes`. */
export function tableOfCounts(
  data: ClassCounts,
  names: readonly string[],
  sectors: readonly number[],
  naming: ClassNaming,
): ClassTable {
  const counts = new Map<number, Counts>();
  const mistakes = new Map<number, number>();
  const pairOf = (truth: number, predicted: number): number => truth * names.length + predicted;
  for (const sector of sectors) {
    eachCount(data, sector, (weight, outcome, own, predicted) => {
      const row = counts.get(own) ?? { name: names[own], tp: 0, fp: 0, fn: 0 };
      counts.set(own, row);
      if (outcome === TP) row.tp += weight;
      if (outcome === FP) row.fp += weight;
      if (outcome === FN) row.fn += weight;
      if (outcome === MISTAKE)
        mistakes.set(pairOf(own, predicted), (mistakes.get(pairOf(own, predicted)) ?? 0) + weight);
    });
  }
  return tableOf([...counts.values()], naming, () =>
    Array.from(mistakes, ([pair, weight]) => [
      names[Math.floor(pair / names.length)],
      names[pair % names.length],
      weight,
    ]),
  );
}

/** A prediction that is none of the classes has no column. */
export function confusionOf({ classes, mistakes }: ClassTable, labels: SeenLabels): ConfusionMatrix {
  const places = new Map(classes.map(({ name }, place) => [name, place]));
  const counts = classes.map((truth) => classes.map((predicted) => (truth === predicted ? truth.tp : 0)));
  for (const [truth, predicted, weight] of mistakes())
    if (places.has(predicted)) counts[places.get(truth) as number][places.get(predicted) as number] = weight;
  return { classes: classes.map(({ name }) => writeLabel(name, labels)), counts };
}
