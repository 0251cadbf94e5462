import { uniformSource } from '../../dist/bench/data.js';

export { DATA_SETS, eachDataSet, generate, WIDTHS } from '../../dist/bench/data.js';

/** Most scores lie very near 0 or 1. */
export const SATURATED = { mean: 0, spread: 10 };

/** 500,000 groups in 10M rows. */
export const ROWS_PER_GROUP = 20;

/** Keys from 0 to `keys` − 1, in no order. */
export function randomKeys(rows, keys) {
  const uniform = uniformSource(2);
  return new Int32Array(rows).map(() => uniform() * keys);
}

/** The same groups, under ids that fill all 64 bits. */
export function hashedIds(keys) {
  return new BigInt64Array(keys.length).map((_, row) => BigInt(keys[row]) * 0x9e3779b97f4a7c15n);
}

export function firstRows({ labels, scores }, rows) {
  return { labels: labels.subarray(0, rows), scores: scores.subarray(0, rows) };
}
