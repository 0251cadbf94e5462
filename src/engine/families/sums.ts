import type { Outcome, Request, SumMetric } from '../../metrics/metric.js';
import { meanOverClasses } from '../../metrics/over-classes.js';
import { pooledTotals, type SliceSums } from '../../metrics/totals.js';
import { sumName } from '../../state/terms.js';
import type { Work } from '../../work.js';
import { type Basis, type Estimates, getReplicates, setOutcome } from '../estimates.js';
import { classSumsNeed, type HeadFacts, type Need, sumsNeed } from '../needs.js';
import { eachWithPauses } from '../platform.js';
import type { Family, HeadView } from '../view.js';

/** In a multilabel task, each class has sums of its own. */
function isByClass({ terms }: SumMetric, { settings }: HeadFacts): boolean {
  return settings.task === 'multilabel' && terms.length > 0;
}

function finishClasses(request: Request<SumMetric>, sums: readonly SliceSums[], without?: number): Outcome {
  const { metric, parameter, options, className } = request;
  const byClass = sums.map((own) => own.totals(parameter, without));
  if (className !== undefined) return metric.finish(byClass[options.classes?.indexOf(className) as number], request);
  const pooled = metric.finish(pooledTotals(byClass), request);
  if (options.average === 'micro' || Number.isNaN(pooled.value)) return pooled;
  const outcomes = byClass.map((own) => ({ support: own.sum('positive'), outcome: metric.finish(own, request) }));
  return { notes: pooled.notes, ...meanOverClasses(request, outcomes) };
}

/** The positives of the one class that a metric is of, or of the rarest in its mean. */
function findBasis({ options, className }: Request<SumMetric>, byClass: readonly SliceSums[]): Basis {
  const positives = (sums: SliceSums): number => sums.totals().sum('positive');
  const own =
    className === undefined
      ? byClass.reduce((least, sums) => (positives(sums) < positives(least) ? sums : least))
      : byClass[options.classes?.indexOf(className) as number];
  return { weights: own.byFold('positive'), what: 'positive rows', classes: className ? undefined : byClass.length };
}

function readMetric(view: HeadView, request: Request<SumMetric>, estimates: Estimates): Work {
  const { head, reading } = view;
  const { metric, parameter } = request;
  const classSums = isByClass(metric, head) ? view.classSums(classSumsNeed(head, [])) : undefined;
  return eachWithPauses(reading.slices, (slice) => {
    const [sums, byClass] = [view.sums(slice), classSums?.(slice)];
    const finish = (without?: number): Outcome =>
      byClass ? finishClasses(request, byClass, without) : metric.finish(sums.totals(parameter, without), request);
    setOutcome(estimates, slice, finish());
    if (!reading.intervals) return;
    const replicates = getReplicates(estimates, slice, head.folds);
    for (const fold of view.heldFolds(slice)) replicates[fold] = finish(fold).value;
    if (byClass && metric.restsOn) estimates.bases.set(slice, findBasis(request, byClass));
  });
}

export const sumsFamily: Family<SumMetric> = {
  needs({ metric, parameter }, head) {
    const names = metric.terms.map((term) => sumName(term, parameter));
    if (isByClass(metric, head)) return [classSumsNeed(head, [...names, 'positive'])];
    const moments: Need[] = metric.moments
      ? [{ state: { kind: 'moments', folds: head.folds }, reads: ['targets'] }]
      : [];
    return [sumsNeed(head, names), ...moments];
  },

  *tasks({ views }) {
    for (const view of views)
      for (const column of view.columns<SumMetric>('sums')) yield { rows: 0, here: () => readMetric(view, ...column) };
  },
};
