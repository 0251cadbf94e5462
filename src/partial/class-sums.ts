import type { FloatArray } from '../arrays.js';
import type { AddSum } from '../kernel/sums/losses.js';
import { type Sums, sumOf } from './sums.js';

/** One class against the rest. Its true negatives follow from the other classes. */
export interface ClassCounts {
  tp: number;
  fp: number;
  fn: number;
}

export interface Decisions {
  truth: Uint32Array;
  predicted: Uint32Array;
  weights?: FloatArray;
}

const OUTCOMES = ['tp', 'fp', 'fn'] as const;

/** Adds the sums "tp:CLASS", "fp:CLASS" and "fn:CLASS" and, with `cells`, "cell:[TRUTH,PREDICTED]" off the diagonal. */
export function sumClasses(
  { truth, predicted, weights }: Decisions,
  classes: string[],
  cells: boolean,
  add: AddSum,
): void {
  // Counts add exactly. Weights go in blocks, since a long plain sum loses digits.
  const step = weights ? Math.max(2048, 16 * classes.length) : truth.length;
  for (let from = 0; from < truth.length; from += step) {
    const totals = new Float64Array(3 * classes.length);
    const errors = new Map<number, number>();
    for (let row = from, to = Math.min(truth.length, from + step); row < to; row++) {
      const weight = weights ? weights[row] : 1;
      if (truth[row] === predicted[row]) {
        totals[3 * truth[row]] += weight;
        continue;
      }
      totals[3 * predicted[row] + 1] += weight;
      totals[3 * truth[row] + 2] += weight;
      const cell = truth[row] * classes.length + predicted[row];
      if (cells) errors.set(cell, (errors.get(cell) ?? 0) + weight);
    }
    for (let index = 0; index < totals.length; index++) {
      if (totals[index] > 0) add(`${OUTCOMES[index % 3]}:${classes[Math.floor(index / 3)]}`, totals[index]);
    }
    for (const [cell, weight] of errors) {
      add(cellName(classes[Math.floor(cell / classes.length)], classes[cell % classes.length]), weight);
    }
  }
}

function cellName(truth: string, predicted: string): string {
  return `cell:${JSON.stringify([truth, predicted])}`;
}

export function errorCell(sums: Sums, truth: string, predicted: string): number {
  return sumOf(sums, cellName(truth, predicted));
}

/** The classes that are true or predicted for some row. */
export function classCounts(sums: Sums): Map<string, ClassCounts> {
  const counts = new Map<string, ClassCounts>();
  for (const name of sums.keys()) {
    const outcome = OUTCOMES.find((prefix) => name.startsWith(`${prefix}:`));
    if (!outcome) continue;
    const label = name.slice(3);
    counts.set(label, { tp: 0, fp: 0, fn: 0, ...counts.get(label), [outcome]: sumOf(sums, name) });
  }
  return counts;
}
