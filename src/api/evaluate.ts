// Jobs on rows in memory, for any platform.

import type { Columns } from '../columns/types.js';
import { RanksumError } from '../errors.js';
import { prepareExplanation } from '../explain/explain.js';
import { abortable } from '../in-order.js';
import { checkIsOptions, invalidOption } from '../options/rules.js';
import type {
  ColumnOptions,
  ComparedModels,
  EvaluateOptions,
  ExplainOptions,
  PlanOptions,
  RunOptions,
  TableOptions,
  TwoSides,
} from '../options/types.js';
import type { Job } from '../plan/job.js';
import type { Platform } from '../read/platform.js';
import type { Explanation } from '../results.js';
import type { Evaluation, NewRows } from '../run/evaluation.js';
import { Supervisor } from '../run/supervisor.js';
import { runNow } from '../work.js';
import { isPlain } from './tables/columns.js';
import { Intake } from './tables/intake.js';
import { resolveInMemory } from './tables/jobs.js';
import { isWhole, readNow, Source, type Table } from './tables/source.js';
import type { Asking, AskingPlan, CheckResultFor, ComparisonFor, ReportFor } from './types.js';

type Batches = Iterable<Columns> | AsyncIterable<Columns>;

/** The share of the time that taking the rows in takes, for the progress bar. */
const READ_SHARE = 0.3;

/** A NaN among borrowed scores shows only when they are sorted. Reading the table again, with care, finds its row. */
function findLateFault(table: Table, job: Job, platform: Platform): void {
  const { evaluation, reader } = Intake.create(job, platform);
  try {
    for (const rows of readNow(table, reader)) runNow(evaluation.addBatch(rows));
  } finally {
    evaluation.dispose();
  }
}

/** A job on a table. Its answer is the job's result, unless `finish` makes another once the rows are in. */
interface TableJob {
  table: Table;
  job: Job;
  finish?(evaluation: Evaluation, supervisor: Supervisor): Promise<unknown>;
}

async function run({ table, job, finish }: TableJob, source: Source, platform: Platform): Promise<unknown> {
  const { evaluation, reader } = Intake.create(job, platform);
  const supervisor = new Supervisor(evaluation, READ_SHARE);
  let total = Array.isArray(table) ? table.length : undefined;
  async function add(batches: Iterable<NewRows>): Promise<void> {
    for (const rows of batches) {
      await supervisor.pacer.run(evaluation.addBatch(rows));
      supervisor.read(reader.rows, total && reader.rows <= total ? reader.rows / total : undefined);
      await supervisor.pacer.pause();
    }
  }
  try {
    if (isWhole(table)) await add(reader.readColumns(table, 'job', (rows) => (total = rows)));
    else await abortable(source.read(reader, add), job.shared.signal);
    await add(reader.finish());
    reader.checkWhole();
    return await (finish ? finish(evaluation, supervisor) : supervisor.result());
  } catch (error) {
    const hasNoRow = error instanceof RanksumError && error.code === 'INVALID_SCORE' && error.row === undefined;
    if (hasNoRow && isWhole(table)) findLateFault(table, job, platform);
    throw reader.explain(error);
  } finally {
    evaluation.dispose();
  }
}

/** Like a function, `evaluate` takes weights and groups for plain columns among its options. */
function moveColumns(table: Table, { weights, groups, ...options }: ColumnOptions): [Table, object] {
  const columns = Object.entries({ weights, groups }).filter(([, column]) => column !== undefined);
  if (columns.length === 0) return [table, options];
  const stray = columns.find(
    ([name]) => !isWhole(table) || !isPlain(table) || table[name as keyof ColumnOptions] !== undefined,
  );
  if (stray) throw invalidOption(`give ${stray[0]} among the columns, and not in the options as well`, stray[0]);
  return [{ ...table, ...Object.fromEntries(columns) }, options];
}

export interface Evaluate {
  /**
   * Many metrics from one sort of plain columns, or of batches of them. Columns must stay as they are until the report
   * is there. A batch's arrays are free once the next batch is asked for.
   * @example await evaluate({ labels: [1, 0], scores: [0.9, 0.6] }, { metrics: ['rocAuc', 'logLoss'] });
   */
  <Name extends string = 'default', Gate extends string = never>(
    input: Columns | Batches,
    options?: Asking<EvaluateOptions & ColumnOptions & Pick<TableOptions, 'where' | 'fill'>, Name, Gate>,
  ): Promise<ReportFor<NoInfer<Name>, NoInfer<Gate>>>;
  /**
   * The same for a table, whose columns the options name as they would a file's: by default `label` and `score`.
   * @example await evaluate([{ clicked: 1, p: 0.9 }, { clicked: 0, p: 0.6 }], { label: 'clicked', score: 'p' });
   */
  <Name extends string = 'default', Gate extends string = never>(
    table: Table,
    options?: Asking<TableOptions, Name, Gate>,
  ): Promise<ReportFor<NoInfer<Name>, NoInfer<Gate>>>;
}

export type Compare = <Name extends string = 'default', Gate extends string = never>(
  table: Table,
  options:
    | Asking<Omit<TableOptions, 'score' | 'predicted'> & ComparedModels, Name, Gate>
    | Asking<TableOptions & TwoSides, Name, Gate>,
) => Promise<ComparisonFor<NoInfer<Name>, NoInfer<Gate>>>;

export type Check = <const Given extends PlanOptions>(
  table: Table,
  plan: AskingPlan<Given>,
) => Promise<CheckResultFor<Given>>;

export type Explain = (table: Table, options: ExplainOptions) => Promise<Explanation>;

function resolveTableJob(given: Table, options: TableOptions & ColumnOptions, form: Job['form'] | 'search'): TableJob {
  checkIsOptions(options);
  if (form === 'search') return { table: given, ...prepareExplanation(options, false) };
  const mayBePlain = form === 'report' && options.label === undefined;
  const [table, rest] = mayBePlain ? moveColumns(given, options) : [given, options];
  return { table, job: resolveInMemory(rest, form) };
}

/** The four questions, as a platform answers them. */
export function jobsOn(platform: Platform): { evaluate: Evaluate; compare: Compare; check: Check; explain: Explain } {
  /** The source is closed on any failure, so the options are only looked at in here. */
  async function answer<Answer>(given: Table, options: object, form: Job['form'] | 'search'): Promise<Answer> {
    const source = new Source(given);
    try {
      return (await run(resolveTableJob(source.table, options, form), source, platform)) as Answer;
    } catch (error) {
      await source.close((options as RunOptions | undefined)?.signal);
      throw error;
    }
  }
  return {
    evaluate: (table: Table, options: object = {}) => answer(table, options, 'report'),
    compare: (table, options) => answer(table, options, 'comparison'),
    check: (table, plan) => answer(table, plan, 'plan'),
    explain: (table, options) => answer(table, options, 'search'),
  };
}
