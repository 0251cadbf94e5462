// The population stability index: Σ (c − r) ln(c / r) over bins, where r and c are a bin's shares of two samples.
import { allBands, type Bands } from '../sweep/bands.js';
import { sumWeights } from '../sweep/readers.js';
import type { Query, Questions, Swept } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import { BINARY, FROM_ZERO, type Metric, type OrderMetric } from './metric.js';
import { undefinedBy } from './outcome.js';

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
  finish: () => undefinedBy('NO_BASELINE', 'it needs a baseline'),
};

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
function findBins({ bands }: Bands): { from: number; weight: number }[] {
  const bins = [];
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

/** Sweeps one of the two samples. */
export type SweepSample = (questions: Questions) => Work<Swept>;

/** The bins are the reference's, so the current sample can only be swept after it. */
export function* measureStability(reference: SweepSample, current: SweepSample, count: number): Work<number> {
  const ask = (query: Query): Questions => ({ queries: [query], options: {}, weighted: true });
  const bins = findBins((yield* reference(ask({ reader: 'tieBands', parameter: count }))).findings[0] as Bands);
  const edges = bins.slice(1).map(({ from }) => from);
  const bands = (yield* current(ask({ reader: 'scoreBands', edges }))).findings[0] as Bands;
  const [was, is] = [bins.map(({ weight }) => weight), allBands(bands, bins.length).map(sumWeights)].map((weights) => {
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.map((weight) => weight / total);
  });
  const terms = was.map((share, bin) => (share === is[bin] ? 0 : (is[bin] - share) * Math.log(is[bin] / share)));
  return terms.reduce((sum, term) => sum + term);
}
