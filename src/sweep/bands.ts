// A band is the rows whose scores lie between two edges.

import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Steps } from '../kernel/sort/sorter.js';
import { toProbabilities } from '../kernel/sums/scale.js';
import type { Range } from '../kernel/sums/windows.js';
import { exceeds, partOf } from './limits.js';
import type { SweepReader } from './reader.js';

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

/** `placer` gives a window's way from a step to its band's index. */
function bandReader(
  placer: (
    steps: Steps,
    probabilities: Float64Array,
    parameter: number,
    context: Parameters<SweepReader<Bands>['read']>[2],
  ) => (step: number) => number,
): SweepReader<Bands> {
  return {
    read(steps, parameter, context) {
      const { count, scores, negatives, positives } = steps;
      const probabilities = toProbabilities(scores.subarray(0, count), context.options);
      const indexAt = placer(steps, probabilities, parameter, context);
      const bands: Band[] = [];
      // Indexes only fall, so a window whose two ends are in one band needs no more questions.
      const last = indexAt(count - 1);
      for (let step = 0; step < count; ) {
        const index = indexAt(step);
        let [negative, positive, predicted] = [0, 0, 0];
        do {
          negative += negatives[step];
          positive += positives[step];
          predicted += (negatives[step] + positives[step]) * probabilities[step];
        } while (++step < count && (index === last || indexAt(step) >= index));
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

/** The number of ascending edges that a value reaches. */
function edgesReached(edges: readonly number[], value: number): number {
  let [low, high] = [0, edges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (value >= edges[middle]) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** So many bands of equal weight. A tie stays whole, in the band where it starts from below. */
export const quantileBands = bandReader(({ fp, tp }, _probabilities, count, { totals }) => {
  const total = totals.negative + totals.positive;
  return (step) => Math.max(0, partOf((total - (fp[step] + tp[step])) / total, count));
});

/** The same, but a tie that is larger than a band is one of its own. Its index is odd, and the others' are even. */
export const tieBands = bandReader(({ fp, tp, negatives, positives }, _probabilities, count, { totals }) => {
  const total = totals.negative + totals.positive;
  return (step) => {
    const weight = negatives[step] + positives[step];
    // A tie that large always reaches into the next band, so the indexes still rise with the scores.
    const isLargeTie = weight > 1 && exceeds(weight / total, 1 / count);
    return 2 * Math.max(0, partOf((total - (fp[step] + tp[step])) / total, count)) + Number(isLargeTie);
  };
});

/** So many bands of equal width. The edges are the floats j / count, and a product can round across one. */
export const uniformBands = bandReader((_steps, probabilities, count) => (step) => {
  const probability = probabilities[step];
  const guess = Math.floor(probability * count);
  const index = guess - Number(probability < guess / count) + Number(probability >= (guess + 1) / count);
  return Math.max(0, Math.min(count - 1, index));
});

/** The bands between a query's edges, which are scores as given. */
export const scoreBands = bandReader(
  ({ scores }, _probabilities, _parameter, { edges = [] }) =>
    (step) =>
      edgesReached(edges, scores[step]),
);

/** The same for edges that are probabilities. */
export const probabilityBands = bandReader(
  (_steps, probabilities, _parameter, { edges = [] }) =>
    (step) =>
      edgesReached(edges, probabilities[step]),
);

export function sumWeights({ negative, positive }: ClassWeights): number {
  return negative + positive;
}

/** The ascending edges that give these bands again. */
export function edgesBetween({ bands }: Bands): number[] {
  return bands
    .map(({ lowest }) => lowest)
    .reverse()
    .slice(1);
}

/** Every one of `count` bands, from the lowest up, with the empty ones. */
export function allBands({ bands }: Bands, count: number): Omit<Band, 'index' | 'lowest'>[] {
  const all = new Array(count).fill({ negative: 0, positive: 0, predicted: 0 });
  for (const band of bands) all[band.index] = band;
  return all;
}
