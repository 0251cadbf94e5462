import { option, quote } from '../errors.js';
import type { TermName } from '../state/terms.js';
import { type Asked, NO_POSITIVES, type Outcome, type Request, type SumMetric, undefinedBy } from './metric.js';
import { pooledTotals, type Totals } from './totals.js';

/** What one class against the rest gives. */
export interface ClassOutcome {
  /** The weight of the class's rows. */
  support: number;
  outcome: Outcome;
}

/** The mean of a metric over the classes, each against the rest: equal, or weighted by the class's rows. */
export function meanOverClasses({ options }: Asked, byClass: readonly ClassOutcome[]): Outcome {
  const terms = byClass
    .map(({ support, outcome }, index) => ({ index, outcome, weight: options.average === 'weighted' ? support : 1 }))
    .filter(({ weight }) => weight > 0);
  if (terms.length === 0) return NO_POSITIVES;
  const lacking = terms.find(({ outcome }) => Number.isNaN(outcome.value));
  if (lacking?.outcome.outside) return lacking.outcome;
  if (lacking) {
    const name = quote(options.classes?.[lacking.index]);
    const present = byClass.filter(({ support }) => support > 0);
    const isOnlyOfAbsent = present.length > 0 && present.every(({ outcome }) => !Number.isNaN(outcome.value));
    const remedy = isOnlyOfAbsent
      ? `: to leave out the classes without rows, set ${option('average', 'weighted')}`
      : '';
    return undefinedBy('ONE_CLASS', `undefined: no row, or every row, is of the class ${name}${remedy}`);
  }
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  const mean = (part: (outcome: Outcome) => number): number =>
    terms.reduce((sum, { weight, outcome }) => sum + weight * part(outcome), 0) / total;
  const value = mean((outcome) => outcome.value);
  if (!terms[0]?.outcome.bounds) return { value };
  return { value, bounds: [mean(({ bounds }) => bounds?.[0] ?? 0), mean(({ bounds }) => bounds?.[1] ?? 1)] };
}

/** A metric of sums in a multilabel task, where each class has its own. */
export function finishClassSums(request: Request<SumMetric>, byClass: readonly Totals<TermName>[]): Outcome {
  const { metric, options, className } = request;
  if (className !== undefined) return metric.finish(byClass[options.classes?.indexOf(className) as number], request);
  const pooled = metric.finish(pooledTotals(byClass), request);
  if (options.average === 'micro' || Number.isNaN(pooled.value)) return pooled;
  const outcomes = byClass.map((own) => ({ support: own.sum('positive'), outcome: metric.finish(own, request) }));
  return { notes: pooled.notes, ...meanOverClasses(request, outcomes) };
}
