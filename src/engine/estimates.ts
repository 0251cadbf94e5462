// A slice's metrics.
import { type Domain, TARGETS } from '../columns/numbers.js';
import { type Request, rowsText } from '../metrics/metric.js';
import { familyOf } from './families/index.js';
import type { Estimate, SliceView } from './view.js';

const HARD_LABELS: Domain = {
  ...TARGETS,
  expected: 'a label of 0 or 1',
  accepts: (label) => label === 0 || label === 1,
};

/** The slice's rows whose label is between 0 and 1. */
export function softRows({ head, reading, slice }: SliceView): number {
  return head.meaning === 'soft' ? reading.tally.counts.otherLabels[slice] : 0;
}

export function estimateOf(request: Request, view: SliceView): Estimate {
  const count = request.metric.soft ? 0 : softRows(view);
  if (count === 0) return view.reading.opened(familyOf(request)).estimate(request, view);
  const remedy = 'round the labels, or use a metric of probabilities, such as logLoss';
  const message = `undefined: it needs labels of 0 or 1, but ${rowsText(count)} had a soft one: ${remedy}`;
  return { value: Number.NaN, notes: [{ code: 'SOFT_LABELS', message, count }], outside: HARD_LABELS };
}
