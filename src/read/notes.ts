// What a report says once, of all its rows. Each note tells how a right number was reached.
import { writeLabel } from '../columns/labels.js';
import { option, quote } from '../errors.js';
import { isAveraged } from '../metrics/class-table.js';
import { rowsText } from '../metrics/metric.js';
import type { Note } from '../results.js';
import { gradesAsClasses, readsTwoClasses } from './label-checks.js';
import type { ModelView } from './view.js';

const CLASSES_NAMED = 5;

/** A stored note's message with its count. The place for that is the last `{count}`, since a user's name may hold one. */
export function withCount({ message, count }: Note): string {
  return count === undefined ? message : message.replace(/^(.*)\{count\}(?= in all|$)/s, (_, start) => start + count);
}

/** An option can give a metric a parameter that its name in the report does not show. */
function hiddenParameters({ model: { requests } }: ModelView): Note[] {
  return requests.flatMap(({ label, metric, parameter }) => {
    const name = metric.parameter?.required ? undefined : metric.parameter?.option;
    if ((name !== 'k' && name !== 'maxFpr') || parameter === undefined || label !== metric.name) return [];
    return { code: 'HIDDEN_PARAMETER', metric: label, message: `${option(name)} makes this ${label}@${parameter}` };
  });
}

/** A class that no row has scores 0, and counts as much in a macro mean as any other. */
function onlyPredicted(view: ModelView): Note[] {
  const { settings, requests } = view.model;
  const isMacro = isAveraged(settings) && (settings.average ?? 'macro') === 'macro' && settings.task !== 'multilabel';
  const means = requests.filter(
    ({ metric, className }) => metric.family === 'decisions' && metric.ofPositive && className === undefined,
  );
  if (!isMacro || means.length === 0 || view.undecided(0, false)) return [];
  const names = view.decisions(0).table.classes.flatMap(({ name, tp, fn }) => (tp + fn === 0 ? name : []));
  if (names.length === 0) return [];
  const named = names.slice(0, CLASSES_NAMED).map((name) => quote(writeLabel(name, view.reading.tally.labels)));
  const more = names.length > CLASSES_NAMED ? ` and ${names.length - CLASSES_NAMED} more` : '';
  const remedy = `to count such predictions only as misses, list the true ${option('classes')} and set ${option('unknownPredictions', 'wrong')}`;
  const advice = view.model.schema.predicted[view.model.index] ? `: ${remedy}` : '';
  const message = `the mean over classes includes ${named.join(', ')}${more}, which no label has${advice}`;
  return means.map(({ label }) => ({ code: 'ONLY_PREDICTED', metric: label, message, count: names.length }));
}

function gradeNotes(view: ModelView): Note[] {
  const { model, reading } = view;
  const count = model.meaning === 'grade' ? reading.tally.counts.negativeGrades[0] : 0;
  const negative = { code: 'NEGATIVE_GRADE', message: `took the negative grade of ${rowsText(count)} as 0`, count };
  const message = `it takes every grade above 0 as positive: to choose the least one, set ${option('relevantFrom')}`;
  const asClasses = model.settings.task === 'ranking' && gradesAsClasses(view) ? model.requests : [];
  return [
    ...(count > 0 ? [negative] : []),
    ...asClasses
      .filter((request) => readsTwoClasses(request, model))
      .map(({ label }) => ({ code: 'GRADES_AS_CLASSES', metric: label, message })),
  ];
}

export function overallNotes(view: ModelView): Note[] {
  return [...hiddenParameters(view), ...onlyPredicted(view), ...gradeNotes(view)];
}
