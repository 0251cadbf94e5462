import type { Outcome, Request, SumMetric } from '../../metrics/metric.js';
import { meanOverClasses } from '../../metrics/over-classes.js';
import { pooledTotals, type SliceSums } from '../../metrics/totals.js';
import { sumName } from '../../state/terms.js';
import { classSumsNeed, type HeadFacts, type Need, sumsNeed } from '../needs.js';
import type { Basis, Family, Opened, SliceView } from '../view.js';

/** In a multilabel task, each class has sums of its own. */
function isByClass({ terms }: SumMetric, { settings }: HeadFacts): boolean {
  return settings.task === 'multilabel' && terms.length > 0;
}

function outcomeOf(request: Request<SumMetric>, view: SliceView, without?: number): Outcome {
  const { metric, parameter, options, className } = request;
  if (!isByClass(metric, view.head)) return metric.finish(view.sums.totals(parameter, without), request);
  const byClass = view.classSums(classSumsNeed(view.head, [])).map((sums) => sums.totals(parameter, without));
  if (className !== undefined) return metric.finish(byClass[options.classes?.indexOf(className) as number], request);
  const pooled = metric.finish(pooledTotals(byClass), request);
  if (options.average === 'micro' || Number.isNaN(pooled.value)) return pooled;
  const outcomes = byClass.map((own) => ({ support: own.sum('positive'), outcome: metric.finish(own, request) }));
  return { notes: pooled.notes, ...meanOverClasses(request, outcomes) };
}

/** In a multilabel task, the positives of the one class that a metric is of, or of the rarest in its mean. */
function findBasis({ metric, options, className }: Request<SumMetric>, view: SliceView): Basis | undefined {
  if (!metric.restsOn || !isByClass(metric, view.head)) return undefined;
  const byClass = view.classSums(classSumsNeed(view.head, []));
  const positives = (sums: SliceSums): number => sums.totals().sum('positive');
  const own =
    className === undefined
      ? byClass.reduce((least, sums) => (positives(sums) < positives(least) ? sums : least))
      : byClass[options.classes?.indexOf(className) as number];
  return { weights: own.byFold('positive'), what: 'positive rows', classes: className ? undefined : byClass.length };
}

const opened: Opened<SumMetric> = {
  estimate: (request, view) => ({
    ...outcomeOf(request, view),
    without: (fold) => outcomeOf(request, view, fold).value,
    basis: () => findBasis(request, view),
  }),
};

export const sumsFamily: Family<SumMetric> = {
  needs({ metric, parameter }, head) {
    const names = metric.terms.map((term) => sumName(term, parameter));
    if (isByClass(metric, head)) return [classSumsNeed(head, [...names, 'positive'])];
    const moments: Need[] = metric.moments
      ? [{ state: { kind: 'moments', folds: head.folds }, reads: ['targets'] }]
      : [];
    return [sumsNeed(head, names), ...moments];
  },
  open: () => opened,
};
