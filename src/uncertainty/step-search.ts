import type { FloatArray } from '../arrays.js';

const FANOUT = 32;

/** Scores that are searched for in step, without a branch, so that their cache misses overlap. */
export const SEARCH_LANES = 256;

/** Finds scores among descending thresholds. Each level holds every 32nd entry of the next, which keeps a search to few pages. */
export class StepSearch {
  readonly #levels: Float64Array[];
  readonly #wanted = new Float64Array(SEARCH_LANES);
  /** The index of each score of the last search. */
  readonly found = new Int32Array(SEARCH_LANES);

  constructor(thresholds: Float64Array) {
    this.#levels = [thresholds];
    while (this.#levels[0].length > FANOUT) {
      const [finer] = this.#levels;
      this.#levels.unshift(new Float64Array(Math.ceil(finer.length / FANOUT)).map((_, index) => finer[index * FANOUT]));
    }
  }

  /** For at most SEARCH_LANES scores. */
  search(scores: FloatArray): void {
    const { found } = this;
    const wanted = this.#wanted;
    const lanes = scores.length;
    wanted.set(scores);
    found.fill(0);
    for (const level of this.#levels) {
      const last = level.length - 1;
      for (let lane = 0; lane < lanes; lane++) found[lane] *= FANOUT;
      for (let half = FANOUT >> 1; half > 0; half >>= 1) {
        for (let lane = 0; lane < lanes; lane++) {
          const probe = found[lane] + half;
          if (probe <= last) found[lane] += half & -(+(level[probe] >= wanted[lane]) | 0);
        }
      }
    }
  }
}
