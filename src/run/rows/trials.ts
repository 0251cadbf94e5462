// A row of counts becomes a positive and a negative row, each with the number of rows that it stands for.
import type { FloatArray } from '../../arrays.js';
import { option, RanksumError } from '../../errors.js';

export interface Expansion {
  /** The row of counts that each came from. */
  rows: Uint32Array;
  labels: Uint8Array;
  repeats: Float64Array;
}

const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

export const areCounts = (positives: number, trials: number): boolean =>
  isCount(positives) && isCount(trials) && positives <= trials;

/** How many rows those that are not kept stand for. One whose trials are unknown counts once. */
export function countTrials(trials: FloatArray, levels: Uint8Array | undefined, kept: Uint8Array): number {
  let count = 0;
  for (let row = 0; row < kept.length; row++)
    if (kept[row] === 0) count += isCount(trials[row]) && !levels?.[row] ? trials[row] : 1;
  return count;
}

/** Expands the chosen rows, or all. `fault` makes the error for a row's trials or label. */
export function expand(
  positives: FloatArray,
  trials: FloatArray,
  chosen: Uint32Array | undefined,
  fault: (row: number, ofTrials: boolean, reason: string) => RanksumError,
): Expansion {
  const { length } = chosen ?? trials;
  const [rows, labels, repeats] = [
    new Uint32Array(2 * length),
    new Uint8Array(2 * length),
    new Float64Array(2 * length),
  ];
  let [count, total] = [0, 0];
  for (let index = 0; index < length; index++) {
    const row = chosen ? chosen[index] : index;
    const [all, hits] = [trials[row], positives[row]];
    if (!isCount(all)) throw fault(row, true, `${option('trials')} must be a whole number of 0 or more, found ${all}`);
    if (!areCounts(hits, all)) {
      const advice =
        hits > 0 && hits < 1 ? `; for a rate, set ${option('softLabels')} and ${option('weight')} instead` : '';
      throw fault(
        row,
        false,
        `expected a whole number of positives from 0 to the ${all} trials, found ${hits}${advice}`,
      );
    }
    rows[count] = row;
    labels[count] = 1;
    repeats[count] = hits;
    count += Number(hits > 0);
    rows[count] = row;
    labels[count] = 0;
    repeats[count] = all - hits;
    count += Number(all > hits);
    total += all;
  }
  if (total > Number.MAX_SAFE_INTEGER)
    throw new RanksumError('LIMIT_EXCEEDED', 'more than 2^53 trials, which can no longer be counted exactly');
  return { rows: rows.subarray(0, count), labels: labels.slice(0, count), repeats: repeats.slice(0, count) };
}
