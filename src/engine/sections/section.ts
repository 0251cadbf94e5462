import type { Request } from '../../metrics/metric.js';
import type { Findings, Report } from '../../results.js';
import type { Query } from '../../sweep/sweep.js';
import type { HeadFacts, Need } from '../needs.js';
import type { Estimate, SliceView } from '../view.js';

/** A table or a set of curves that `include` adds to a report. */
export interface Section {
  /** Undefined where the head has no such thing. */
  needs(head: HeadFacts, requests: readonly Request[], isOptional: boolean): Need[] | undefined;
  /** What it reads from the sweep of a slice. It must ask the same of every slice but slice 0. */
  queries?(head: HeadFacts, slice: number): Query[];
  /** Whether it needs each row to be of one class, which soft labels are not. */
  readsClasses: boolean;
  /** The fields that it adds for a slice. `estimates` are those of the head's metrics. */
  fields(
    view: SliceView,
    estimates: readonly Estimate[],
    isOptional: boolean,
  ): Partial<Findings & Pick<Report, 'curves'>>;
}

/** Grades have no curves and no confusion matrix, unless a metric reads them as two classes. */
export function hasOnlyGrades({ meaning, settings }: HeadFacts, requests: readonly Request[]): boolean {
  const readsGrades = ({ metric }: Request): boolean => metric.family === 'groups' && !metric.binary;
  return meaning === 'grade' && settings.relevantFrom === undefined && requests.every(readsGrades);
}
