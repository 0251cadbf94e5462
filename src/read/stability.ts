// The population stability index between a baseline's scores and a candidate's. The bins are the baseline's, so the
// candidate can only be swept once the baseline has been.
import { currentQuery, referenceQuery, stabilityIndex } from '../metrics/stability.js';
import { type Histogram, HistogramIndex } from '../state/histogram.js';
import type { Bands } from '../sweep/bands.js';
import { sweepScores } from '../sweep/scores.js';
import type { Query } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import { orderSpec } from './specs.js';
import type { ModelView } from './view.js';

type Sweeper = (slice: number, query: Query<'tieBands' | 'scoreBands'>) => Work<Bands>;

function openScores({ reading, model }: ModelView): Sweeper {
  const { spec, data } = reading.state(orderSpec(model));
  const index = new HistogramIndex(data as Histogram);
  const folds = spec.folds > 1 ? spec.folds : undefined;
  return function* (slice, query) {
    const questions = { queries: [query], options: {}, weighted: spec.weighted, folds };
    return (yield* sweepScores(index.findScores([slice]), questions)).find(query);
  };
}

/** The index for each pair of a baseline's slice and a candidate's. It is NaN where one of them has none. */
export function* measureStability(
  baseline: ModelView,
  candidate: ModelView,
  pairs: readonly (number | undefined)[][],
): Work<number[]> {
  const [sweepBaseline, sweepCandidate] = [baseline, candidate].map(openScores);
  const values = pairs.map(() => Number.NaN);
  for (const [at, [before, after]] of pairs.entries()) {
    if (before === undefined || after === undefined) continue;
    const reference = yield* sweepBaseline(before, referenceQuery(baseline.model.settings.bins));
    values[at] = stabilityIndex(reference, yield* sweepCandidate(after, currentQuery(reference)));
    yield 0;
  }
  return values;
}
