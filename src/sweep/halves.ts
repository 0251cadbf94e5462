// Balanced half-samples of the folds. Leaving out one fold hardly moves a maximum or a quantile, or makes it leap, so
// the jackknife misjudges their spread. Halves move them by as much as sampling does.
import type { FoldedWindow } from '../kernel/order/folded-window.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import { type Questions, Sweep } from './sweep.js';

/** Folds are dealt in turn to at most this many groups, as in assembly/order/halves.ts. */
const MOST_GROUPS = 32;
/** A cell spans at most this many standard errors of a class's share above it. That adds under 5% to the variance. */
const CELL_ERRORS = 0.5;
/** Few rows are pooled as finely as this many would be, which leaves most scores a cell of their own. */
const LEAST_ROWS = 500;

const knownHalves = new Map<number, number[]>();

/**
 * Each half as a bit for each of its groups. The rows of a Hadamard matrix split the groups so that every two are
 * together equally often, and both sides of each split are taken.
 */
function listHalves(folds: number): number[] {
  const groups = Math.min(MOST_GROUPS, 2 ** Math.ceil(Math.log2(folds)));
  const known = knownHalves.get(groups);
  if (known) return known;
  const halves: number[] = [];
  for (let row = 1; row < groups; row++) {
    const sides = [0, 0];
    for (let group = 0; group < groups; group++) {
      let parity = 0;
      for (let bits = row & group; bits > 0; bits >>= 1) parity ^= bits & 1;
      sides[parity] |= 1 << group;
    }
    halves.push(...sides);
  }
  knownHalves.set(groups, halves);
  return halves;
}

export function countHalves(folds: number): number {
  return listHalves(folds).length;
}

/** Sweeps each half-sample, with its weights doubled so that a count such as k keeps its meaning. */
export class HalfSweeps {
  /** All rows, pooled as the halves are. A half's gap from this is free of the pooling's error. */
  readonly pooled: Sweep;
  readonly sweeps: Sweep[];
  readonly #halves: number[];
  readonly #grain: ClassWeights;
  #hasStarted = false;

  /** `byFold` holds each fold's negative and then its positive weight. */
  constructor({ queries, options, rows }: Questions, totals: ClassWeights, byFold: Float64Array) {
    const questions = { queries, options, weighted: true };
    this.#halves = listHalves(byFold.length / 2);
    this.pooled = new Sweep(questions, totals);
    this.sweeps = this.#halves.map((groups) => {
      const own = { negative: 0, positive: 0 };
      for (let fold = 0; fold < byFold.length / 2; fold++) {
        const factor = 2 * ((groups >>> (fold % MOST_GROUPS)) & 1);
        own.negative += factor * byFold[2 * fold];
        own.positive += factor * byFold[2 * fold + 1];
      }
      return new Sweep(questions, own);
    });
    // An irrational grain keeps a cell's limit off the sums of equal weights, where rounding would decide.
    const grain = (weight: number): number => CELL_ERRORS / Math.sqrt(Math.max(LEAST_ROWS, rows ?? weight) + Math.E);
    this.#grain = { negative: grain(totals.negative), positive: grain(totals.positive) };
  }

  visit(window: FoldedWindow): void {
    if (!this.#hasStarted) window.startPooling(this.pooled.totals, this.#grain);
    this.#hasStarted = true;
    window.pool(() => this.flush(window));
  }

  /** Sweeps the cells that have been pooled. */
  flush(window: FoldedWindow): void {
    if (!this.#hasStarted) return;
    const sweepGroups = (sweep: Sweep, groups: number, factor: number): void => {
      const bins = window.pooledBins(groups, factor);
      if (bins.count > 0) sweep.visit(bins);
    };
    sweepGroups(this.pooled, -1, 1);
    for (const [half, groups] of this.#halves.entries()) sweepGroups(this.sweeps[half], groups, 2);
  }
}
