import type { FloatArray, TypedArray } from '../../arrays.js';
import { RanksumError } from '../../errors.js';
import { after, FREE, RESULT, SharedKernel } from '../kernel.js';
import { type Range, writeDoubles } from '../passes.js';
import { type SumsKernels, sumsWasm } from '../wasm/sums.js';
import { changesScores, convertScores, roundLikeScores, type Scale } from './scale.js';

/** A window has at most as many values as a row can have classes. */
const BUFFER_BYTES = after(0, 8 * 2 ** 16);
/** RAW, SPARE and OUT are scratch: any step may overwrite them, so none hands them on. */
export const [RAW, SPARE, OUT, SCORES, TARGETS, WEIGHTS, PROBABILITIES, REPEATS, FIRST_STEP] = Array.from(
  { length: 9 },
  (_, index) => FREE + index * BUFFER_BYTES,
);
/** Room for the results of one term's steps. It is small, since V8 collects garbage whenever the memories grow by much. */
const END = FIRST_STEP + 12 * BUFFER_BYTES;

export const sumsKernel = new SharedKernel(sumsWasm, END);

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
  readonly kernel = sumsKernel.kernel;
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
    const bytes = after(0, 8 * this.count * this.rows.width);
    while (this.#kept.includes(this.#nextBuffer)) this.#nextBuffer += bytes;
    const out = this.#nextBuffer;
    this.#nextBuffer += bytes;
    if (this.#nextBuffer > END) throw new Error('a term has more steps than there are buffers');
    run(this.kernel.wasm, out);
    return out;
  }

  /** The window's part of a column that has `width` values in each row. */
  part<Column extends TypedArray | undefined>(column: Column, width = this.rows.width): Column {
    return column?.subarray(this.from * width, (this.from + this.count) * width) as Column;
  }

  /** The range of f32 values is found before they are widened, in half the time. */
  #loadWithRange(column: FloatArray | undefined, address: Values): Range {
    const { kernel } = this;
    const values = this.part(column as FloatArray);
    if (values.BYTES_PER_ELEMENT === 8) {
      kernel.wasm.range64(writeDoubles(kernel, values, address), values.length, RESULT);
    } else {
      kernel.wasm.range32(kernel.writeAs('f32', values, RAW), values.length, RESULT);
      kernel.wasm.widen(RAW, address, values.length);
    }
    return { lowest: kernel.result(0), highest: kernel.result(1) };
  }

  /** As given. A NaN is thrown without its row, which the caller then looks for. */
  scores(): Values {
    this.scoreRange ??= this.#loadWithRange(this.rows.scores, SCORES);
    if (Number.isNaN(this.scoreRange.lowest)) throw new RanksumError('INVALID_SCORE', 'a score is NaN');
    return SCORES;
  }

  probabilities(): Values {
    if (!changesScores(this.rows)) return this.scores();
    if (this.#hasProbabilities) return PROBABILITIES;
    const values = this.count * this.rows.width;
    this.kernel.u8.copyWithin(PROBABILITIES, this.scores(), SCORES + 8 * values);
    convertScores(this.kernel.wasm, PROBABILITIES, values, this.rows);
    this.#hasProbabilities = true;
    return PROBABILITIES;
  }

  /** The targets or, without any, 1 for a positive row and 0 for a negative one. */
  labels(): Values {
    if (this.#hasLabels) return TARGETS;
    const { kernel, rows, count } = this;
    this.#hasLabels = true;
    if (!rows.targets) {
      kernel.wasm.widenLabels(kernel.writeAs('u8', this.part(rows.positives as Uint8Array, 1), RAW), TARGETS, count);
      return TARGETS;
    }
    const range = this.#loadWithRange(rows.targets, TARGETS);
    if (!Number.isFinite(range.lowest) || !Number.isFinite(range.highest))
      throw new RanksumError('INVALID_LABEL', 'a target is not finite');
    this.labelRange = range;
    return TARGETS;
  }

  /** 0 where the rows have none. */
  weights(): Values {
    this.#weights ??= writeDoubles(this.kernel, this.part(this.rows.weights, 1), WEIGHTS);
    return this.#weights;
  }

  /** 0 where each row is one row. */
  repeats(): Values {
    return writeDoubles(this.kernel, this.part(this.rows.repeats, 1), REPEATS);
  }

  /** A view for steps that no kernel does. `length` is in values. */
  view(values: Values, length = this.count): Float64Array {
    return this.kernel.doubles(values, length);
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
    this.kernel.wasm.decide(values, this.labels(), this.weights(), this.count, threshold, RESULT);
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
    const { kernel, count } = this;
    const [scores, targets] = [this.part(this.rows.scores as FloatArray), this.part(this.rows.targets as FloatArray)];
    const { errorTotals32, errorTotals64 } = kernel.wasm;
    const rest = [this.weights(), count, sides, RESULT] as const;
    if (this.scoreRange) errorTotals64(SCORES, this.labels(), ...rest);
    else if (scores.BYTES_PER_ELEMENT + targets.BYTES_PER_ELEMENT === 8)
      errorTotals32(kernel.writeAs('f32', scores, SCORES), kernel.writeAs('f32', targets, SPARE), ...rest);
    else errorTotals64(writeDoubles(kernel, scores, SCORES), writeDoubles(kernel, targets, SPARE), ...rest);
    const totals = [kernel.result(0), kernel.result(1)];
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
    return this.kernel.wasm.total(values, factors, count);
  }

  totalWeight(): number {
    return this.weights() ? this.total(WEIGHTS, 0) : this.count;
  }
}
