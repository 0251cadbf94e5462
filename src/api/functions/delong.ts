import type { GivenKeys, GivenNumbers, NumberColumn } from '../../columns/types.js';
import { option, RanksumError, relocate } from '../../errors.js';
import { scoreTable } from '../../metrics/score-tables.js';
import { invalidOption } from '../../options/rules.js';
import type { FunctionOptions } from '../../options/types.js';
import type { AucInterval, AucTest } from '../../results.js';
import { aucInterval, pairedTest } from '../../uncertainty/delong.js';
import { runNow } from '../../work.js';
import { defineCall, refuseOptions } from '../calls/call.js';
import { defineTable, OF_TWO_CLASSES } from '../calls/order.js';
import { keepSteps } from '../calls/rows.js';
import type { MetricFunction } from './define.js';

type OfDeLong = 'positive' | 'level' | 'relevantFrom';

function checkOptions(name: string, options: FunctionOptions): FunctionOptions {
  refuseOptions(name, options, ['weights', 'evalSampleRate', 'classes', 'maxFpr']);
  if (options.groups === undefined) return options;
  const remedy = `for an interval by group, use evaluate or compare with ${option('intervals')}`;
  throw invalidOption(`${name} takes the rows as independent, so it does not take groups: ${remedy}`, 'groups');
}

const findInterval = defineTable('rocAucInterval', ({ level }) =>
  scoreTable({ reader: 'placements' }, (placements, { auc }) => aucInterval(auc, placements, level)),
);

/**
 * The AUC with DeLong's variance, and the interval AUC ± z √variance. The rows are taken as independent.
 * Without variance, as for an AUC of 1, the ends are NaN.
 * @example rocAucInterval([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3]).variance; // → 0.125
 */
export const rocAucInterval: MetricFunction<OfDeLong, NumberColumn, AucInterval> = (labels, scores, options = {}) =>
  findInterval(labels, scores, checkOptions('rocAucInterval', options));

const readModel = defineCall('compareRocAuc', OF_TWO_CLASSES, keepSteps(undefined, true), ([rows]) => rows);

/**
 * DeLong's paired test of two models' scores on the same rows: z = (candidate's AUC − baseline's) / its standard error.
 * @example compareRocAuc([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], [0.8, 0.4, 0.7, 0.1]).difference; // → 0.25
 */
export function compareRocAuc(
  labels: GivenKeys,
  baseline: GivenNumbers,
  candidate: GivenNumbers,
  options: Pick<FunctionOptions, OfDeLong> = {},
): AucTest {
  checkOptions('compareRocAuc', options);
  const [before, after] = Object.entries({ baseline, candidate }).map(([side, scores]) => {
    try {
      return readModel(labels, scores, options);
    } catch (error) {
      throw error instanceof RanksumError && error.column === 'scores' ? relocate(error, { column: side }) : error;
    }
  });
  const rows = { positives: before.positives as Uint8Array, baseline: before.scores[0], candidate: after.scores[0] };
  return runNow(pairedTest(rows, options.level));
}
