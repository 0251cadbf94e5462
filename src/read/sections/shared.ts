import type { Request } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import type { ModelFacts } from '../specs.js';
import type { SectionFields } from '../view.js';

/** Grades have no curves and no confusion matrix, unless a metric reads them as two classes. */
export function hasOnlyGrades({ meaning, settings }: ModelFacts, requests: readonly Request[]): boolean {
  const readsGrades = ({ metric }: Request): boolean => metric.family === 'groups' && !metric.binary;
  return meaning === 'grade' && settings.relevantFrom === undefined && requests.every(readsGrades);
}

/** The notes of an undefined outcome, as the reason why a table is missing or has no rates. */
export function explainTable(table: string, { notes = [] }: Outcome): SectionFields {
  return { notes: notes.map(({ code, message }) => ({ code, message: `the ${table} table is ${message}` })) };
}
