import type { SumMetric } from '../../metrics/metric.js';
import { sumName } from '../../state/terms.js';
import { type Need, sumsNeed } from '../needs.js';
import type { Family, Opened } from '../view.js';

const opened: Opened<SumMetric> = {
  estimate(request, { sums }) {
    const outcomeOf = (without?: number) => request.metric.finish(sums.totals(request.parameter, without), request);
    return { ...outcomeOf(), without: (fold) => outcomeOf(fold).value };
  },
};

export const sumsFamily: Family<SumMetric> = {
  needs({ metric, parameter }, head) {
    const names = metric.terms.map((term) => sumName(term, parameter));
    const moments: Need[] = metric.moments
      ? [{ state: { kind: 'moments', folds: head.folds }, reads: ['targets'] }]
      : [];
    return [sumsNeed(head, names), ...moments];
  },
  open: () => opened,
};
