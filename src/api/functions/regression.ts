// The first column is the targets y, and the second the predictions ŷ.
import type { NumberColumn } from '../../columns/types.js';
import { scalar } from './define.js';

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
