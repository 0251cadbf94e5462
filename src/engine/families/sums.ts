import type { Outcome, Request, SumMetric } from '../../metrics/metric.js';
import { meanOverClasses } from '../../metrics/over-classes.js';
import { pooledTotals } from '../../metrics/totals.js';
import { sumName } from '../../state/terms.js';
import { classSumsNeed, type HeadFacts, type Need, sumsNeed } from '../needs.js';
import type { Family, Opened, SliceView } from '../view.js';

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

const opened: Opened<SumMetric> = {
  estimate: (request, view) => ({
    ...outcomeOf(request, view),
    without: (fold) => outcomeOf(request, view, fold).value,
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
