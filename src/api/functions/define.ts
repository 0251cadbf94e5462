import type { ArrowVector } from '../../columns/arrow-types.js';
import type { Column, GivenLabels, Matrix, NumberColumn } from '../../columns/types.js';
import type { Definition, Request } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import type { FunctionOptions } from '../../options/types.js';
import { checkOutcome, defineCall, type Filler } from '../calls/call.js';

/** Scores, or with `classes` a matrix of them. */
export type ScoreColumns = NumberColumn | Matrix;

// The options that several functions share.
export type OfLabels = 'positive' | 'weights' | 'evalSampleRate' | 'relevantFrom';
export type OfScale = 'logits' | 'trainSampleRate';
export type OfClasses = 'classes' | 'average' | 'task' | 'missingLabels';

/** A function that takes a task takes the labels of a multilabel one. */
type Labels<Own, First> = First | ('task' extends Own ? GivenLabels : ArrowVector);

/** Truth comes first. An undefined metric is NaN, and bad input throws a RanksumError. */
export type MetricFunction<
  Own extends keyof FunctionOptions,
  Second = ScoreColumns,
  Result = number,
  First = Column,
> = (labels: Labels<Own, First>, scores: Second | ArrowVector, options?: Pick<FunctionOptions, Own>) => Result;

/** Makes the functions that give one number, each from its metric among `metrics`. */
export function defineScalars<Name extends string, Family extends Definition, Filled>(
  metrics: Record<Name, NoInfer<Family>>,
  fill: Filler<Filled>,
  read: (filled: Filled, request: Request<Family>) => Outcome,
): <Own extends keyof FunctionOptions, Second = ScoreColumns, First = Column>(
  name: Name,
) => MetricFunction<Own, Second, number, First> {
  return (name) =>
    defineCall(name, metrics[name], fill, (filled, request: Request<Family>, columns) => {
      const outcome = read(filled, request);
      checkOutcome(outcome, columns);
      return outcome.value;
    });
}
