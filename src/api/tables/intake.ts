// An evaluation that takes its rows from memory. `evaluate`, `compare`, `check` and an `Evaluator` all work through one.

import { checkSameSchemas } from '../../columns/schema.js';
import type { AllOptions } from '../../options/types.js';
import { checkSameMeaning } from '../../plan/compatible.js';
import { type Job, mergeGates } from '../../plan/job.js';
import { checkJob } from '../../plan/metrics.js';
import { listRecipes, listSchemas, type Plan } from '../../plan/plan.js';
import { columnsToPeek, takeClasses } from '../../plan/schema.js';
import type { Platform } from '../../read/platform.js';
import { Evaluation } from '../../run/evaluation.js';
import { updateTallies } from '../../run/rows/batches.js';
import type { Transaction } from '../../run/transaction.js';
import { runNow, type Work } from '../../work.js';
import { asFrames } from './frames.js';
import type { TableJobs } from './jobs.js';
import { newJobs, resumedJobs } from './jobs.js';
import { TableReader } from './reader.js';
import type { PlannedBatch } from './route.js';
import { ShortUpdates } from './short-updates.js';
import { readNow, type Table } from './source.js';

/** The rows that were dropped or have no weight. Their values may never have been checked. */
function countUnchecked({ tallies }: Evaluation): number {
  return tallies.reduce((rows, { droppedRows, counts }) => rows + droppedRows + counts.zeroWeights[0], 0);
}

export class Intake {
  readonly reader: TableReader;
  #checked: Plan | undefined;
  readonly #short = new ShortUpdates();

  private constructor(
    public evaluation: Evaluation,
    private readonly jobs: TableJobs,
    private readonly isResumed: boolean,
  ) {
    this.reader = new TableReader(jobs, evaluation.storage.limit);
  }

  /** Throws for every fault of the options that shows without the rows. */
  static create(job: Job, platform: Platform): Intake {
    const jobs = newJobs(job);
    const intake = new Intake(new Evaluation(job, job.shared, platform), jobs, false);
    if (!jobs.plain && !intake.reader.named.plan) checkJob(job);
    return intake;
  }

  static resume(evaluation: Evaluation, given: AllOptions): Intake {
    return new Intake(evaluation, resumedJobs(evaluation, given), true);
  }

  /** Without rows of its own, takes the classes that another job's rows have shown, unless the options gave them. */
  takeClasses(other: Job): void {
    const { job, plan, run, platform } = this.evaluation;
    if (plan || this.isResumed || columnsToPeek(this.jobs.named).length === 0) return;
    // An update that failed may have left its classes in the evaluation's job.
    const own = mergeGates(takeClasses(this.jobs.named, other), job);
    this.evaluation.dispose();
    this.evaluation = new Evaluation(own, run, platform);
  }

  /** Throws unless rows of this job suit those that are there. */
  #admit(plan: Plan): void {
    if (plan === this.#checked) return;
    this.takeClasses(plan);
    const known = this.evaluation.plan;
    if (known) checkSameSchemas(listSchemas(plan), listSchemas(known), 'INVALID_OPTION');
    // A new job was made from the same options as the plan. A stored one may have been given others since.
    if (known || this.isResumed) checkSameMeaning(this.evaluation.job, plan);
    if (known) this.#checked = plan;
  }

  #addTo(transaction: Transaction, { batch, plan, lifetime, hasBooleans }: PlannedBatch): Work {
    if (hasBooleans) transaction.open()[0].labels.booleans = true;
    return transaction.addBatch(batch, plan.inputs, { lifetime });
  }

  /** Adds a batch, for a job that ends at its first failure. */
  add(part: PlannedBatch): Work {
    this.#admit(part.plan);
    return this.#addTo(this.evaluation.inPlace(part.plan), part);
  }

  /** Adds all of the batches or, if it throws, none. It returns the last. */
  *#addAll(parts: Iterable<PlannedBatch>): Work<PlannedBatch | undefined> {
    let transaction: Transaction | undefined;
    let last: PlannedBatch | undefined;
    for (last of parts) {
      if (transaction) checkSameSchemas(listSchemas(last.plan), listSchemas(transaction.plan), 'INVALID_OPTION');
      else this.#admit(last.plan);
      transaction ??= this.evaluation.begin(last.plan);
      yield* this.#addTo(transaction, last);
    }
    // The listener sees the rows as if they were in, and if it throws they never are.
    const report = (): void => this.evaluation.run.onProgress?.({ rows: this.evaluation.rowsRead });
    if (transaction) this.evaluation.commit(transaction, report);
    else report();
    return last;
  }

  /** Adds the short updates that are held. Their rows are sure to be accepted, and the next update checks the memory limit. */
  flush(): void {
    for (const { batch, plan } of this.#short.release()) {
      const { tallies, plan: own } = this.evaluation.inPlace(plan);
      runNow(updateTallies(tallies, batch, { inputs: plan.inputs, recipes: listRecipes(own), memoryLimit: Infinity }));
    }
  }

  /** Adds a table or, if it throws, nothing. */
  update(table: Table): void {
    this.evaluation.run.signal?.throwIfAborted();
    if (this.#short.hold(table)) return;
    this.flush();
    const unchecked = countUnchecked(this.evaluation);
    try {
      const last = runNow(this.#addAll(readNow(asFrames(table), this.reader)));
      if (last?.batch.rows === this.reader.rows && !this.evaluation.run.onProgress)
        this.#short.learn(table, last, this.evaluation, countUnchecked(this.evaluation) === unchecked);
    } catch (error) {
      const explained = this.reader.explain(error);
      if (!this.evaluation.plan) this.reader.forget();
      throw explained;
    }
  }

  dispose(): void {
    this.#short.release();
    this.evaluation.dispose();
  }
}
