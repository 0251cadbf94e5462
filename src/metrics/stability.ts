// The population stability index: Σ (c − r) ln(c / r) over bins, where r and c are a bin's shares of two samples.
import { allBands, type Bands, sumWeights } from '../sweep/bands.js';
import type { Query } from '../sweep/sweep.js';
import { BINARY, FROM_ZERO, type Metric, type OrderMetric, undefinedBy } from './metric.js';

/** It takes two sets of scores, so it is not in the registry, and only a comparison's `differences` have it. */
export const STABILITY: Metric<OrderMetric> = {
  name: 'populationStability',
  family: 'order',
  tasks: [...BINARY, 'regression'],
  direction: 'lower',
  range: FROM_ZERO,
  weighted: true,
  sketch: false,
  ofPredictions: true,
  query: () => undefined,
  finish: () => undefinedBy('NO_BASELINE', 'undefined: it needs a baseline'),
};

/** A bin of the reference sample, which reaches up to where the next one starts. */
interface Bin {
  from: number;
  weight: number;
}

/** The least float above a finite one. Floats of one sign are in the order of their bits. */
function nextUp(value: number): number {
  const float = Float64Array.of(value + 0);
  new BigInt64Array(float.buffer)[0] += value < 0 ? -1n : 1n;
  return float[0];
}

/**
 * The reference's bins, from the lowest up. A large tie's bin holds that one score, or scores could move off it unseen.
 * The scores around it belong to its neighbours, or to an empty bin where it has none.
 */
function findBins({ bands }: Bands): Bin[] {
  const bins: Bin[] = [];
  // Where the next bin starts, if that is not at its own lowest score.
  let open: number | undefined = -Infinity;
  for (const band of bands.toReversed()) {
    const isTie = band.index % 2 === 1;
    if (isTie && open !== undefined && open < band.lowest) bins.push({ from: open, weight: 0 });
    bins.push({ from: isTie ? band.lowest : (open ?? band.lowest), weight: sumWeights(band) });
    if (!isTie || band.lowest === Infinity) open = undefined;
    else open = band.lowest === -Infinity ? -Number.MAX_VALUE : nextUp(band.lowest);
  }
  return open === undefined ? bins : [...bins, { from: open, weight: 0 }];
}

/** What to ask of the sweep of the reference sample. */
export function referenceQuery(bins: number): Query<'tieBands'> {
  return { reader: 'tieBands', parameter: bins };
}

/** What to ask of the sweep of the current sample. */
export function currentQuery(reference: Bands): Query<'scoreBands'> {
  const [, ...edges] = findBins(reference).map(({ from }) => from);
  return { reader: 'scoreBands', parameter: 0, edges };
}

/** The index, from the findings of the two queries. */
export function stabilityIndex(reference: Bands, current: Bands): number {
  const before = findBins(reference).map(({ weight }) => weight);
  const after = allBands(current, before.length).map(sumWeights);
  const [was, is] = [before, after].map((weights) => {
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.map((weight) => weight / total);
  });
  return was.reduce(
    (sum, share, bin) => (share === is[bin] ? sum : sum + (is[bin] - share) * Math.log(is[bin] / share)),
    0,
  );
}
