import { withoutArrow } from '../../columns/given.js';
import { isColumn } from '../../columns/lists.js';
import { checkFloats, SCORES, toFloats } from '../../columns/numbers.js';
import type { GivenNumbers } from '../../columns/types.js';
import { quote, RanksumError } from '../../errors.js';
import { measureStability, type SweepSample } from '../../metrics/stability.js';
import { checkOptions, REPORT_EFFECTS } from '../../options/settings.js';
import { OPTIONS } from '../../options/table.js';
import type { FunctionOptions } from '../../options/types.js';
import { bandReaders } from '../../sweep/bands.js';
import { sweepRows } from '../../sweep/sweep.js';
import { runNow } from '../../work.js';
import { refuseOptions } from '../calls/call.js';

function readSample(given: GivenNumbers, column: string): SweepSample {
  const values = withoutArrow(given);
  if (!isColumn(values))
    throw new RanksumError('INVALID_SCORE', `expected an array, found ${quote(values)}`, { column });
  if (values.length === 0) throw new RanksumError('EMPTY_INPUT', 'there are no rows', { column });
  const domain = { ...SCORES, column };
  const scores = toFloats(values, domain);
  checkFloats(scores, domain);
  const chunks = [{ scores, positives: new Uint8Array(scores.length) }];
  return (questions) => sweepRows(chunks, questions, bandReaders);
}

/**
 * The population stability index: Σ (c − r) ln(c / r) over `bins` quantile bins of the reference, where r and c are a
 * bin's shares of the two samples. A tie that is larger than a bin is one of its own. It is Infinity if only one sample
 * has scores in some bin.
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
  const bins = options.bins ?? OPTIONS.bins.default;
  return runNow(measureStability(readSample(reference, 'reference'), readSample(current, 'current'), bins));
}
