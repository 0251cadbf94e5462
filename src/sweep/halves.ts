// Balanced half-samples of the folds. Leaving out one fold hardly moves a maximum or a quantile, or makes it leap, so
// the jackknife misjudges their spread. Halves move them by as much as sampling does.
import type { FoldedWindow } from '../kernel/order/folded-window.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import { type Questions, Sweep, type Swept } from './sweep.js';

/** Folds are dealt in turn to at most this many groups, as in assembly/order/halves.ts. */
const MOST_GROUPS = 32;
/** A cell spans at most this many standard errors of a class's share above it. That adds under 5% to the variance. */
const CELL_ERRORS = 0.5;
/** Few rows are pooled as finely as this many would be, which leaves most scores a cell of their own. */
const LEAST_ROWS = 500;

/**
 * Each half as a bit for each of its groups. The rows of a Hadamard matrix split the groups so that every two are
 * together equally often, and both sides of each split are taken.
 */
function listHalves(folds: number): number[] {
  const halves: number[] = [];
  let rows = [0];
  // Sylvester's construction: a row doubles by repeating itself, once as it is and once inverted.
  for (let size = 1; size < Math.min(folds, MOST_GROUPS); size *= 2)
    rows = [0, 2 ** size - 1].flatMap((flip) => rows.map((row) => row | ((row ^ flip) << size)));
  for (const row of rows.slice(1)) halves.push(row ^ (2 ** rows.length - 1), row);
  return halves;
}

/** Sweeps each half-sample, with its weights doubled so that a count such as k keeps its meaning. */
export class HalfSweeps {
  /** All rows, pooled as the halves are. A half's gap from this is free of the pooling's error. */
  readonly #pooled: Sweep;
  readonly #halves: { groups: number; sweep: Sweep }[];
  readonly #totals: ClassWeights;
  readonly #grain: ClassWeights;
  #hasStarted = false;

  /** `byFold` holds each fold's negative and then its positive weight. */
  constructor({ queries, options, rows }: Questions, totals: ClassWeights, byFold: Float64Array) {
    const questions = { queries, options, weighted: true };
    this.#totals = totals;
    this.#pooled = new Sweep(questions, totals);
    this.#halves = listHalves(byFold.length / 2).map((groups) => {
      const own = { negative: 0, positive: 0 };
      for (let fold = 0; fold < byFold.length / 2; fold++) {
        const factor = 2 * ((groups >>> (fold % MOST_GROUPS)) & 1);
        own.negative += factor * byFold[2 * fold];
        own.positive += factor * byFold[2 * fold + 1];
      }
      return { groups, sweep: new Sweep(questions, own) };
    });
    // An irrational grain keeps a cell's limit off the sums of equal weights, where rounding would decide.
    const grain = (weight: number): number => CELL_ERRORS / Math.sqrt(Math.max(LEAST_ROWS, rows ?? weight) + Math.E);
    this.#grain = { negative: grain(totals.negative), positive: grain(totals.positive) };
  }

  visit(window: FoldedWindow): void {
    if (!this.#hasStarted) window.startPooling(this.#totals, this.#grain);
    this.#hasStarted = true;
    window.pool(() => this.flush(window));
  }

  /** Sweeps the cells that have been pooled. */
  flush(window: FoldedWindow): void {
    if (!this.#hasStarted) return;
    for (const { groups, sweep } of [{ groups: -1, sweep: this.#pooled }, ...this.#halves]) {
      const bins = window.pooledBins(groups, sweep === this.#pooled ? 1 : 2);
      if (bins.count > 0) sweep.visit(bins);
    }
  }

  finish(): Swept['halves'] {
    return { sweeps: this.#halves.map(({ sweep }) => sweep.finish()), pooled: this.#pooled.finish() };
  }
}
