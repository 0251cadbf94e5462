import type { Column, NumberColumn } from '../columns/types.js';
import { RanksumError } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { FunctionOptions } from '../options/types.js';
import type { OperatingPoint } from '../results.js';
import { readOnce } from './one-shot.js';

/** Truth comes first. An undefined metric is NaN, and bad input throws a RanksumError. */
export type MetricFunction<Second = NumberColumn, Result = number> = (
  labels: Column,
  scores: Second,
  options?: FunctionOptions,
) => Result;

function scalar<Second extends Column = NumberColumn>(name: string): MetricFunction<Second> {
  return (labels, second, options = {}) => readOnce(name, labels, second, options).outcome.value;
}

function operatingPoint(name: string): MetricFunction<NumberColumn, OperatingPoint> {
  return (labels, scores, options = {}) => {
    const { value, threshold = Number.NaN } = readOnce(name, labels, scores, options).outcome;
    return { value, threshold };
  };
}

/** The chance that a positive outranks a negative, a tie counting half. With `maxFpr`, the standardised partial area. */
export const rocAuc = scalar('rocAuc');
/** The step sum of precision × recall gained. */
export const averagePrecision = scalar('averagePrecision');
/** The widest gap between the two classes' score distributions. */
export const ks = scalar('ks');

/** The best recall whose false positive rate is at most `fpr`. */
export const recallAtFpr = operatingPoint('recallAtFpr');
/** The best recall whose precision is at least `precision`. */
export const recallAtPrecision = operatingPoint('recallAtPrecision');
export const bestFBeta = operatingPoint('bestFBeta');

export const precisionAtK = scalar('precisionAtK');
export const recallAtK = scalar('recallAtK');

// The second column is predicted labels, or scores with `threshold`.
export const accuracy = scalar<Column>('accuracy');
/** The mean recall of the classes that the labels hold. */
export const balancedAccuracy = scalar<Column>('balancedAccuracy');
export const precision = scalar<Column>('precision');
export const recall = scalar<Column>('recall');
export const falsePositiveRate = scalar<Column>('falsePositiveRate');
export const f1 = scalar<Column>('f1');
export const fBeta = scalar<Column>('fBeta');
/** Matthews' correlation coefficient. */
export const mcc = scalar<Column>('mcc');

/** In natural logarithms, with probabilities clipped to [2^-52, 1 − 2^-52]. */
export const logLoss = scalar('logLoss');
/** Log loss against soft targets. Both are row-major matrices with `classes` columns. */
export const crossEntropy: MetricFunction = (targets, probabilities, options = {}) => {
  // A report also takes a label or a probability for each row. Here either is more likely a mistake in the shape.
  if (options?.classes === undefined) throw invalidOption('crossEntropy needs the option classes');
  if (targets?.length < probabilities?.length) {
    const reason = `found ${targets.length} targets, but there are ${probabilities.length} probabilities`;
    throw new RanksumError('LENGTH_MISMATCH', reason, { column: 'labels' });
  }
  return readOnce('crossEntropy', targets, probabilities, options).outcome.value;
};
/** Log loss over the entropy of the base rate. */
export const normalizedEntropy = scalar('normalizedEntropy');
export const brierScore = scalar('brierScore');
/** Predicted over observed positives. Above 1 is over-prediction. */
export const pcoc = scalar('pcoc');
export const expectedCalibrationError = scalar('expectedCalibrationError');

// These need `groups`, and skip the groups where they are undefined.
export const groupAuc = scalar('groupAuc');
export const groupPrecision = scalar('groupPrecision');
export const groupRecall = scalar('groupRecall');
export const ndcg = scalar('ndcg');
export const meanAveragePrecision = scalar('meanAveragePrecision');
/** The mean reciprocal rank of the first relevant row. */
export const mrr = scalar('mrr');
export const hitRate = scalar('hitRate');

export const mae = scalar('mae');
/** In percent. */
export const mape = scalar('mape');
export const mse = scalar('mse');
export const rmse = scalar('rmse');
export const rmsle = scalar('rmsle');
export const r2 = scalar('r2');
