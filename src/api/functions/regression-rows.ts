// The regression functions that sort. The first column is the targets y, and the second the predictions ŷ.
import type { NumberColumn } from '../../columns/types.js';
import { regressionRowMetrics } from '../../metrics/regression-rows.js';
import { finishWholeRows, keepSteps } from '../calls/rows.js';
import { defineScalars } from './define.js';

const scalar = defineScalars(regressionRowMetrics, keepSteps(), finishWholeRows);

/**
 * The median of |ŷ − y|. Where exactly half the weight lies on each side, it is the mean of the two nearest errors.
 * @example medianAbsoluteError([1, 2, 3], [2, 5, 90]); // → 3
 */
export const medianAbsoluteError = scalar<'weights', NumberColumn>('medianAbsoluteError');

/**
 * XAUC: of the pairs of rows with different targets, the share that the predictions order rightly. A tie counts ½.
 * @example concordance([1, 2, 3], [1, 5, 4]); // → 0.6667
 */
export const concordance = scalar<'weights', NumberColumn>('concordance');
