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
  /** The classes that are true or predicted for some row, ascending. */
  classes: ClassRow[];
  total: number;
  /** Unset where metrics are averaged over the classes. */
  positive?: ClassRow;
  /** The weight of the rows of one class that were predicted as another. Only where the confusion matrix is kept. */
  mistaken(truth: ClassRow, predicted: ClassRow): number;
}

/** How a table names its classes, and which one its metrics are of. */
export interface ClassNaming {
  labels: SeenLabels;
  positive: string;
  averaged: boolean;
}

type Counts = Omit<ClassRow, 'tn'>;

function tableOf(
  counts: Counts[],
  { labels, positive, averaged }: ClassNaming,
  mistaken: ClassTable['mistaken'],
): ClassTable {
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
    mistaken,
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
  return tableOf(present, naming, (truth) => truth.fn);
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
  const indexOf = ({ name }: ClassRow): number => data.classes.get(name) as number;
  return tableOf(
    [...counts.values()],
    naming,
    (truth, other) => mistakes.get(pairOf(indexOf(truth), indexOf(other))) ?? 0,
  );
}

export function confusionOf({ classes, mistaken }: ClassTable, labels: SeenLabels): ConfusionMatrix {
  const weightOf = (truth: ClassRow, predicted: ClassRow): number => {
    if (truth === predicted) return truth.tp;
    return truth.fn > 0 && predicted.fp > 0 ? mistaken(truth, predicted) : 0;
  };
  return {
    classes: classes.map(({ name }) => writeLabel(name, labels)),
    counts: classes.map((truth) => classes.map((predicted) => weightOf(truth, predicted))),
  };
}
