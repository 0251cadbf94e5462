// The labels that a metric cannot read, although another metric of the job can.
import { HARD_LABELS } from '../columns/numbers.js';
import { option } from '../errors.js';
import { type Outcome, type Request, refusedBy, rowsText } from '../metrics/metric.js';
import { setOutcome } from './estimates.js';
import { findDecider, type ModelFacts } from './specs.js';
import type { ModelView } from './view.js';

/** The slice's rows whose label is between 0 and 1. */
export function softRows({ model, reading }: ModelView, slice: number): number {
  return model.meaning === 'soft' ? reading.tally.counts.otherLabels[slice] : 0;
}

/** Whether the labels are grades other than 0 and 1, and no option says which of them are positive. */
export function gradesAsClasses({ model, reading }: ModelView): boolean {
  const hasGrades = model.meaning === 'grade' && reading.tally.counts.otherLabels[0] > 0;
  return hasGrades && model.settings.relevantFrom === undefined;
}

/** Whether a metric takes each row as positive or negative. */
export function readsTwoClasses({ metric }: Request, model: ModelFacts): boolean {
  if (metric.family === 'groups') return metric.binary;
  if (metric.family === 'decisions') return findDecider(model) === 'threshold';
  return metric.name !== 'meanScore' && metric.name !== 'totalWeight';
}

/** A metric of two classes refuses grades, even when another metric of the job reads them. */
const GRADED = refusedBy(
  'GRADES_AS_CLASSES',
  `it needs two classes, but the labels are grades: set ${option('relevantFrom')} to the least one that is positive`,
  { code: 'INVALID_LABEL', option: 'relevantFrom' },
);

function softOutcome(count: number): Outcome {
  const remedy = 'round the labels, or use a metric of probabilities, such as logLoss';
  const message = `undefined: it needs labels of 0 or 1, but ${rowsText(count)} had a soft one: ${remedy}`;
  return { value: Number.NaN, notes: [{ code: 'SOFT_LABELS', message, count }], outside: HARD_LABELS };
}

/** Makes a metric undefined in each slice whose labels it cannot read. */
export function checkLabels(view: ModelView): void {
  const { model, reading } = view;
  for (const [request, estimates] of view.columns()) {
    if (request.options.task === 'binary' && gradesAsClasses(view) && readsTwoClasses(request, model))
      for (const slice of reading.slices) setOutcome(estimates, slice, GRADED);
    if (request.metric.soft || softRows(view, 0) === 0) continue;
    for (const slice of reading.slices)
      if (softRows(view, slice) > 0) setOutcome(estimates, slice, softOutcome(softRows(view, slice)));
  }
}
