// Jobs on rows in memory, for any platform.

import type { Columns } from '../columns/types.js';
import { RanksumError } from '../errors.js';
import { explainRows } from '../explain/explain.js';
import { resolveSearch } from '../explain/options.js';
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
import type { Evaluation } from '../run/evaluation.js';
import { Supervisor } from '../run/supervisor.js';
import { runNow } from '../work.js';
import { isPlain } from './tables/columns.js';
import { asFrames } from './tables/frames.js';
import { Intake } from './tables/intake.js';
import { resolveInMemory } from './tables/jobs.js';
import type { PlannedBatch } from './tables/route.js';
import { isWhole, readNow, Source, type Table } from './tables/source.js';
import type { Asking, AskingPlan, CheckResultFor, ComparisonFor, ReportFor } from './types.js';

type Batches = Iterable<Columns> | AsyncIterable<Columns>;

/** The share of the time that taking the rows in takes, for the progress bar. */
const READ_SHARE = 0.3;

/** A NaN among borrowed scores shows only when they are sorted. Reading the table again, with care, finds its row. */
function findLateFault(table: Table, job: Job, platform: Platform): void {
  const intake = Intake.create(job, platform);
  try {
    for (const part of readNow(table, intake.reader)) runNow(intake.add(part));
  } finally {
    intake.evaluation.dispose();
  }
}

/** A job on a table, and what makes its answer once the rows are in. */
interface TableJob<Answer> {
  table: Table;
  job: Job;
  finish(evaluation: Evaluation, supervisor: Supervisor): Promise<Answer>;
}

async function run<Answer>(
  { table, job, finish }: TableJob<Answer>,
  source: Source,
  platform: Platform,
): Promise<Answer> {
  const intake = Intake.create(job, platform);
  const { reader } = intake;
  let supervisor = new Supervisor(intake.evaluation, READ_SHARE);
  let total = Array.isArray(table) ? table.length : undefined;
  async function add(parts: Iterable<PlannedBatch>): Promise<void> {
    for (const part of parts) {
      const before = intake.evaluation;
      const adding = intake.add(part);
      // The first rows may have shown the job's classes.
      if (intake.evaluation !== before) supervisor = new Supervisor(intake.evaluation, READ_SHARE);
      await supervisor.pacer.run(adding);
      supervisor.read(reader.rows, total && reader.rows <= total ? reader.rows / total : undefined);
      await supervisor.pacer.pause();
    }
  }
  try {
    if (isWhole(table)) await add(reader.readColumns(table, 'job', (rows) => (total = rows)));
    else await abortable(source.read(reader, add), job.shared.signal);
    await add(reader.finish());
    reader.checkWhole();
    return await finish(intake.evaluation, supervisor);
  } catch (error) {
    const hasNoRow = error instanceof RanksumError && error.code === 'INVALID_SCORE' && error.row === undefined;
    if (hasNoRow && isWhole(table)) findLateFault(table, job, platform);
    throw reader.explain(error);
  } finally {
    intake.evaluation.dispose();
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

/** The four questions, as a platform answers them. */
export function jobsOn(platform: Platform): { evaluate: Evaluate; compare: Compare; check: Check; explain: Explain } {
  /** The source is closed on any failure, so the options are only looked at in here. */
  async function runJob<Answer>(
    given: Table,
    options: object,
    makeJob: (table: Table) => TableJob<Answer>,
  ): Promise<Answer> {
    const table = asFrames(given);
    const source = new Source(table);
    try {
      checkIsOptions(options);
      return await run(makeJob(table), source, platform);
    } catch (error) {
      await source.close((options as RunOptions | undefined)?.signal);
      throw error;
    }
  }
  const answer = <Asked>(given: Table, options: object, form: Job['form']): Promise<Asked> =>
    runJob(given, options, (framed) => {
      const mayBePlain = form === 'report' && (options as TableOptions).label === undefined;
      const [table, rest] = mayBePlain ? moveColumns(framed, options) : [framed, options];
      return {
        table,
        job: resolveInMemory(rest, form),
        finish: (_, supervisor) => supervisor.result() as Promise<Asked>,
      };
    });
  return {
    evaluate: (table: Table, options: object = {}) => answer(table, options, 'report'),
    compare: (table, options) => answer(table, options, 'comparison'),
    check: (table, plan) => answer(table, plan, 'plan'),
    explain: (given, options) =>
      runJob(given, options, (table) => {
        const [job, limits] = resolveSearch(options, false);
        return { table, job, finish: (evaluation, supervisor) => explainRows(evaluation, supervisor, limits) };
      }),
  };
}
