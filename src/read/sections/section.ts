import { option } from '../../errors.js';
import type { Outcome, Request } from '../../metrics/metric.js';
import type { Findings, Note, Report } from '../../results.js';
import type { StateSpec } from '../../state/kinds.js';
import type { Query } from '../../sweep/sweep.js';
import type { ModelFacts } from '../specs.js';
import type { ModelView, SweepPlace } from '../view.js';

export type Fields = Partial<Findings & Pick<Report, 'curves'>>;

/** A table or a set of curves that `include` adds to a report. */
export interface Section {
  /** Where the model has no such thing: the reason, for an error, or undefined to leave it out in silence. */
  needs(model: ModelFacts, requests: readonly Request[], isOptional: boolean): StateSpec[] | string | undefined;
  /** Optional states, which a stored partial may lack. */
  wishes?(model: ModelFacts): StateSpec[];
  /** What it reads from the sweep of a slice. It must ask the same of every slice but slice 0. */
  queries?(model: ModelFacts, place: SweepPlace, isOptional: boolean): Query[];
  /** Whether its queries for the slices depend on the sweep of all rows. */
  followsAllRows?(model: ModelFacts): boolean;
  /** Whether it needs hard labels, with one class for each row. */
  readsClasses: boolean;
  /** The fields that it adds for a slice, and any notes. */
  fields(view: ModelView, slice: number, isOptional: boolean): Fields;
}

/** Grades have no curves and no confusion matrix, unless a metric reads them as two classes. */
export function hasOnlyGrades({ meaning, settings }: ModelFacts, requests: readonly Request[]): boolean {
  const readsGrades = ({ metric }: Request): boolean => metric.family === 'groups' && !metric.binary;
  return meaning === 'grade' && settings.relevantFrom === undefined && requests.every(readsGrades);
}

/** Why a model has no table of the sorted scores of two classes. */
export function whyNoScoreTable({
  settings: { task, mode },
  schema,
  index: modelIndex,
}: ModelFacts): string | undefined {
  if (task !== 'binary' && task !== 'ranking') return `is for binary labels, not the ${task} task`;
  if (!schema.scores[modelIndex]) return 'needs scores';
  return mode === 'sketch' ? `cannot be read from a sketch: use ${option('mode', 'exact')}` : undefined;
}

/** The notes of an undefined outcome, as the reason why a table is missing or has no rates. */
export function notesAbout(table: string, { notes = [] }: Outcome): Note[] {
  return notes.map((note) => ({ ...note, message: `the ${table} table is ${note.message}` }));
}
