// The first column is the targets y, and the second the predictions ŷ.
import type { NumberColumn } from '../../columns/types.js';
import { regressionMetrics } from '../../metrics/regression.js';
import { finishAllSums } from '../../read/families/sums.js';
import { moments } from '../../state/moments.js';
import { sums } from '../../state/sums.js';
import { fillStates } from '../calls/rows.js';
import { defineScalars } from './define.js';

const scalar = defineScalars(regressionMetrics, fillStates({ sums, moments }), finishAllSums);

/**
 * The mean of |ŷ − y|.
 * @example mae([1, 2], [2, 5]); // → 2
 */
export const mae = scalar<'weights', NumberColumn>('mae');

/**
 * 100 × the mean of |ŷ − y| / |y|.
 * @example mape([1, 2], [2, 5]); // → 125
 */
export const mape = scalar<'weights' | 'zeroTargets', NumberColumn>('mape');

/**
 * The mean of (ŷ − y)².
 * @example mse([1, 2], [2, 5]); // → 5
 */
export const mse = scalar<'weights', NumberColumn>('mse');

/**
 * √(the mean of (ŷ − y)²).
 * @example rmse([1, 2], [2, 5]); // → 2.2361
 */
export const rmse = scalar<'weights', NumberColumn>('rmse');

/**
 * √(the mean of (ln(1 + ŷ) − ln(1 + y))²).
 * @example rmsle([1, 2], [2, 5]); // → 0.5678
 */
export const rmsle = scalar<'weights', NumberColumn>('rmsle');

/**
 * 1 − Σ (ŷ − y)² / Σ (y − mean y)².
 * @example r2([1, 2, 3], [1, 2, 4]); // → 0.5
 */
export const r2 = scalar<'weights', NumberColumn>('r2');

/**
 * 100 × Σ |ŷ − y| / Σ |y|.
 * @example wape([0, 8], [1, 5]); // → 50
 */
export const wape = scalar<'weights', NumberColumn>('wape');

/**
 * The mean of q × max(y − ŷ, 0) + (1 − q) × max(ŷ − y, 0), where q is `quantile`.
 * @example pinballLoss([1, 5], [2, 2], { quantile: 0.9 }); // → 1.4
 */
export const pinballLoss = scalar<'weights' | 'quantile', NumberColumn>('pinballLoss');

/**
 * The mean of 2 (y^(2 − p) / ((1 − p)(2 − p)) − y ŷ^(1 − p) / (1 − p) + ŷ^(2 − p) / (2 − p)), where p is `power`, or of
 * its limit at 1 (Poisson) and 2 (gamma). At 0 it is the squared error.
 * @example tweedieDeviance([0, 4], [1, 1], { power: 1.5 }); // → 4
 */
export const tweedieDeviance = scalar<'weights' | 'power', NumberColumn>('tweedieDeviance');
