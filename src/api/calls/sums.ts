// The functions that are read from sums.

import type { Outcome, Request, SumMetric } from '../../metrics/metric.js';
import { finishClassSums } from '../../metrics/over-classes.js';
import { SliceSums } from '../../metrics/totals.js';
import { readClasses } from '../../partial/read-rows.js';
import { formsRead, type ModelFacts, metricSumsSpecs, type RowForm } from '../../read/specs.js';
import { type ClassSumsSpec, classSums, specOfOneClass } from '../../state/class-sums.js';
import { foldMoments, moments } from '../../state/moments.js';
import type { Rows } from '../../state/state.js';
import { type SumsSpec, sums } from '../../state/sums.js';
import { termOf } from '../../state/terms.js';
import { checkOutcome, type Run } from './call.js';
import { BORROWED, type RowNeeds, rowReader } from './rows.js';

/** Reads the true and predicted classes that a state takes. */
export function classReader(reads: RowForm[]): RowNeeds['readKeys'] {
  const predicted = [(['given', 'highest'] as const).find((source) => reads.includes(source))];
  const truth = reads.includes('truth');
  return (rows, columns, labels, seen) => readClasses(rows, columns, { labels, truth, predicted }, seen);
}

const MOMENTS = { kind: 'moments', folds: 1 } as const;

/** A state that is being filled. It gives one set of sums, or in a multilabel task one for each class. */
export interface FillingSums {
  add(rows: Rows): void;
  read(): SliceSums[];
}

export function startSums(spec: SumsSpec | ClassSumsSpec, withMoments = false): FillingSums {
  if (spec.kind === 'classSums') {
    const data = classSums.empty(spec);
    return {
      add: (rows) => classSums.update(data, rows, spec, BORROWED),
      read: () => Array.from({ length: spec.width }, (_, own) => new SliceSums(data, specOfOneClass(spec), own)),
    };
  }
  const [data, spread] = [sums.empty(spec), withMoments ? moments.empty(MOMENTS) : undefined];
  return {
    add(rows) {
      sums.update(data, rows, spec, BORROWED);
      if (spread) moments.update(spread, rows, MOMENTS, BORROWED);
    },
    read: () => [new SliceSums(data, spec, 0, spread && foldMoments(spread, MOMENTS, 0))],
  };
}

/** Without `readerOfClasses`, it serves only labels that are numbers or of two classes. */
export function openPlainSums(
  request: Request<SumMetric>,
  model: ModelFacts,
  readerOfClasses?: typeof classReader,
): Run<Outcome> {
  const { metric, parameter } = request;
  const [state] = metricSumsSpecs(request, model);
  const reads = formsRead(state, model);
  const findsNaN = state.terms.some((name) => termOf(name).term.reads === undefined);
  const read = rowReader(request, model, { reads, findsNaN, readKeys: readerOfClasses?.(reads) });
  return (columns) => {
    const filling = startSums(state, metric.moments);
    read(columns, filling.add);
    const totals = filling.read().map((own) => own.totals(parameter));
    const outcome = state.kind === 'sums' ? metric.finish(totals[0], request) : finishClassSums(request, totals);
    return checkOutcome(outcome, columns);
  };
}

export function openSums(request: Request<SumMetric>, model: ModelFacts): Run<Outcome> {
  return openPlainSums(request, model, classReader);
}
