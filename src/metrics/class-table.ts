import { UNKNOWN_CLASS } from '../columns/classes.js';
import { keyOrder } from '../columns/keys.js';
import { type SeenLabels, writeLabel } from '../columns/labels.js';
import type { Settings } from '../options/settings.js';
import type { ConfusionMatrix } from '../results.js';
import { type ClassCounts, FN, FP, MISTAKE, packKey, SliceCounts, splitKey, TP } from '../state/class-counts.js';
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

/** A slice's decisions. */
export interface Decisions {
  table: ClassTable;
  /** The table of the rows outside a fold. */
  without(fold: number): ClassTable;
}

/** How a table names its classes, and which one its metrics are of. */
export interface ClassNaming {
  labels: SeenLabels;
  positive: string;
  averaged: boolean;
}

export function isAveraged({ task, average }: Settings): boolean {
  return task === 'multiclass' || task === 'multilabel' || average !== undefined;
}

export function classNaming(settings: Settings, labels: SeenLabels): ClassNaming {
  return { labels, positive: settings.positive ?? '1', averaged: isAveraged(settings) };
}

type ClassOutcomes = Omit<ClassRow, 'tn'>;

function sortClasses<Row extends { name: string }>(rows: Row[], labels: SeenLabels): Row[] {
  const order = keyOrder(rows.flatMap(({ name }) => (name === UNKNOWN_CLASS ? [] : writeLabel(name, labels))));
  const known = rows.filter(({ name }) => name !== UNKNOWN_CLASS);
  known.sort((a, b) => order(writeLabel(a.name, labels), writeLabel(b.name, labels)));
  return [...known, ...rows.filter(({ name }) => name === UNKNOWN_CLASS)];
}

/** `sorted` may include classes that no row has. */
function tableOf(
  sorted: ClassOutcomes[],
  { positive, averaged }: ClassNaming,
  mistakes: ClassTable['mistakes'],
): ClassTable {
  const rows = sorted.filter(({ tp, fp, fn }) => tp + fp + fn > 0);
  const unknown = rows.at(-1)?.name === UNKNOWN_CLASS ? rows.pop() : undefined;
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
    unknown: unknown && { name: unknown.name, tp: 0, fp: unknown.fp, fn: 0, tn: Math.max(0, total - unknown.fp) },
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
  const mistakes: ReturnType<ClassTable['mistakes']> = [
    [positive, negative, fn],
    [negative, positive, fp],
  ];
  return tableOf(sortClasses(both, labels), naming, () => mistakes.filter(([, , weight]) => weight > 0));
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

/** The decisions of predicted classes. `names` are those of `data.classes`. */
export function decisionsOfCounts(
  data: ClassCounts,
  names: readonly string[],
  slice: number,
  folds: number,
  naming: ClassNaming,
): Decisions {
  const counts = new SliceCounts(data, slice, folds);
  const present = new Set<number>();
  const mistakes: number[] = [];
  for (const key of counts.keys()) {
    const [outcome, own] = splitKey(key);
    if (outcome === MISTAKE) mistakes.push(key);
    else present.add(own);
  }
  const sorted = sortClasses(
    Array.from(present, (own) => ({ own, name: names[own] })),
    naming.labels,
  );
  const without = (fold?: number): ClassTable => {
    const weigh = counts.without(fold);
    const tabled = sorted.map(({ own, name }) => ({
      name,
      tp: weigh(packKey(TP, own)),
      fp: weigh(packKey(FP, own)),
      fn: weigh(packKey(FN, own)),
    }));
    return tableOf(tabled, naming, () =>
      mistakes
        .filter((key) => weigh(key) > 0)
        .map((key) => [names[splitKey(key)[1]], names[splitKey(key)[2]], weigh(key)]),
    );
  };
  return { table: without(), without };
}

/** A prediction that is none of the classes has no column. */
export function buildConfusion({ classes, mistakes }: ClassTable, labels: SeenLabels): ConfusionMatrix {
  const places = new Map(classes.map(({ name }, place) => [name, place]));
  const counts = classes.map((truth) => classes.map((predicted) => (truth === predicted ? truth.tp : 0)));
  for (const [truth, predicted, weight] of mistakes())
    if (places.has(truth) && places.has(predicted))
      counts[places.get(truth) as number][places.get(predicted) as number] = weight;
  return { classes: classes.map(({ name }) => writeLabel(name, labels)), counts };
}
