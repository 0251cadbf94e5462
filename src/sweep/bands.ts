// The readers that cut the scores into bands. A band is the rows whose scores lie between two edges.

import type { Range } from '../kernel/passes.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Steps } from '../kernel/sort/sorter.js';
import { toProbabilities } from '../kernel/sums/scale.js';
import { exceeds, findPart, type ReaderContext, type SweepReader, sumWeights } from './readers.js';

export interface Band extends ClassWeights {
  /** From 0 for the lowest band. */
  index: number;
  /** Σ weight × probability. */
  predicted: number;
  /** Its lowest score, as given. */
  lowest: number;
}

/** The bands that hold rows, from the highest down, and the range of the scores as given. */
export interface Bands extends Range {
  bands: Band[];
}

/** Gives the index of a step's band. */
type Placer = (step: number, steps: Steps, context: ReaderContext, probabilities: Float64Array) => number;

function bandReader(place: Placer): SweepReader<Bands> {
  return {
    read(steps, context) {
      const { count, scores, negatives, positives } = steps;
      const probabilities = toProbabilities(scores.subarray(0, count), context.options);
      const bands: Band[] = [];
      // Indexes only fall, so once the last step's band is reached, no more steps need placing.
      const last = place(count - 1, steps, context, probabilities);
      for (let step = 0; step < count; ) {
        const index = place(step, steps, context, probabilities);
        let [negative, positive, predicted] = [0, 0, 0];
        do {
          negative += negatives[step];
          positive += positives[step];
          predicted += (negatives[step] + positives[step]) * probabilities[step];
        } while (++step < count && (index === last || place(step, steps, context, probabilities) >= index));
        bands.push({ index, negative, positive, predicted, lowest: scores[step - 1] });
      }
      return { bands, highest: scores[0], lowest: scores[count - 1] };
    },
    join({ bands, highest }, below) {
      for (const band of below.bands) {
        const last = bands[bands.length - 1];
        if (band.index < last.index) bands.push(band);
        else {
          for (const sum of ['negative', 'positive', 'predicted'] as const) last[sum] += band[sum];
          last.lowest = band.lowest;
        }
      }
      return { bands, highest, lowest: below.lowest };
    },
  };
}

function countEdgesReached(edges: readonly number[], value: number): number {
  let [low, high] = [0, edges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (value >= edges[middle]) low = middle + 1;
    else high = middle;
  }
  return low;
}

function findQuantile(step: number, { fp, tp }: Steps, { parameter: count, totals }: ReaderContext): number {
  const total = sumWeights(totals);
  return Math.max(0, findPart((total - (fp[step] + tp[step])) / total, count));
}

export const bandReaders = {
  /** So many bands of equal weight. A tie stays whole, in the lowest band that it reaches. */
  quantileBands: bandReader(findQuantile),
  /** The same, but a tie that is larger than a band is one of its own. Its index is odd, and the others' are even. */
  tieBands: bandReader((step, steps, context) => {
    const weight = steps.negatives[step] + steps.positives[step];
    // A tie that large always reaches into the next band, so the indexes still rise with the scores.
    const isLargeTie = weight > 1 && exceeds(weight / sumWeights(context.totals), 1 / context.parameter);
    return 2 * findQuantile(step, steps, context) + Number(isLargeTie);
  }),
  /** So many bands of equal width. The edges are the floats j / count, and a product can round across one. */
  uniformBands: bandReader((step, _steps, { parameter: count }, probabilities) => {
    const probability = probabilities[step];
    const guess = Math.floor(probability * count);
    const index = guess - Number(probability < guess / count) + Number(probability >= (guess + 1) / count);
    return Math.max(0, Math.min(count - 1, index));
  }),
  /** The bands between a query's edges, which are scores as given, or else probabilities. */
  scoreBands: bandReader((step, { scores }, { edges }) => countEdgesReached(edges, scores[step])),
  probabilityBands: bandReader((step, _steps, { edges }, values) => countEdgesReached(edges, values[step])),
};

/** Every one of `count` bands, from the lowest up, with the empty ones. */
export function allBands({ bands }: Bands, count: number): Omit<Band, 'index' | 'lowest'>[] {
  const all = new Array(count).fill({ negative: 0, positive: 0, predicted: 0 });
  for (const band of bands) all[band.index] = band;
  return all;
}
