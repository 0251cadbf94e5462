import { admitLabel } from '../../columns/labels.js';
import type { ClassRow, ClassTable } from '../../metrics/class-table.js';
import { finishDecisions } from '../../metrics/decisions.js';
import type { DecisionMetric, Request } from '../../metrics/metric.js';
import { deciderOf, decisionsNeeds } from '../needs.js';
import { type Basis, type Family, isAveraged, type Opened, type SliceView } from '../view.js';

/** Rows that were stored for another metric may have any classes. */
function checkTwoClasses(view: SliceView): void {
  const seen = { binary: [], booleans: false };
  for (const { name } of view.table().classes) admitLabel(name, seen, view.head.settings.positive);
}

/** Whether the value is of the positive class of two. */
function isOfPositive({ metric, options, className }: Request<DecisionMetric>): boolean {
  return metric.ofPositive && className === undefined && !isAveraged(options);
}

type RestsOn = NonNullable<DecisionMetric['restsOn']>;

/** The weight of a class's rows that a metric rests on, and their name. */
const BASES: Record<RestsOn, [weigh: (row: ClassRow) => number, what: string]> = {
  positives: [({ tp, fn }) => tp + fn, 'positive rows'],
  negatives: [({ fp, tn }) => fp + tn, 'negative rows'],
  flagged: [({ tp, fp }) => tp + fp, 'flagged rows'],
  bothClasses: [({ tp, fp, fn, tn }) => Math.min(tp + fn, fp + tn), 'rows of the rarer class'],
};

/** The rows of the one class that a metric is of, or else of the rarest in its mean. */
function findBasis({ metric, options, className }: Request<DecisionMetric>, view: SliceView): Basis | undefined {
  const { classes, positive } = view.table();
  const name = className ?? positive?.name;
  if (!metric.restsOn || (name === undefined && options.average !== undefined && options.average !== 'macro'))
    return undefined;
  const [weigh, what] = BASES[metric.restsOn];
  const rarest = classes.reduce((least, row) => (weigh(row) < weigh(least) ? row : least));
  const weightIn = (table: ClassTable): number => {
    const row = table.classes.find((own) => own.name === (name ?? rarest.name));
    return weigh(row ?? { name: '', tp: 0, fp: 0, fn: 0, tn: table.total });
  };
  const whole = weightIn(view.table());
  const weights = view.sums.byFold('weight').map((weight, fold) => {
    const own = weight > 0 ? whole - weightIn(view.table(fold)) : 0;
    return own > 1e-12 * whole ? own : 0;
  });
  return { weights, what, classes: name === undefined ? classes.length : undefined };
}

const opened: Opened<DecisionMetric> = {
  estimate(request, view) {
    if (isOfPositive(request) && deciderOf(view.head) === 'given') checkTwoClasses(view);
    const without = (fold: number): number => finishDecisions(view.table(fold), request).value;
    return (
      view.undecided(false) ?? {
        ...finishDecisions(view.table(), request),
        without,
        basis: () => findBasis(request, view),
      }
    );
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
