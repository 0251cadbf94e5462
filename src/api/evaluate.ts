// Jobs on rows in memory, for any platform.

import { isArrowTable } from '../columns/arrow-types.js';
import { findCut } from '../columns/cut.js';
import { flawAt, flawLevels, MISSING } from '../columns/flaws.js';
import { targetColumnsFor } from '../columns/given.js';
import { parse } from '../columns/parse/index.js';
import type { GivenColumns, TargetColumns } from '../columns/types.js';
import { fromKeyColumn, toKeyColumn } from '../columns/vector.js';
import { mayBeLabelMatrix } from '../engine/agenda.js';
import { type Draft, draftOfComparison, draftOfPlan, draftOfReport } from '../engine/draft.js';
import { Evaluation } from '../engine/evaluation.js';
import { jobOf, settingsOfTarget } from '../engine/job.js';
import type { Platform } from '../engine/platform.js';
import { checkJob } from '../engine/requests.js';
import type { Result } from '../engine/result.js';
import { Supervisor } from '../engine/supervisor.js';
import { option, RanksumError, relocate } from '../errors.js';
import { until } from '../in-order.js';
import { checkIsOptions, invalidOption } from '../options/rules.js';
import { checkOptions, REPORT_EFFECTS, settingsOf, withEffect } from '../options/settings.js';
import type { ColumnOptions, ComparedModels, EvaluateOptions, Plan, TableOptions } from '../options/types.js';
import { locate } from '../partial/fill.js';
import type { CheckResult, Comparison, Report } from '../results.js';
import { refuseFileOptions, resultOfTable, type Table } from './tables/index.js';
import type { WithMetrics } from './types.js';

type Batches = Iterable<GivenColumns> | AsyncIterable<GivenColumns>;

/** The share of the time that taking the rows in takes, for the progress bar. */
const READ_SHARE = 0.2;

/** An evaluation of one model, for columns that have their standard names. */
export function evaluationOf(options: EvaluateOptions, platform: Platform): Evaluation {
  checkOptions(options, [...REPORT_EFFECTS, 'run']);
  const job = jobOf(settingsOf(options));
  checkJob(job);
  return new Evaluation(job, withEffect(options, 'run'), platform);
}

export function columnsFor({ job }: Evaluation, given: GivenColumns): TargetColumns {
  if (job.form !== 'report') throw invalidOption(`this evaluator holds a ${job.form}, whose rows come from files`);
  const settings = settingsOfTarget(job.targets[0]);
  const columns = targetColumnsFor(given, settings, mayBeLabelMatrix(settings));
  for (const [name, column] of Object.entries(columns.by)) {
    const request = { name, role: 'slice', cut: findCut(settings.cut, name), timeZone: settings.timeZone } as const;
    const slices = parse(fromKeyColumn(column), request);
    const row = flawLevels(slices.flaws)?.findIndex((level) => level > MISSING) ?? -1;
    const flaw = flawAt(slices.flaws, row);
    if (flaw) throw new RanksumError(flaw.code, flaw.reason, { row, column: name });
    columns.by[name] = toKeyColumn(slices);
  }
  return columns;
}

function isBatches(input: unknown): input is Batches {
  return typeof input === 'object' && input !== null && (Symbol.iterator in input || Symbol.asyncIterator in input);
}

async function ofColumns(given: GivenColumns, evaluation: Evaluation, supervisor: Supervisor): Promise<Result> {
  const columns = columnsFor(evaluation, given);
  try {
    let done = 0;
    await supervisor.pacer.run(evaluation.update(columns, true), (rows) => {
      done = Math.min(columns.count, done + rows);
      supervisor.read(done, done / columns.count);
    });
    return await supervisor.result();
  } catch (error) {
    throw locate(error, columns, false);
  }
}

async function ofBatches(batches: Batches, evaluation: Evaluation, supervisor: Supervisor): Promise<Result> {
  for await (const batch of until(batches, evaluation.run.signal)) {
    try {
      await supervisor.pacer.run(evaluation.update(columnsFor(evaluation, await batch), false));
    } catch (error) {
      const isAtRow = error instanceof RanksumError && error.row !== undefined;
      throw isAtRow ? relocate(error, { row: evaluation.rowsRead + (error.row as number) }) : error;
    }
    supervisor.read(evaluation.rowsRead);
  }
  return supervisor.result();
}

async function ofStandardColumns(
  input: GivenColumns | Batches,
  options: EvaluateOptions & ColumnOptions,
  platform: Platform,
): Promise<Result> {
  if (isBatches(input) && isArrowTable(input))
    throw invalidOption(`for an Arrow table, name its columns with ${option('label')} and ${option('score')}`, 'label');
  const { weights, groups, ...rest } = options;
  const columns = Object.entries({ weights, groups }).filter(([, column]) => column !== undefined);
  const twice = columns.find(([name]) => isBatches(input) || input?.[name as keyof ColumnOptions] !== undefined);
  if (twice) throw invalidOption(`give ${twice[0]} among the columns, and not in the options as well`, twice[0]);
  const evaluation = evaluationOf(rest, platform);
  try {
    const supervisor = new Supervisor(evaluation, READ_SHARE);
    if (isBatches(input)) return await ofBatches(input, evaluation, supervisor);
    return await ofColumns(
      columns.length > 0 ? { ...input, ...Object.fromEntries(columns) } : input,
      evaluation,
      supervisor,
    );
  } finally {
    evaluation.dispose();
  }
}

export interface Evaluate {
  /**
   * Many metrics from one sort of a table, whose columns the options name as they would a file's.
   * @example await evaluate([{ clicked: 1, p: 0.9 }, { clicked: 0, p: 0.6 }], { label: 'clicked', score: 'p' });
   */
  <Name extends string>(
    table: Table,
    options: WithMetrics<TableOptions, Name> & Required<Pick<TableOptions, 'label'>>,
  ): Promise<Report>;
  /**
   * Many metrics from one sort of columns, or of batches of them. Columns must stay as they are until the report is
   * there. A batch's arrays are free once the next batch is asked for.
   * @example await evaluate({ labels: [1, 0], scores: [0.9, 0.6] }, { metrics: ['rocAuc', 'logLoss'] });
   */
  <Name extends string>(
    input: GivenColumns | Batches,
    options?: WithMetrics<EvaluateOptions & ColumnOptions, Name>,
  ): Promise<Report>;
}

export type Compare = <Name extends string>(
  table: Table,
  options: WithMetrics<Omit<TableOptions, 'score' | 'predicted'> & ComparedModels, Name>,
) => Promise<Comparison>;

export type Check = (table: Table, plan: Plan) => Promise<CheckResult>;

/** The three questions, as a platform answers them. */
export function jobsOn(platform: Platform): { evaluate: Evaluate; compare: Compare; check: Check } {
  const ofTable = async <Options extends object>(
    table: Table,
    options: Options,
    draftOf: (options: Options, readsFiles: boolean) => Draft,
  ) => {
    refuseFileOptions(options);
    return resultOfTable(table, draftOf(options, false), platform);
  };
  return {
    async evaluate(input: object, options: TableOptions = {}) {
      checkIsOptions(options);
      if (options.label === undefined) return (await ofStandardColumns(input as Batches, options, platform)) as Report;
      return (await ofTable(input, options, draftOfReport)) as Report;
    },
    compare: async (table, options) => (await ofTable(table, options, draftOfComparison)) as Comparison,
    check: async (table, plan) => (await ofTable(table, plan, draftOfPlan)) as CheckResult,
  };
}
