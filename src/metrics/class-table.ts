import { checkClassCount } from '../columns/classes.js';
import { keyOrder } from '../columns/keys.js';
import { type SeenLabels, writeLabel } from '../columns/labels.js';
import { type ClassCounts, classCounts, errorCell } from '../partial/class-sums.js';
import type { Needs } from '../partial/needs.js';
import { type Sums, sumOf } from '../partial/sums.js';
import type { ConfusionMatrix } from '../results.js';

export interface ClassRow extends ClassCounts {
  name: string;
  tn: number;
}

/** Each class against the rest. */
export interface ClassTable {
  /** The classes that are true or predicted for some row, ascending. */
  classes: ClassRow[];
  total: number;
  /** Unset where metrics are averaged over the classes. */
  positive?: ClassRow;
  cell(truth: ClassRow, predicted: ClassRow): number;
}

function thresholdCounts(sums: Sums, positive: string, { binary }: SeenLabels): Map<string, ClassCounts> {
  const [tn, fp, fn, tp] = ['tn', 'fp', 'fn', 'tp'].map((name) => sumOf(sums, name));
  const negative = binary.find((label) => label !== positive) ?? (positive === '1' ? '0' : `not ${positive}`);
  const both: [string, ClassCounts][] = [
    [positive, { tp, fp, fn }],
    [negative, { tp: tn, fp: fn, fn: fp }],
  ];
  return new Map(both.filter(([, counts]) => counts.tp + counts.fp + counts.fn > 0));
}

/** For each value, the sum of all the others. Subtracting it from the total would cancel. */
export function sumsOfOthers(values: readonly number[]): number[] {
  const others = values.map(() => 0);
  for (let index = 1; index < values.length; index++) others[index] = others[index - 1] + values[index - 1];
  for (let index = values.length - 1, after = 0; index >= 0; after += values[index--]) others[index] += after;
  return others;
}

export function classTable(sums: Sums, labels: SeenLabels, needs: Needs, averaged: boolean): ClassTable {
  const positiveName = needs.positive ?? '1';
  const byThreshold = needs.threshold !== undefined;
  const counts = byThreshold ? thresholdCounts(sums, positiveName, labels) : classCounts(sums);
  checkClassCount(counts.size, needs.cells);
  const order = keyOrder([...counts.keys()].map((name) => writeLabel(name, labels)));
  const rows = [...counts].sort(([a], [b]) => order(writeLabel(a, labels), writeLabel(b, labels)));
  const otherHits = sumsOfOthers(rows.map(([, { tp }]) => tp));
  const otherMisses = sumsOfOthers(rows.map(([, { fn }]) => fn));
  const classes = rows.map(([name, row], index) => ({
    name,
    ...row,
    tn: otherHits[index] + Math.max(0, otherMisses[index] - row.fp),
  }));
  const total = classes.reduce((sum, { tp, fn }) => sum + tp + fn, 0);
  const absent = { name: positiveName, tp: 0, fp: 0, fn: 0, tn: total };
  return {
    classes,
    total,
    positive: averaged ? undefined : (classes.find(({ name }) => name === positiveName) ?? absent),
    cell(truth, predicted) {
      if (truth === predicted) return truth.tp;
      return byThreshold ? truth.fn : errorCell(sums, truth.name, predicted.name);
    },
  };
}

export function confusionOf({ classes, cell }: ClassTable, labels: SeenLabels): ConfusionMatrix {
  return {
    classes: classes.map(({ name }) => writeLabel(name, labels)),
    counts: classes.map((truth) =>
      classes.map((predicted) => (truth === predicted || truth.fn > 0 ? cell(truth, predicted) : 0)),
    ),
  };
}
