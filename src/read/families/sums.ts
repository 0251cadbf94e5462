import type { Outcome, Request, SumMetric } from '../../metrics/metric.js';
import { finishClassSums } from '../../metrics/over-classes.js';
import type { SliceSums } from '../../metrics/totals.js';
import type { Work } from '../../work.js';
import { type Basis, type Estimates, getReplicates, setOutcome } from '../estimates.js';
import { eachWithPauses } from '../platform.js';
import { classSumsSpec, isByClass, metricSumsSpecs } from '../specs.js';
import type { Family, ModelView } from '../view.js';

/** The positives of the one class that a metric is of, or of the rarest in its mean. */
function findBasis({ options, className }: Request<SumMetric>, byClass: readonly SliceSums[]): Basis {
  const positives = (sums: SliceSums): number => sums.totals().sum('positive');
  const own =
    className === undefined
      ? byClass.reduce((least, sums) => (positives(sums) < positives(least) ? sums : least))
      : byClass[options.classes?.indexOf(className) as number];
  return { weights: own.byFold('positive'), what: 'positive rows', classes: className ? undefined : byClass.length };
}

function readMetric(view: ModelView, request: Request<SumMetric>, estimates: Estimates): Work {
  const { model, reading } = view;
  const { metric, parameter } = request;
  const classSums = isByClass(metric, model) ? view.classSums(classSumsSpec(model, [])) : undefined;
  return eachWithPauses(reading.slices, (slice) => {
    const sums = view.sums(slice);
    const byClass = classSums?.(slice);
    const finish = (without?: number): Outcome =>
      byClass
        ? finishClassSums(
            request,
            byClass.map((own) => own.totals(parameter, without)),
          )
        : metric.finish(sums.totals(parameter, without), request);
    setOutcome(estimates, slice, finish());
    if (!reading.intervals) return;
    const replicates = getReplicates(estimates, slice, model.folds);
    for (const fold of view.heldFolds(slice)) replicates[fold] = finish(fold).value;
    if (byClass && metric.restsOn) estimates.bases.set(slice, findBasis(request, byClass));
  });
}

export const sumsFamily: Family<SumMetric> = {
  needs: metricSumsSpecs,

  *tasks({ views }) {
    for (const view of views)
      for (const column of view.columns<SumMetric>('sums')) yield { rows: 0, local: () => readMetric(view, ...column) };
  },
};
