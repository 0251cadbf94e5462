import { isNested } from '../../columns/given.js';
import type { Column, Matrix, NumberColumn } from '../../columns/types.js';
import { option, RanksumError } from '../../errors.js';
import { levelMetrics, probabilityMetrics } from '../../metrics/probabilities.js';
import { invalidOption } from '../../options/rules.js';
import type { FunctionOptions } from '../../options/types.js';
import { readClasses } from '../../partial/read-rows.js';
import { finishAllSums } from '../../read/families/sums.js';
import { classSums } from '../../state/class-sums.js';
import { sums } from '../../state/sums.js';
import { fillStates } from '../calls/rows.js';
import {
  defineScalars,
  type MetricFunction,
  type OfClasses,
  type OfLabels,
  type OfScale,
  type ScoreColumns,
} from './define.js';

const fill = fillStates({ sums, classSums }, readClasses);
const scalar = defineScalars({ ...probabilityMetrics, ...levelMetrics }, fill, finishAllSums);
const ofMatrices = scalar<'classes' | 'logits' | 'weights', ScoreColumns, Column | Matrix>('crossEntropy');

type OfProbabilities = OfLabels | OfScale | 'softLabels' | OfClasses;

/**
 * The mean of −ln(the probability given to the true class), with probabilities clipped to [2^-52, 1 − 2^-52].
 * @example logLoss([1, 0], [0.9, 0.2]); // → 0.1643
 */
export const logLoss = scalar<OfProbabilities>('logLoss');

function valuesIn(matrix: { length: number }, classes: NonNullable<FunctionOptions['classes']>): number {
  return matrix?.length * (isNested(matrix) ? (typeof classes === 'number' ? classes : classes.length) : 1);
}

/**
 * The mean of −Σ target × ln(probability) over each row's classes. Both are matrices with `classes` columns.
 * @example crossEntropy([[0.8, 0.2]], [[0.6, 0.4]], { classes: 2 }); // → 0.5919
 */
export const crossEntropy: MetricFunction<'classes' | 'logits' | 'weights', ScoreColumns, number, Column | Matrix> = (
  targets,
  probabilities,
  options = {},
) => {
  // A report also takes a label or a probability for each row. Here either is more likely a mistake in the shape.
  const classes = options?.classes ?? undefined;
  if (classes === undefined) throw invalidOption(`crossEntropy needs the option ${option('classes')}`, 'classes');
  const [found, expected] = [targets, probabilities].map((matrix) => valuesIn(matrix, classes));
  if (found < expected) {
    const reason = `found ${found} targets, but there are ${expected} probabilities`;
    throw new RanksumError('LENGTH_MISMATCH', reason, { column: 'labels' });
  }
  return ofMatrices(targets, probabilities, options);
};

/**
 * Log loss over the entropy of the base rate. Below 1 beats always predicting that rate.
 * @example normalizedEntropy([1, 0], [0.9, 0.2]); // → 0.237
 */
export const normalizedEntropy = scalar<OfProbabilities | 'baseRate'>('normalizedEntropy');

/**
 * The mean of (probability − label)².
 * @example brierScore([1, 0], [0.9, 0.2]); // → 0.025
 */
export const brierScore = scalar<OfProbabilities>('brierScore');

/**
 * Predicted over observed: Σ probability / Σ label. Above 1 is over-prediction. With the task 'regression', Σ ŷ / Σ y.
 * @example pcoc([1, 0], [0.9, 0.2]); // → 1.1
 */
export const pcoc = scalar<OfProbabilities>('pcoc');

/**
 * Σ weight over the positive rows.
 * @example positives([1, 0, 1], [0.9, 0.2, 0.4]); // → 2
 */
export const positives = scalar<OfLabels | 'softLabels', NumberColumn>('positives');

/**
 * Σ weight × label / Σ weight: the positive rate or, with the task 'regression', the mean target.
 * @example meanLabel([1, 0, 1, 1], [0.9, 0.2, 0.4, 0.5]); // → 0.75
 */
export const meanLabel = scalar<OfLabels | 'softLabels' | 'task', NumberColumn>('meanLabel');

/**
 * Σ weight × score / Σ weight, after `logits` and `trainSampleRate`.
 * @example meanScore([1, 0, 1], [0.9, 0.2, 0.4]); // → 0.5
 */
export const meanScore = scalar<OfLabels | OfScale | 'task', NumberColumn>('meanScore');

/**
 * Σ weight, which without weights is the number of rows.
 * @example totalWeight([1, 0], [0.9, 0.2], { weights: [2, 0.5] }); // → 2.5
 */
export const totalWeight = scalar<OfLabels | 'classes' | 'task'>('totalWeight');
