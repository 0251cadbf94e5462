import type { FloatArray } from '../../arrays.js';
import type { Visit } from './bins.js';
import type { ClassWeights } from './layout.js';

export type WeightArray = Uint8Array | Uint32Array | Float64Array;

/** One or more sorted bins outside WASM memory, each column in the narrowest type that holds it exactly. */
export interface Page {
  scores: FloatArray;
  negatives: WeightArray;
  positives: WeightArray;
  /** With it, there is an entry for each score and fold, and a score's entries may go on in the next page. */
  folds?: Uint16Array;
}

/** A page fits the sorter's window. */
export const PAGE_BINS = 8192;

function narrowScores(scores: Float64Array): FloatArray {
  for (let bin = 0; bin < scores.length; bin++) if (Math.fround(scores[bin]) !== scores[bin]) return scores.slice();
  return new Float32Array(scores);
}

export function narrowWeights(weights: Float64Array): WeightArray {
  const bytes = new Uint8Array(weights.length);
  let bits = 0;
  for (let bin = 0; bin < weights.length; bin++) {
    const whole = weights[bin] >>> 0;
    if (whole !== weights[bin]) return weights.slice();
    bytes[bin] = whole;
    bits |= whole;
  }
  return bits >>> 8 === 0 ? bytes : new Uint32Array(weights);
}

function sumWeights(weights: WeightArray): number {
  let sum = 0;
  for (let bin = 0; bin < weights.length; bin++) sum += weights[bin];
  return sum;
}

export function weightsOfRuns(runs: readonly Iterable<Page>[]): ClassWeights {
  const totals = { negative: 0, positive: 0 };
  for (const run of runs) {
    for (const { negatives, positives } of run) {
      totals.negative += sumWeights(negatives);
      totals.positive += sumWeights(positives);
    }
  }
  return totals;
}

/** Gathers a sort's windows into full pages. */
export class PageWriter {
  readonly #emit: (page: Page) => void;
  readonly #columns: Float64Array[];
  #count = 0;

  /** `mostBins` only saves memory on small histograms. */
  constructor(mostBins: number, emit: (page: Page) => void, folded = false) {
    this.#emit = emit;
    const capacity = Math.max(1, Math.min(PAGE_BINS, mostBins));
    this.#columns = Array.from({ length: folded ? 4 : 3 }, () => new Float64Array(capacity));
  }

  readonly visit: Visit = (bins) => {
    const { count, scores, negatives, positives } = bins.steps(0, 0);
    this.write([scores, negatives, positives], count);
  };

  /** Takes the first `count` scores, negative weights, positive weights and, for folded pages, folds. */
  readonly write = (columns: Float64Array[], count: number): void => {
    const capacity = this.#columns[0].length;
    for (let from = 0; from < count; ) {
      const to = Math.min(count, from + capacity - this.#count);
      for (const [index, column] of columns.entries()) this.#columns[index].set(column.subarray(from, to), this.#count);
      this.#count += to - from;
      from = to;
      if (this.#count === capacity) this.flush();
    }
  };

  flush(): void {
    if (this.#count === 0) return;
    const [scores, negatives, positives, folds] = this.#columns.map((column) => column.subarray(0, this.#count));
    this.#count = 0;
    this.#emit({
      scores: narrowScores(scores),
      negatives: narrowWeights(negatives),
      positives: narrowWeights(positives),
      ...(folds && { folds: new Uint16Array(folds) }),
    });
  }
}
