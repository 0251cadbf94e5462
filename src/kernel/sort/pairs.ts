import { runNow } from '../../work.js';
import { Binner, type Visit } from './bins.js';
import { sortRows } from './sort.js';
import type { Sorter } from './sorter.js';

const MOST_PAIRS_IN_PLACE = 2 ** 18;

/** Sorts many short lists without allocating. A pair is a score, then its weight, negated for a negative row. */
export class PairSorter {
  readonly #sorter: Sorter;
  readonly #binner: Binner;

  constructor(sorter: Sorter) {
    this.#sorter = sorter;
    this.#binner = new Binner(sorter);
  }

  sort(pairs: Float64Array, first: number, count: number, visit: Visit): void {
    if (count > MOST_PAIRS_IN_PLACE) {
      sortLongList(pairs.subarray(2 * first, 2 * (first + count)), visit);
      return;
    }
    this.#binner.reserve(count);
    const { at, wasm, f64 } = this.#sorter;
    const records = at.FREE / 8;
    for (let index = 0; index < 2 * count; index++) f64[records + index] = pairs[2 * first + index];
    wasm.keyPairs(at.FREE, count);
    this.#binner.sort(count, false, visit);
  }
}

function sortLongList(pairs: Float64Array, visit: Visit): void {
  const count = pairs.length / 2;
  const rows = { scores: new Float64Array(count), positives: new Uint8Array(count), weights: new Float64Array(count) };
  for (let row = 0; row < count; row++) {
    rows.scores[row] = pairs[2 * row];
    rows.positives[row] = Number(pairs[2 * row + 1] > 0);
    rows.weights[row] = Math.abs(pairs[2 * row + 1]);
  }
  runNow(sortRows([rows], () => visit));
}
