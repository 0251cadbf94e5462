// The replicates that a sweep with folds gives: the sweep without each fold, and that of each half-sample.
import type { FoldedWindow, FoldSums } from '../kernel/order/folded-window.js';
import { scaleFor } from '../kernel/scale.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import { NOTHING_SWEPT, type Query, type Questions, READERS, Sweep, type Swept } from './sweep.js';

/** The AUC and average precision without each fold. One pass over a window gives its sums for all folds at once. */
export class LeaveOuts {
  /** For each fold, the other folds' negative and then positive weight above the next window. */
  readonly #above: Float64Array;
  /** Laid out alike: the other folds' total weights, and the powers of two that keep a product of those finite. */
  readonly #totals: ArrayLike<number>;
  readonly #scales: ArrayLike<number>;
  /** Twice the pairs in the right order, times both scales. Floats hold them well enough for a standard error. */
  readonly #pairs: Float64Array;
  readonly #precisions: Float64Array;

  /** `others` are the weights without each fold. Counted rows need none, since their sums are exact. */
  constructor(folds: number, others?: ClassWeights[]) {
    const totals = others?.flatMap(({ negative, positive }) => [negative, positive]);
    this.#above = new Float64Array(2 * folds);
    this.#totals = totals ?? this.#above;
    this.#scales = totals?.map(scaleFor) ?? new Array(2 * folds).fill(1);
    this.#pairs = new Float64Array(folds);
    this.#precisions = new Float64Array(folds);
  }

  /** Takes the next window without a fold. Its own pairs are times `scales`. */
  #add(fold: number, pairs: number, scales: ClassWeights, negative: number, positive: number): void {
    const [above, negativeScale, positiveScale] = [this.#above, this.#scales[2 * fold], this.#scales[2 * fold + 1]];
    const within = pairs * (negativeScale / scales.negative) * (positiveScale / scales.positive);
    this.#pairs[fold] += within + 2 * (above[2 * fold + 1] * positiveScale) * (negative * negativeScale);
    above[2 * fold] += negative;
    above[2 * fold + 1] += positive;
  }

  /** Takes the next window, by subtracting each fold from its sums. Returns the folds that are too heavy for that. */
  addSums({ pairs, negative, positive, scales, weights, shares, precisions }: FoldSums): number[] {
    const dominant: number[] = [];
    for (let fold = 0; fold < this.#pairs.length; fold++) {
      if (shares[2 * fold + 1] !== 0) {
        dominant.push(fold);
        continue;
      }
      // Rounding can take a difference just below zero.
      const others = Math.max(0, pairs - shares[2 * fold]);
      this.#add(fold, others, scales, negative - weights[2 * fold], positive - weights[2 * fold + 1]);
      if (precisions) this.#precisions[fold] += Math.max(0, precisions[fold]);
    }
    return dominant;
  }

  /** Takes the next window, whose bins of all folds have just been read. */
  addWindow(window: FoldedWindow, wantsPrecisions: boolean): void {
    for (const fold of this.addSums(window.sumsByFold(this.#above, wantsPrecisions))) {
      const bins = window.bins(fold);
      if (bins.count === 0) continue;
      if (wantsPrecisions) {
        bins.steps(this.#above[2 * fold], this.#above[2 * fold + 1]);
        this.#precisions[fold] += bins.precisionSum();
      }
      const scales = { negative: this.#scales[2 * fold], positive: this.#scales[2 * fold + 1] };
      this.#add(fold, bins.rankSum(scales.negative, scales.positive), scales, bins.negative, bins.positive);
    }
  }

  /** `queries` has that of the sum of precisions, if it was wanted. */
  finish(queries: Query[]): Swept[] {
    const [above, totals, scales] = [this.#above, this.#totals, this.#scales];
    return Array.from(this.#pairs, (pairs, fold) => {
      const at = 2 * fold;
      const auc = Math.min(1, pairs / (2 * (above[at] * scales[at]) * (above[at + 1] * scales[at + 1])));
      return { negative: totals[at], positive: totals[at + 1], auc, queries, findings: [this.#precisions[fold]] };
    });
  }
}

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

export function addWeights(a: ClassWeights, b: ClassWeights): ClassWeights {
  return { negative: a.negative + b.negative, positive: a.positive + b.positive };
}

/**
 * Sweeps balanced half-samples of the folds. Leaving out one fold hardly moves a maximum or a quantile, or makes it
 * leap, so the jackknife misjudges their spread. Halves move them by as much as sampling does.
 */
export function sweepHalves({ queries, options, rows }: Questions, totals: ClassWeights, byFold: ClassWeights[]) {
  const questions = { queries, options, weighted: true };
  // All rows, pooled as the halves are. A half's gap from this is free of the pooling's error.
  const pooled = { groups: -1, factor: 1, sweep: new Sweep(questions, totals, READERS) };
  // A half's weights are doubled, so that a count such as k keeps its meaning.
  const halves = listHalves(byFold.length).map((groups) => {
    const own = byFold.filter((_, fold) => (groups >>> (fold % MOST_GROUPS)) & 1).reduce(addWeights, NOTHING_SWEPT);
    return { groups, factor: 2, sweep: new Sweep(questions, addWeights(own, own), READERS) };
  });
  // An irrational grain keeps a cell's limit off the sums of equal weights, where rounding would decide.
  const grain = (weight: number): number => CELL_ERRORS / Math.sqrt(Math.max(LEAST_ROWS, rows ?? weight) + Math.E);
  let hasStarted = false;

  /** Sweeps the cells that have been pooled. */
  function flush(window: FoldedWindow): void {
    for (const { groups, factor, sweep } of hasStarted ? [pooled, ...halves] : []) {
      const bins = window.pooledBins(groups, factor);
      if (bins.count > 0) sweep.visit(bins);
    }
  }

  function visit(window: FoldedWindow): void {
    if (!hasStarted)
      window.startPooling(totals, { negative: grain(totals.negative), positive: grain(totals.positive) });
    hasStarted = true;
    window.pool(() => flush(window));
  }

  const finish = () => ({ sweeps: halves.map(({ sweep }) => sweep.finish()), pooled: pooled.sweep.finish() });
  return { visit, flush, finish };
}
