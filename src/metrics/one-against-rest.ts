import { quote } from '../errors.js';
import type { Needs } from '../partial/needs.js';
import type { Sketch } from '../state/sketch.js';
import type { Sweep } from '../sweep/sweep.js';
import { type OrderMetric, type Outcome, type Request, undefinedBy } from './metric.js';

/** A histogram once swept. */
export interface Swept {
  sweep: Sweep;
  sketch?: Sketch;
}

export function orderOutcome(request: Request<OrderMetric>, { sweep, sketch }: Swept, needs: Needs): Outcome {
  const outcome = request.metric.finish(sweep, request);
  if (!sketch || Number.isNaN(outcome.value)) return outcome;
  return { ...outcome, bounds: request.metric.bound?.(outcome.value, sketch, sweep, needs.weighted) };
}

/** The mean of a metric over the classes, each against the rest: equal, or weighted by the class's rows. */
export function meanOverClasses(request: Request<OrderMetric>, byClass: Swept[], needs: Needs): Outcome {
  const terms = byClass
    .map((swept, index) => ({
      ...orderOutcome(request, swept, needs),
      name: needs.classes?.[index],
      weight: request.options.average === 'weighted' ? swept.sweep.totals.positive : 1,
    }))
    .filter(({ weight }) => weight > 0);
  const lacking = terms.find(({ value }) => Number.isNaN(value));
  if (lacking)
    return undefinedBy('ONE_CLASS', `undefined: no row, or every row, is of the class ${quote(lacking.name)}`);
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  const mean = (part: (term: Outcome) => number): number =>
    terms.reduce((sum, term) => sum + term.weight * part(term), 0) / total;
  const value = mean((term) => term.value);
  if (!terms[0].bounds) return { value };
  return { value, bounds: [mean((term) => term.bounds?.[0] ?? 0), mean((term) => term.bounds?.[1] ?? 1)] };
}
