// What only the input can tell of a job: its classes, and whether a compared column holds scores or labels.
import type { Batch } from '../columns/batch.js';
import { type ColumnRequest, WORD } from '../columns/request.js';
import { rowNumbers } from '../columns/vector.js';
import { needsScores } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import type { AllOptions } from '../options/types.js';
import { isExploded, scoreColumns } from './inputs.js';
import { type Job, type Model, type Target, withOptions } from './job.js';

/** By column: the length of its lists. A column without lists has 1 if it holds a number, `WORD` if only words, else 0. */
export type ListLengths = ReadonlyMap<string, number>;

function hasManyClasses({ task, classes }: AllOptions): boolean {
  return task === 'multiclass' || task === 'multilabel' || (task === undefined && classes !== undefined);
}

/** Whether the options of a comparison would suit columns of predicted labels too. */
function suitLabels(options: AllOptions): boolean {
  const { task = 'binary', positive, metrics = ['default'] } = options;
  const suits = (name: string): boolean =>
    name === 'default' ? positive !== undefined : !needsScores(parseMetricName(name).metric);
  return hasManyClasses(options) || (task === 'binary' && metrics.every(suits));
}

/** The columns whose first rows have to be seen before the job can be compiled. */
export function columnsToPeek({ form, targets, plain }: Job): string[] {
  const columns = targets.flatMap(({ models, side }) =>
    models.flatMap(({ options }) => {
      const lacksClasses = hasManyClasses(options) && options.classes === undefined;
      if (!lacksClasses && !(form === 'comparison' && !side && suitLabels(options))) return [];
      const scores = scoreColumns(options);
      return scores.length !== 1 || options.relevant !== undefined || isExploded(options, scores[0]) ? [] : scores;
    }),
  );
  return plain ? [] : [...new Set(columns)];
}

/** Whether a compared column cannot be scores: it has only words or, where each class needs a score, no lists. */
function holdsLabels(options: AllOptions, length: number | undefined): boolean {
  if (length === 0) return hasManyClasses(options) && options.classes === undefined;
  return length === WORD || (length === 1 && hasManyClasses(options));
}

/** The job as if its options had said what the lengths show: the number of classes, or that a column holds labels. */
export function settleJob(job: Job, lengths: ListLengths | undefined): Job {
  const findLength = (options: AllOptions): number | undefined => {
    const scores = scoreColumns(options);
    return scores.length === 1 ? lengths?.get(scores[0]) : undefined;
  };
  return withOptions(job, ({ options, settings }, { models: [first], side }) => {
    const count = !settings.classes && hasManyClasses(first.options) ? (findLength(first.options) ?? 0) : 0;
    const settled = count > 1 ? { ...options, classes: count } : options;
    const areLabels = job.form === 'comparison' && !side && holdsLabels(options, findLength(options));
    return areLabels ? { ...settled, score: [], predicted: scoreColumns(options)[0] } : settled;
  });
}

/** A job that has seen no rows takes the classes that another's rows have shown, unless its options name them. */
export function takeClasses(job: Job, { targets }: Job): Job {
  const findShown = ({ options, settings }: Model, target: Target, modelIndex: number) =>
    hasManyClasses(options) && !settings.classes
      ? targets.at(job.targets.indexOf(target))?.models.at(modelIndex)?.settings.classes
      : undefined;
  const learns = job.targets.some((target) => target.models.some((model, index) => findShown(model, target, index)));
  if (!learns || columnsToPeek(job).length === 0) return job;
  return withOptions(job, (model, target, index) => ({
    ...model.options,
    classes: findShown(model, target, index) ?? model.options.classes,
  }));
}

/** Asks a reader for the length of each cell's list. */
export function lengthRequests(names: readonly string[]): ColumnRequest[] {
  return names.map((name) => ({ name, role: 'score', lengthOnly: true }));
}

/** Adds what a batch of `lengthRequests` shows to the lengths so far. Returns whether each column has shown a list. */
export function noteLengths(lengths: Map<string, number>, names: readonly string[], { columns }: Batch): boolean {
  const hasLists = (name: string): boolean => (lengths.get(name) ?? 0) > 1;
  for (const [index, name] of names.entries()) {
    if (hasLists(name)) continue;
    const cells = rowNumbers<Float64Array>(columns[index]);
    const single = [1, WORD].find((kind) => lengths.get(name) === kind || cells.includes(kind));
    lengths.set(name, cells.find((length) => length > 1) ?? single ?? 0);
  }
  return names.every(hasLists);
}
