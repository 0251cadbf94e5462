import { admitLabel } from '../../columns/labels.js';
import type { DecisionMetric } from '../../metrics/metric.js';
import { deciderOf, decisionsNeeds } from '../needs.js';
import { type Family, isAveraged, type Opened, type SliceView } from '../view.js';

/** Rows that were stored for another metric may have any classes. */
function checkTwoClasses(view: SliceView): void {
  const seen = { binary: [], booleans: false };
  for (const { name } of view.table().classes) admitLabel(name, seen, view.head.settings.positive);
}

const opened: Opened<DecisionMetric> = {
  estimate(request, view) {
    const { metric, options } = request;
    if (metric.ofPositive && !isAveraged(options) && deciderOf(view.head) === 'given') checkTwoClasses(view);
    const without = (fold: number): number => metric.finish(view.table(fold), request).value;
    return view.undecided() ?? { ...metric.finish(view.table(), request), without };
  },
};

export const decisionsFamily: Family<DecisionMetric> = {
  needs({ metric, options }, head) {
    const [{ state, reads }, ...others] = decisionsNeeds(head, metric.readsMistakes === true);
    const isOfTwo = reads.includes('truth') && metric.ofPositive && !isAveraged(options);
    return [{ state, reads: isOfTwo ? [...reads, 'twoClasses'] : reads }, ...others];
  },
  open: () => opened,
};
