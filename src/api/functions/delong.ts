import { targetColumnsOf } from '../../columns/given.js';
import { shapeOf } from '../../columns/shape.js';
import type { GivenKeys, GivenNumbers, NumberColumn, TargetColumns } from '../../columns/types.js';
import type { Job } from '../../engine/job.js';
import { layoutOf } from '../../engine/layout.js';
import { option, RanksumError, relocate } from '../../errors.js';
import { parseMetricName } from '../../metrics/names.js';
import { invalidOption } from '../../options/rules.js';
import type { FunctionOptions } from '../../options/types.js';
import { modelColumn } from '../../partial/read-rows.js';
import type { AucInterval, AucTest } from '../../results.js';
import { aucInterval } from '../../uncertainty/delong.js';
import { readColumns, settingsOfCall } from '../call.js';
import { refuseOptions, sweepOnce } from './curves.js';
import type { MetricFunction } from './define.js';

type OfDeLong = 'positive' | 'level' | 'relevantFrom';

const SIDES = ['baseline', 'candidate'];

function checkOptions(name: string, options: FunctionOptions): FunctionOptions {
  refuseOptions(name, options, ['weights', 'evalSampleRate', 'classes', 'maxFpr']);
  if (options.groups === undefined) return options;
  const remedy = `for an interval by group, use evaluate or compare with ${option('intervals')}`;
  throw invalidOption(`${name} takes the rows as independent, so it does not take groups: ${remedy}`, 'groups');
}

/**
 * The AUC with DeLong's variance, and the interval AUC ± z √variance. The rows are taken as independent.
 * Without variance, as for an AUC of 1, the ends are NaN.
 * @example rocAucInterval([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3]).variance; // → 0.125
 */
export const rocAucInterval: MetricFunction<OfDeLong, NumberColumn, AucInterval> = (labels, scores, given = {}) => {
  const options = checkOptions('rocAucInterval', given);
  const query = () => ({ reader: 'placements', parameter: 0 }) as const;
  const { value, finding } = sweepOnce(['rocAucInterval', 'rocAuc'], labels, scores, options, query);
  return aucInterval(value, finding, options.level);
};

function asSide(error: unknown, model?: number): unknown {
  if (!(error instanceof RanksumError)) return error;
  const side = SIDES.find((_, own) => error.column === modelColumn('scores', model === undefined ? own : own - model));
  return side ? relocate(error, { column: side }) : error;
}

/**
 * DeLong's paired test of two models' scores on the same rows: z = (candidate's AUC − baseline's) / its standard error.
 * @example compareRocAuc([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], [0.8, 0.4, 0.7, 0.1]).difference; // → 0.25
 */
export function compareRocAuc(
  labels: GivenKeys,
  baseline: GivenNumbers,
  candidate: GivenNumbers,
  options?: Pick<FunctionOptions, OfDeLong>,
): AucTest;
export function compareRocAuc(
  labels: GivenKeys,
  baseline: GivenNumbers,
  candidate: GivenNumbers,
  options?: FunctionOptions,
): AucTest;
export function compareRocAuc(
  labels: GivenKeys,
  baseline: GivenNumbers,
  candidate: GivenNumbers,
  given: FunctionOptions = {},
): AucTest {
  const settings = settingsOfCall(
    'compareRocAuc',
    parseMetricName('totalWeight').metric,
    checkOptions('compareRocAuc', given),
  );
  const [before, after] = [baseline, candidate].map((scores, model) => {
    try {
      return targetColumnsOf({ labels, scores: scores ?? null }, 1, false);
    } catch (error) {
      throw asSide(error, model);
    }
  });
  const columns: TargetColumns = {
    ...before,
    scores: [...before.scores, ...after.scores],
    predicted: [undefined, undefined],
  };
  const job: Job = { form: 'function', targets: [{ heads: [{ settings }, { settings }], baseline: 0 }] };
  try {
    const { agenda, tests } = readColumns(job, columns, layoutOf(job, [shapeOf(columns)]));
    const test = agenda.untestable ?? (tests.get(1) as AucTest | string);
    if (typeof test === 'string') throw invalidOption(`there is no paired DeLong test: ${test}`);
    return test;
  } catch (error) {
    throw asSide(error);
  }
}
