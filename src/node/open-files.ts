import { requestsOf } from '../engine/spec.js';
import { RanksumError, relocate } from '../errors.js';
import { checkRule } from '../options/rules.js';
import { settingsOf } from '../options/settings.js';
import type { FileOptions } from '../options/types.js';
import { type FileColumns, fileColumns, NAMES, type Names } from './file-columns.js';
import { planSplits, type ReadOptions, readSplit, type Split } from './io/index.js';
import { abortable, until } from './pool/in-order.js';

export type Paths = string | readonly string[];

export interface OpenFiles extends FileColumns {
  /** Undefined where an input is a pipe. */
  totalBytes: number | undefined;
  splits: AsyncIterable<Split>;
}

/** The length of the first list of scores. Adds the splits that it takes to `taken`, since a pipe is read only once. */
async function countClasses(
  splits: AsyncIterator<Split>,
  read: ReadOptions,
  taken: Split[],
): Promise<number | undefined> {
  const columns = read.columns.map((column) => ({ ...column, lengthOnly: column.role === 'score' }));
  const scores = columns.findIndex(({ lengthOnly }) => lengthOnly);
  for (let rows = 0; rows === 0; ) {
    const { done, value: split } = await splits.next();
    if (done) break;
    taken.push(split);
    for await (const batch of readSplit(split, { ...read, columns })) {
      const length = (batch.columns[scores] as Float64Array).find((length) => length > 1);
      if (length !== undefined) return length;
      rows += batch.rows;
    }
  }
  return undefined;
}

/** Checks a job's options, and lends its files to `use`. `models` are each model's columns of scores. */
export async function withFiles<Result>(
  paths: Paths,
  given: Omit<FileOptions, 'score'>,
  models: (Names | undefined)[],
  use: (files: OpenFiles) => Promise<Result>,
): Promise<Result> {
  checkRule(NAMES, paths ?? null, 'the paths');
  let columns = fileColumns(given, models);
  const settings = settingsOf(columns.options);
  requestsOf(settings);
  const names = [paths].flat();
  const plan = await abortable(planSplits(names, columns.read), given.signal);
  const rest = until(plan.splits, given.signal);
  const taken: Split[] = [];
  async function* splits(): AsyncIterable<Split> {
    yield* taken.splice(0);
    yield* rest;
  }
  try {
    if (settings.task === 'multiclass' && !settings.classes && columns.shape.scores) {
      columns = fileColumns({ ...given, classes: await countClasses(rest, columns.read, taken) }, models);
    }
    return await use({ ...columns, totalBytes: plan.totalBytes, splits: splits() });
  } catch (error) {
    const isOneEmptyFile = error instanceof RanksumError && error.code === 'EMPTY_INPUT' && names.length === 1;
    throw isOneEmptyFile ? relocate(error, { file: names[0] === '-' ? 'stdin' : names[0] }) : error;
  } finally {
    await rest.return(undefined);
  }
}
