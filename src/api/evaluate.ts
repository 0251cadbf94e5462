import type { Columns } from '../columns/types.js';
import { Evaluation } from '../engine/evaluation.js';
import { Supervisor } from '../engine/supervisor.js';
import { RanksumError, relocate } from '../errors.js';
import { until } from '../node/pool/in-order.js';
import { checkIsOptions, invalidOption } from '../options/rules.js';
import type { ColumnOptions, EvaluateOptions } from '../options/types.js';
import type { Report } from '../results.js';
import { locate } from './one-shot.js';

type Batches = Iterable<Columns> | AsyncIterable<Columns>;

const READ_SHARE = 0.2;

function isBatches(input: Columns | Batches): input is Batches {
  return typeof input === 'object' && input !== null && (Symbol.iterator in input || Symbol.asyncIterator in input);
}

async function ofColumns(columns: Columns, evaluation: Evaluation, supervisor: Supervisor): Promise<Report> {
  try {
    let done = 0;
    await supervisor.pacer.run(evaluation.update(columns, true), (rows) => {
      done = Math.min(columns.labels.length, done + rows);
      supervisor.read(done, done / columns.labels.length);
    });
    return (await supervisor.report(evaluation)).report;
  } catch (error) {
    throw locate(error, columns);
  }
}

async function ofBatches(batches: Batches, evaluation: Evaluation, supervisor: Supervisor): Promise<Report> {
  let done = 0;
  for await (const batch of until(batches, evaluation.run.signal)) {
    try {
      done += await supervisor.pacer.run(evaluation.update(await batch, false));
    } catch (error) {
      throw error instanceof RanksumError && error.row !== undefined
        ? relocate(error, { row: done + error.row })
        : error;
    }
    supervisor.read(done);
  }
  return (await supervisor.report(evaluation)).report;
}

/**
 * Many metrics from one sort, on the worker pool where that pays.
 * Columns must stay as they are until the report is there. A batch's arrays are free once the next batch is asked for.
 */
export async function evaluate(
  input: Columns | Batches,
  options: EvaluateOptions & ColumnOptions = {},
): Promise<Report> {
  checkIsOptions(options);
  const { weights, groups, ...rest } = options;
  const columns = Object.entries({ weights, groups }).filter(([, column]) => column !== undefined);
  const twice = columns.find(([name]) => isBatches(input) || input?.[name as keyof ColumnOptions] !== undefined);
  if (twice) throw invalidOption(`give ${twice[0]} among the columns, and not in the options as well`);

  const evaluation = new Evaluation(rest);
  try {
    const supervisor = new Supervisor(evaluation.run, READ_SHARE);
    if (isBatches(input)) return supervisor.finish(await ofBatches(input, evaluation, supervisor));
    const all = columns.length > 0 ? { ...input, ...Object.fromEntries(columns) } : input;
    return supervisor.finish(await ofColumns(all, evaluation, supervisor));
  } finally {
    evaluation.dispose();
  }
}
