// The loop over slices and folds, for the metrics that are a formula over a few sums or counts.

import type { ClassTable } from '../../metrics/class-table.js';
import type { Definition, Request } from '../../metrics/metric.js';
import { type Basis, type Outcome, subtractOthers } from '../../metrics/outcome.js';
import type { Totals } from '../../metrics/totals.js';
import type { Work } from '../../work.js';
import { eachWithPauses } from '../platform.js';
import { type MetricColumn, type ModelView, setOutcome } from '../view.js';

/** What a state holds of a slice, whole or without a fold. It is valid until the next call. */
export type SliceReader<Input> = (slice: number, without?: number) => Input;

/** A basis whose folds are still to be weighed. */
export interface Weighing<Input> extends Omit<Basis, 'weights'> {
  weigh(input: Input): number;
}

export interface Formula<Input, Family extends Definition> {
  source: SliceReader<Input>;
  finish(input: Input, request: Request<Family>): Outcome;
  findBasis(whole: Input, request: Request<Family>): Weighing<Input> | undefined;
}

/** With more classes, one fold takes long enough for a pause. */
const FEW_CLASSES = 256;

/** All metrics read a fold's input in turn, since with many classes only one such input fits in memory. */
function* leaveOutFolds<Input extends Totals | ClassTable, Family extends Definition>(
  [slice, foldWeights]: [number, number[]],
  columns: MetricColumn<Family>[],
  { source, finish, findBasis }: Formula<Input, Family>,
): Work {
  const whole = source(slice);
  const found = columns.map((column) => {
    const weighing = findBasis(whole, column.request);
    const [replicates, weights] = [foldWeights.map(() => Number.NaN), foldWeights.map(() => 0)];
    const basis = weighing && { weights, what: weighing.what, classes: weighing.classes };
    setOutcome(column, slice, { ...finish(whole, column.request), replicates, basis });
    return { request: column.request, replicates, weights, weighing, total: weighing?.weigh(whole) ?? 0 };
  });
  for (let fold = 0; fold < foldWeights.length; fold++) {
    if (foldWeights[fold] === 0) continue;
    const others = source(slice, fold);
    for (const { request, replicates, weights, weighing, total } of found) {
      replicates[fold] = finish(others, request).value;
      if (weighing) weights[fold] = subtractOthers(total, weighing.weigh(others));
    }
    if (others.classes.length > FEW_CLASSES) yield 0;
  }
  yield 0;
}

export function* fillColumns<Input extends Totals | ClassTable, Family extends Definition>(
  { slices, intervals, sums }: ModelView,
  columns: MetricColumn<Family>[],
  formula: Formula<Input, Family>,
): Work {
  if (intervals)
    for (const slice of slices) yield* leaveOutFolds([slice, sums.moveTo(slice).byFold('weight')], columns, formula);
  else
    yield* eachWithPauses(slices.length, (at) => {
      const whole = formula.source(slices[at]);
      for (let own = 0; own < columns.length; own++)
        setOutcome(columns[own], slices[at], formula.finish(whole, columns[own].request));
    });
}
