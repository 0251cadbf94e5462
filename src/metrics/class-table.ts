// Each class's hits and misses, which the metrics of decisions are read from.
import { UNKNOWN_CLASS } from '../columns/classes.js';
import { type SeenLabels, writeLabel } from '../columns/labels.js';
import type { Settings } from '../options/settings.js';
import type { ClassReportRow, ConfusionMatrix } from '../results.js';
import { sumsOfOthers } from '../state/sectors.js';
import { fScore } from '../sweep/readers.js';
import type { Outcome } from './outcome.js';

/** One class against the rest. */
export interface ClassRow extends Record<'tp' | 'fp' | 'fn' | 'tn', number> {
  name: string;
}

export type Mistake = [truth: string, predicted: string, weight: number];

export interface ClassTable {
  /** The classes that are true or predicted for some row, ascending. In a multilabel task, all of them in order. */
  classes: ClassRow[];
  /** The predictions that are none of the classes, where there are any. It has only false positives. */
  unknown?: ClassRow;
  /** Only in a multilabel task: the weight of the rows in which every class is decided rightly. */
  rightRows?: number;
  total: number;
  /** Set where the scores give no decisions, so that the counts mean nothing. */
  lack?: Outcome;
  /** The weight of the rows of each class that were predicted as each other one. Only where that is kept. */
  mistakes(): Mistake[];
}

export function isAveraged({ task, average }: Settings): boolean {
  return task === 'multiclass' || task === 'multilabel' || average !== undefined;
}

/** A class's row, also where no row has that class. */
export function findClass({ classes, total }: ClassTable, name: string): ClassRow {
  return classes.find((row) => row.name === name) ?? { name, tp: 0, fp: 0, fn: 0, tn: total };
}

export const hasRows = ({ tp, fp, fn }: ClassRow): boolean => tp + fp + fn > 0;

/** The table of rows that have one class each. It fills in each `tn`. The unknown class, if any, comes last. */
export function buildTable(sorted: ClassRow[], mistakes: ClassTable['mistakes']): ClassTable {
  const classes = sorted.filter(hasRows);
  const unknown = classes.at(-1)?.name === UNKNOWN_CLASS ? classes.pop() : undefined;
  const [hits, misses] = [sumsOfOthers(classes.map(({ tp }) => tp)), sumsOfOthers(classes.map(({ fn }) => fn))];
  for (const [at, row] of classes.entries()) row.tn = hits[at] + Math.max(0, misses[at] - row.fp);
  const total = classes.reduce((sum, { tp, fn }) => sum + tp + fn, 0);
  if (unknown) unknown.tn = Math.max(0, total - unknown.fp);
  return { classes, total, unknown, mistakes };
}

/** One class against the rest, as a table of two classes. */
export function splitOff(own: ClassRow, restName = `not ${own.name}`): ClassTable {
  const { name, tp, fp, fn, tn } = own;
  const mistakes = (): Mistake[] => [
    [name, restName, fn],
    [restName, name, fp],
  ];
  return { classes: [{ name: restName, tp: tn, fp: fn, fn: fp, tn: tp }, own], total: tp + fp + fn + tn, mistakes };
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

/** A row for each of the given classes or, without any, for each that the table has. */
export function buildClassReport({ classes }: ClassTable, settings: Settings, labels: SeenLabels): ClassReportRow[] {
  const byName = new Map(classes.map((row) => [row.name, row]));
  const defined = (ratio: number): number => (Number.isNaN(ratio) ? settings.zeroDivision : ratio);
  return (settings.classes ?? [...byName.keys()]).map((name) => {
    const { tp, fp, fn } = byName.get(name) ?? { tp: 0, fp: 0, fn: 0 };
    const [precision, recall, f1] = [tp / (tp + fp), tp / (tp + fn), fScore(tp, fp, fn, 1)].map(defined);
    return { class: writeLabel(name, labels), support: tp + fn, precision, recall, f1 };
  });
}
