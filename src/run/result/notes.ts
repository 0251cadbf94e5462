// The notes that come from the rows and the options, and not from a metric's formula. Each tells how a number was reached.

import { writeLabel } from '../../columns/labels.js';
import { option, quote } from '../../errors.js';
import { findOwnClass } from '../../metrics/decisions.js';
import type { Request } from '../../metrics/metric.js';
import { rowsText } from '../../metrics/outcome.js';
import type { Tally } from '../../partial/tally.js';
import { describeNamings } from '../../plan/compatible.js';
import { checkCommonClass, openTables } from '../../read/families/decisions.js';
import { listGradesAsClasses } from '../../read/labels.js';
import { countsUnknown } from '../../read/specs.js';
import type { ModelView } from '../../read/view.js';
import type { Note } from '../../results.js';

const CLASSES_NAMED = 5;

/** A stored note's message with its count. The place for that is the last `{count}`, since a user's name may hold one. */
export function withCount({ message, count }: Note): string {
  return count === undefined ? message : message.replace(/^(.*)\{count\}(?= in all|$)/s, (_, start) => start + count);
}

/** What reading the rows had to say. */
export function listInputNotes({ notes, origins }: Tally): Note[] {
  const counted = notes.map((note) => ({ ...note, message: withCount(note) }));
  const namings = describeNamings(origins);
  if (namings.length < 2) return counted;
  const message = `the rows come from ${namings.length} namings of the columns, such as (${namings[0]}) and (${namings[1]})`;
  return [...counted, { code: 'DIFFERENT_COLUMNS', message }];
}

/** Adds the notes on a slice's rows. */
export function addRowNotes(notes: Note[], { model, tally, recipe, sums }: ModelView, slice: number): void {
  const { rows, zeroWeights } = tally.counts;
  if (zeroWeights[slice] > 0) {
    const message = `left out ${zeroWeights[slice]} of ${rows[slice]} rows for a weight of zero`;
    notes.push({ code: 'ZERO_WEIGHT', message, count: zeroWeights[slice] });
  }
  const count =
    recipe.predicted[model.index] && countsUnknown(model) ? sums.moveTo(slice).sum('unknownPredictions') : 0;
  if (count === 0) return;
  const message = `counted ${rowsText(count)} as wrong, for a prediction that is missing or none of the classes`;
  notes.push({ code: 'UNKNOWN_PREDICTIONS', message, count });
}

/** An option can give a metric a parameter that its name in the report does not show. */
function noteHiddenParameter({ label, metric, parameter }: Request): Note[] {
  const name = metric.parameter?.required ? undefined : metric.parameter?.option;
  if ((name !== 'k' && name !== 'maxFpr') || parameter === undefined || label !== metric.name) return [];
  return [{ code: 'HIDDEN_PARAMETER', metric: label, message: `${option(name)} makes this ${label}@${parameter}` }];
}

/** A class that no row has scores 0, and counts as much in a macro mean as any other. */
function noteOnlyPredicted(view: ModelView): Note[] {
  const { settings, requests, schema, index } = view.model;
  const means = requests.filter(
    (own) => own.metric.family === 'decisions' && own.metric.ofPositive && findOwnClass(own) === undefined,
  );
  if (means.length === 0 || (settings.average ?? 'macro') !== 'macro' || settings.task === 'multilabel') return [];
  const table = openTables(view)(0);
  const names = table.classes.flatMap(({ name, tp, fn }) => (tp + fn === 0 ? name : []));
  if (names.length === 0 || table.lack || checkCommonClass(table, view.model)) return [];
  const named = names.slice(0, CLASSES_NAMED).map((name) => quote(writeLabel(name, view.labels)));
  const more = names.length > CLASSES_NAMED ? ` and ${names.length - CLASSES_NAMED} more` : '';
  const remedy = `: to count such predictions only as misses, list the true ${option('classes')} and set ${option('unknownPredictions', 'wrong')}`;
  const message = `the mean over classes includes ${named.join(', ')}${more}, which no label has${schema.predicted[index] ? remedy : ''}`;
  return means.map(({ label }) => ({ code: 'ONLY_PREDICTED', metric: label, message, count: names.length }));
}

/** What a report says once, of all its rows. */
export function listOverallNotes(view: ModelView): Note[] {
  const { model, tally } = view;
  const notes = [...model.requests.flatMap(noteHiddenParameter), ...noteOnlyPredicted(view)];
  const count = model.meaning === 'grade' ? tally.counts.negativeGrades[0] : 0;
  if (count > 0)
    notes.push({ code: 'NEGATIVE_GRADE', message: `took the negative grade of ${rowsText(count)} as 0`, count });
  const message = `it takes every grade above 0 as positive: to choose the least one, set ${option('relevantFrom')}`;
  for (const { request } of model.settings.task === 'ranking' ? listGradesAsClasses(view) : [])
    notes.push({ code: 'GRADES_AS_CLASSES', metric: request.label, message });
  return notes;
}
