// What only the input can tell of a job: its classes, and whether a compared column holds scores or labels.

import type { Batch } from '../columns/batch.js';
import { withLabelKeys } from '../columns/key-text.js';
import { type ColumnRequest, WORD } from '../columns/request.js';
import { rowNumbers } from '../columns/vector.js';
import { option } from '../errors.js';
import { needsScores } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import { invalidOption } from '../options/rules.js';
import type { AllOptions } from '../options/types.js';
import type { SameColumn } from './filters.js';
import { isExploded } from './lists.js';
import type { JobOptions } from './options.js';

/** By column: the length of its lists. A column without lists has 1 if it holds a number, `WORD` if only words, else 0. */
export type ListLengths = ReadonlyMap<string, number>;

export interface InputSchema {
  /**
   * For the `columnsToPeek`. If absent, each is assumed to hold lists, so that other mistakes show before a row is
   * read.
   */
  lengths?: ListLengths;
  /** Recognizes the other names of a joined column. */
  isSame?: SameColumn;
}

/** The columns of scores: "score", unless the predicted labels serve all that is asked for. */
function scoreColumns({ score, rank, predicted, metrics }: AllOptions): string[] {
  if (rank !== undefined) return [rank];
  const readsScores = (name: string): boolean => name !== 'default' && needsScores(parseMetricName(name).metric);
  return [score ?? (predicted === undefined || metrics?.some(readsScores) ? 'score' : [])].flat();
}

function isMulticlass({ task, classes }: AllOptions): boolean {
  return task === 'multiclass' || task === 'multilabel' || (task === undefined && classes !== undefined);
}

/** Whether the options of a comparison of two classes would suit columns of predicted labels too. */
function mayCompareLabels({ task, positive, metrics = ['default'] }: AllOptions): boolean {
  const suits = (name: string): boolean =>
    name === 'default' ? positive !== undefined : !needsScores(parseMetricName(name).metric);
  return (task ?? 'binary') === 'binary' && metrics.every(suits);
}

/** The columns whose first rows have to be seen before the job is known: they may hold lists, numbers or words. */
export function columnsToPeek({ form, targets }: JobOptions): string[] {
  const columns = targets.flatMap(({ models, side }) =>
    models.flatMap(({ options }) => {
      const scores = scoreColumns(options);
      const mayHoldLabels = form === 'comparison' && !side;
      const isOpen = isMulticlass(options)
        ? options.classes === undefined || mayHoldLabels
        : mayHoldLabels && mayCompareLabels(options);
      const holdsLists = options.relevant !== undefined || isExploded(options, scores[0] ?? '');
      return isOpen && scores.length === 1 && !holdsLists ? scores : [];
    }),
  );
  return [...new Set(columns)];
}

/** Whether a compared column cannot be scores: it has only words or, where each class needs a score, no lists. */
function isOfLabels(options: AllOptions, length: number | undefined): boolean {
  if (length === 0) return isMulticlass(options) && options.classes === undefined;
  return length === WORD || (length === 1 && isMulticlass(options));
}

/** A model's options with its classes settled, and with a compared column of labels named as that. */
export function settleOptions(
  options: AllOptions,
  first: AllOptions,
  mayHoldLabels: boolean,
  lengths: ListLengths,
): AllOptions {
  if (options.rank !== undefined && options.score !== undefined)
    throw invalidOption(`give ${option('rank')} or a column of scores, not both`, 'rank');
  const scores = scoreColumns(options);
  const firstScores = scoreColumns(first);
  const length = firstScores.length === 1 && isMulticlass(first) ? lengths.get(firstScores[0]) : undefined;
  const lists = first.task === 'multilabel' ? [first.label, firstScores, first.predicted] : [firstScores];
  const names = lists.find((own) => Array.isArray(own) && own.length > 1);
  const classes = options.classes ?? (names as string[] | undefined) ?? (length && length > 1 ? length : undefined);
  const holdsLabels = mayHoldLabels && scores.length === 1 && isOfLabels(options, lengths.get(scores[0]));
  return withLabelKeys({
    ...options,
    task:
      options.task ??
      (options.rank !== undefined && (options.group ?? options.explode) !== undefined ? 'ranking' : undefined),
    score: holdsLabels ? [] : scores,
    predicted: holdsLabels ? scores[0] : options.predicted,
    classes,
  });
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

/** Each column's list length. It stops once it has seen a list in each, or the batches end. */
export async function readLengths(names: readonly string[], batches: AsyncIterable<Batch>): Promise<ListLengths> {
  const lengths = new Map<string, number>();
  for await (const batch of batches) if (noteLengths(lengths, names, batch)) break;
  return lengths;
}
