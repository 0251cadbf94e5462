import type { ArrowVector } from '../../columns/arrow-types.js';
import type { Column, GivenLabels, Matrix, NumberColumn } from '../../columns/types.js';
import { probabilityThreshold } from '../../engine/sections/thresholds.js';
import { changesScores } from '../../kernel/sums/scale.js';
import type { BareMetricName } from '../../metrics/registry.js';
import type { FunctionOptions } from '../../options/types.js';
import type { OperatingPoint } from '../../results.js';
import { call, valueOfCall } from '../call.js';

/** Scores, or with `classes` a matrix of them. */
export type Scores = NumberColumn | Matrix;
/** Predicted labels, or scores with `threshold` or `classes`. */
export type Predictions = GivenLabels;

// The options that several functions share.
export type OfLabels = 'positive' | 'weights' | 'evalSampleRate' | 'relevantFrom';
export type OfScale = 'logits' | 'trainSampleRate';
export type OfClasses = 'classes' | 'average' | 'task';

/** A function that takes a task takes the labels of a multilabel one. */
type Labels<Own, First> = First | ('task' extends Own ? GivenLabels : ArrowVector);

/**
 * Truth comes first. An undefined metric is NaN, and bad input throws a RanksumError.
 * The editor offers the options in `Own`. Any other function's options are taken too, so that one object can serve all.
 */
export interface MetricFunction<Own extends keyof FunctionOptions, Second = Scores, Result = number, First = Column> {
  (labels: Labels<Own, First>, scores: Second | ArrowVector, options?: Pick<FunctionOptions, Own>): Result;
  (labels: Labels<Own, First>, scores: Second | ArrowVector, options?: FunctionOptions): Result;
}

export function scalar<Own extends keyof FunctionOptions, Second = Scores, First = Column>(
  name: BareMetricName,
): MetricFunction<Own, Second, number, First> {
  return (labels, second, options = {}) => valueOfCall(name, labels, second, options);
}

export function operatingPoint<Own extends keyof FunctionOptions>(
  name: BareMetricName,
): MetricFunction<Own | OfLabels | OfScale, NumberColumn, OperatingPoint> {
  return (labels, scores, options = {}) => {
    const { outcome, view } = call(name, labels, scores, options);
    const { value, threshold = Number.NaN } = outcome;
    const { settings } = view.head;
    return changesScores(settings)
      ? { value, threshold, probabilityThreshold: probabilityThreshold(threshold, settings) }
      : { value, threshold };
  };
}
