import type { FloatArray } from '../../arrays.js';
import { RanksumError } from '../../errors.js';
import type { SumsKernels } from '../wasm/sums.js';
import { changesScores, convertScores, roundLikeScores, type Scale } from './scale.js';
import {
  bufferBytes,
  END,
  emptyRange,
  FIRST_STEP,
  PROBABILITIES,
  RAW,
  type Range,
  REPEATS,
  RESULT,
  SCORES,
  SPARE,
  TARGETS,
  WEIGHTS,
  windows,
} from './windows.js';

/** Where a value for each row lies in the kernels' memory. */
export type Values = number;

/** One model's rows. With `width` above 1, the scores and any targets are row-major matrices. */
export interface WindowRows extends Scale {
  width: number;
  scores?: FloatArray;
  halfPrecision?: boolean;
  weights?: FloatArray;
  repeats?: FloatArray;
  positives?: Uint8Array;
  targets?: FloatArray;
  truth?: Uint32Array;
  predicted?: Uint32Array | Uint8Array;
  /** At most one of these is set: on the probabilities, or on the scores as given. */
  threshold?: number;
  scoreThreshold?: number;
}

/**
 * A few thousand rows at a time, as terms see them. A column is copied in when it is first asked for, and stays until
 * the window moves. Each step writes to a buffer of its own, so a term may combine the results of any steps.
 */
export class RowWindow {
  readonly kernels = windows();
  readonly rows: WindowRows;
  from = 0;
  count = 0;
  /** Of this window's values, once they have been copied in. */
  scoreRange: Range | undefined;
  labelRange: Range | undefined;
  #hasLabels = false;
  #hasProbabilities = false;
  #weights: Values | undefined;
  #decisions: number[] | undefined;
  #errors: number[][] | undefined;
  #nextBuffer = FIRST_STEP;
  #kept: readonly Values[] = [];

  constructor(rows: WindowRows) {
    this.rows = rows;
  }

  moveTo(from: number, to: number): void {
    this.from = from;
    this.count = to - from;
    this.#hasLabels = this.#hasProbabilities = false;
    this.scoreRange = this.labelRange = this.#weights = this.#decisions = this.#errors = undefined;
  }

  /** Frees the results of all steps but those `kept`. Each term starts so, which keeps the same few buffers in cache. */
  startTerm(kept: readonly Values[] = []): void {
    this.#nextBuffer = FIRST_STEP;
    this.#kept = kept;
  }

  /** Gives `run` a buffer to write to, and returns it. It lasts until the next term starts. */
  step(run: (wasm: SumsKernels, out: Values) => void): Values {
    const bytes = bufferBytes(this.count * this.rows.width);
    while (this.#kept.includes(this.#nextBuffer)) this.#nextBuffer += bytes;
    const out = this.#nextBuffer;
    this.#nextBuffer += bytes;
    if (this.#nextBuffer > END) throw new Error('a term has more steps than there are buffers');
    run(this.kernels.wasm, out);
    return out;
  }

  #part(column: FloatArray | undefined): FloatArray {
    const { width } = this.rows;
    return (column as FloatArray).subarray(this.from * width, (this.from + this.count) * width);
  }

  /** As given. A NaN is thrown without its row, which the caller then looks for. */
  scores(): Values {
    if (this.scoreRange) return SCORES;
    this.scoreRange = emptyRange();
    this.kernels.load(SCORES, this.#part(this.rows.scores), this.scoreRange);
    if (Number.isNaN(this.scoreRange.lowest)) throw new RanksumError('INVALID_SCORE', 'a score is NaN');
    return SCORES;
  }

  probabilities(): Values {
    if (!changesScores(this.rows)) return this.scores();
    if (this.#hasProbabilities) return PROBABILITIES;
    const values = this.count * this.rows.width;
    this.kernels.u8.copyWithin(PROBABILITIES, this.scores(), SCORES + 8 * values);
    convertScores(this.kernels.wasm, PROBABILITIES, values, this.rows);
    this.#hasProbabilities = true;
    return PROBABILITIES;
  }

  /** The targets or, without any, 1 for a positive row and 0 for a negative one. */
  labels(): Values {
    if (this.#hasLabels) return TARGETS;
    const { kernels, rows, from, count } = this;
    this.#hasLabels = true;
    if (!rows.targets) {
      kernels.u8.set((rows.positives as Uint8Array).subarray(from, from + count), RAW);
      kernels.wasm.widenLabels(RAW, TARGETS, count);
      return TARGETS;
    }
    const range = emptyRange();
    kernels.load(TARGETS, this.#part(rows.targets), range);
    if (!Number.isFinite(range.lowest) || !Number.isFinite(range.highest))
      throw new RanksumError('INVALID_LABEL', 'a target is not finite');
    this.labelRange = range;
    return TARGETS;
  }

  /** 0 where the rows have none. */
  weights(): Values {
    this.#weights ??= this.kernels.loadWeights(this.rows.weights, this.from, this.from + this.count);
    return this.#weights;
  }

  /** 0 where each row is one row. */
  repeats(): Values {
    const { repeats } = this.rows;
    if (repeats) this.kernels.load(REPEATS, repeats.subarray(this.from, this.from + this.count));
    return repeats ? REPEATS : 0;
  }

  /** A view for steps that no kernel does. `length` is in values. */
  view(values: Values, length = this.count): Float64Array {
    return this.kernels.f64.subarray(values / 8, values / 8 + length);
  }

  /** `length` is the number of values, where a row has several. */
  constant(value: number, length = this.count): Values {
    return this.step((_, out) => this.view(out, length).fill(value));
  }

  product(first: Values, second: Values): Values {
    return this.step((wasm, out) => wasm.product(first, second, out, this.count));
  }

  /** |first − second| */
  distance(first: Values, second: Values): Values {
    return this.step((wasm, out) => wasm.distance(first, second, out, this.count));
  }

  /** 1 − value */
  complement(values: Values, length = this.count): Values {
    return this.step((wasm, out) => wasm.complement(values, out, length));
  }

  /** 1 for each value from `lowest` to `highest`, else 0. */
  within(values: Values, lowest: number, highest: number, length = this.count): Values {
    return this.step((wasm, out) => wasm.within(values, lowest, highest, out, length));
  }

  /** What a threshold is set against, and the threshold rounded as the scores were. */
  cutoff(): [values: Values, threshold: number] {
    const { threshold, scoreThreshold, halfPrecision, scores } = this.rows;
    const bytes = halfPrecision ? 2 : (scores as FloatArray).BYTES_PER_ELEMENT;
    if (scoreThreshold !== undefined) return [this.scores(), roundLikeScores(scoreThreshold, bytes)];
    // A probability that is worked out from a score is not rounded, so its threshold must not be either.
    return [this.probabilities(), roundLikeScores(threshold as number, changesScores(this.rows) ? 8 : bytes)];
  }

  /** 1 where the decision is `flagged` and the row's class is `positive`. */
  outcome(flagged: boolean, positive: boolean): Values {
    const [values, threshold] = this.cutoff();
    const isFlagged = this.within(values, threshold, Infinity);
    const labels = this.labels();
    return this.product(flagged ? isFlagged : this.complement(isFlagged), positive ? labels : this.complement(labels));
  }

  /** The weights of the true negatives, false positives, false negatives and true positives, from one pass. */
  decisionTotals(): number[] {
    if (this.#decisions) return this.#decisions;
    const [values, threshold] = this.cutoff();
    this.kernels.wasm.decide(values, this.labels(), this.weights(), this.count, threshold, RESULT);
    this.#decisions = Array.from(this.view(RESULT, 4));
    return this.#decisions;
  }

  /**
   * Σ weight × |error| and Σ weight × error², from one pass that does not look for the values' ranges. By `sides`, the
   * first of those for the predictions that are too high, and for those that are too low.
   */
  errorTotals(sides = false): number[] {
    this.#errors ??= [];
    if (this.#errors[Number(sides)]) return this.#errors[Number(sides)];
    const { kernels, count } = this;
    const [scores, targets] = [this.#part(this.rows.scores), this.#part(this.rows.targets)];
    const weights = this.weights();
    if (this.scoreRange) {
      kernels.wasm.errorTotals64(SCORES, this.labels(), weights, count, sides, RESULT);
    } else if (scores.BYTES_PER_ELEMENT + targets.BYTES_PER_ELEMENT === 8) {
      kernels.f32.set(scores, SCORES / 4);
      kernels.f32.set(targets, SPARE / 4);
      kernels.wasm.errorTotals32(SCORES, SPARE, weights, count, sides, RESULT);
    } else {
      kernels.load(SCORES, scores);
      kernels.load(SPARE, targets);
      kernels.wasm.errorTotals64(SCORES, SPARE, weights, count, sides, RESULT);
    }
    const totals = [kernels.result(0), kernels.result(1)];
    this.#errors[Number(sides)] = totals;
    // A finite total shows that every value in it is finite. Otherwise the ranges say which value is to blame.
    if (!Number.isFinite(totals[0] + totals[1])) {
      this.labels();
      this.scores();
    }
    return totals;
  }

  /** Σ value × factor over the window. `factors` may be 0. */
  total(values: Values, factors: Values, count = this.count): number {
    return this.kernels.wasm.total(values, factors, count);
  }

  totalWeight(): number {
    return this.weights() ? this.total(WEIGHTS, 0) : this.count;
  }
}
