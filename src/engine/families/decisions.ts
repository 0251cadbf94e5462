import { admitLabel } from '../../columns/labels.js';
import { finishDecisions } from '../../metrics/decisions.js';
import type { DecisionMetric, Request } from '../../metrics/metric.js';
import { deciderOf, decisionsNeeds } from '../needs.js';
import { type Family, isAveraged, type Opened, type SliceView } from '../view.js';

/** Rows that were stored for another metric may have any classes. */
function checkTwoClasses(view: SliceView): void {
  const seen = { binary: [], booleans: false };
  for (const { name } of view.table().classes) admitLabel(name, seen, view.head.settings.positive);
}

/** Whether the value is of the positive class of two. */
function isOfPositive({ metric, options, className }: Request<DecisionMetric>): boolean {
  return metric.ofPositive && className === undefined && !isAveraged(options);
}

const opened: Opened<DecisionMetric> = {
  estimate(request, view) {
    if (isOfPositive(request) && deciderOf(view.head) === 'given') checkTwoClasses(view);
    const without = (fold: number): number => finishDecisions(view.table(fold), request).value;
    return view.undecided() ?? { ...finishDecisions(view.table(), request), without };
  },
};

export const decisionsFamily: Family<DecisionMetric> = {
  needs(request, head) {
    const [{ state, reads }, ...others] = decisionsNeeds(head, request.metric.readsMistakes === true);
    const isOfTwo = reads.includes('truth') && isOfPositive(request);
    return [{ state, reads: isOfTwo ? [...reads, 'twoClasses'] : reads }, ...others];
  },
  open: () => opened,
};
