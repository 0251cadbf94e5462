import { isColumn, withoutArrow } from '../../columns/given.js';
import { checkFloats, SCORES, toFloats } from '../../columns/numbers.js';
import type { GivenNumbers } from '../../columns/types.js';
import { quote, RanksumError } from '../../errors.js';
import { checkOptions, REPORT_EFFECTS } from '../../options/settings.js';
import type { FunctionOptions } from '../../options/types.js';
import { allBands, type Bands, edgesBetween } from '../../sweep/bands.js';
import { calibrationQuery } from '../../sweep/calibration.js';
import { sweepScores } from '../../sweep/scores.js';
import type { Query } from '../../sweep/sweep.js';
import { runNow } from '../../work.js';
import { warn } from '../warnings.js';
import { refuseOptions } from './curves.js';

function bandsOf(
  given: GivenNumbers,
  column: string,
  query: Query<'quantileBands' | 'uniformBands' | 'scoreBands'>,
): Bands {
  const values = withoutArrow(given);
  if (!isColumn(values))
    throw new RanksumError('INVALID_SCORE', `expected an array, found ${quote(values)}`, { column });
  if (values.length === 0) throw new RanksumError('EMPTY_INPUT', 'there are no rows', { column });
  const domain = { ...SCORES, column };
  const scores = toFloats(values, domain);
  checkFloats(scores, domain);
  const chunks = [{ scores, positives: new Uint8Array(scores.length) }];
  return runNow(sweepScores({ chunks, runs: [] }, { queries: [query], options: {}, weighted: false })).find(query);
}

/**
 * The population stability index: Σ (c − r) ln(c / r) over `bins` quantile bins of the reference, where r and c are a
 * bin's shares of the two samples. It is Infinity if a bin holds none of the current scores.
 * @example populationStability([1, 2, 3, 4], [1, 3, 3, 4], { bins: 2 }); // → 0.2747
 */
export function populationStability(
  reference: GivenNumbers,
  current: GivenNumbers,
  options: Pick<FunctionOptions, 'bins'> = {},
): number {
  refuseOptions('populationStability', options, ['weights', 'groups', 'evalSampleRate', 'classes', 'binEdges']);
  if ((options as FunctionOptions).binning === 'uniform') refuseOptions('populationStability', options, ['binning']);
  checkOptions(options, REPORT_EFFECTS);
  const before = bandsOf(reference, 'reference', calibrationQuery(options));
  const edges = edgesBetween(before);
  const after = allBands(bandsOf(current, 'current', { reader: 'scoreBands', parameter: 0, edges }), edges.length + 1);
  if (edges.length === 0 && options.bins !== 1) {
    const message = 'ties leave the reference one bin, so the index is 0 whatever the current scores: use more bins';
    warn('populationStability', { code: 'ONE_BIN', message });
  }
  return before.bands.toReversed().reduce((sum, { negative }, bin) => {
    const [was, is] = [negative / reference.length, after[bin].negative / current.length];
    return sum + (is - was) * Math.log(is / was);
  }, 0);
}
