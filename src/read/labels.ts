// The labels that a metric cannot read, although another metric of the job can.

import { option } from '../errors.js';
import { type Outcome, refusedBy, rowsText, undefinedBy } from '../metrics/outcome.js';
import { findDecider } from './specs.js';
import { type MetricColumn, type ModelView, setOutcome } from './view.js';

/** The slice's rows whose label is between 0 and 1. */
export function countSoftRows({ model, tally }: ModelView, slice: number): number {
  return model.meaning === 'soft' ? tally.counts.otherLabels[slice] : 0;
}

/** The metrics that take each row as positive or negative, where the labels are grades and no option says which is which. */
export function listGradesAsClasses({ model, tally, columns }: ModelView): MetricColumn[] {
  if (model.meaning !== 'grade' || tally.counts.otherLabels[0] === 0 || model.settings.relevantFrom !== undefined)
    return [];
  return columns.filter(({ request: { metric } }) => {
    if (metric.family === 'groups') return metric.binary;
    if (metric.family === 'decisions') return findDecider(model) === 'threshold';
    return metric.name !== 'meanScore' && metric.name !== 'totalWeight';
  });
}

const GRADED = refusedBy(
  'GRADES_AS_CLASSES',
  `it needs two classes, but the labels are grades: set ${option('relevantFrom')} to the least one that is positive`,
  { code: 'INVALID_LABEL', option: 'relevantFrom' },
);

function refuseSoft(count: number): Outcome {
  const remedy = 'round the labels, or use a metric of probabilities, such as logLoss';
  const reason = `it needs labels of 0 or 1, but ${rowsText(count)} had a soft one: ${remedy}`;
  return undefinedBy('SOFT_LABELS', reason, count);
}

/** Makes a metric undefined in each slice whose labels it cannot read. */
export function checkLabels(view: ModelView): void {
  for (const column of view.model.settings.task === 'binary' ? listGradesAsClasses(view) : [])
    for (const slice of view.slices) setOutcome(column, slice, GRADED);
  const hard = view.columns.filter(({ request }) => !request.metric.soft);
  for (const slice of countSoftRows(view, 0) > 0 ? view.slices : []) {
    const count = countSoftRows(view, slice);
    if (count > 0) for (const column of hard) setOutcome(column, slice, refuseSoft(count));
  }
}
