// An evaluation that takes its rows from memory. `evaluate`, `compare`, `check` and an `Evaluator` all work through one.

import type { AllOptions } from '../../options/types.js';
import type { Job } from '../../plan/job.js';
import { checkJob } from '../../plan/metrics.js';
import { listRecipes, type Plan } from '../../plan/plan.js';
import type { Platform } from '../../read/platform.js';
import { Evaluation } from '../../run/evaluation.js';
import { updateTallies } from '../../run/rows/batches.js';
import { runNow } from '../../work.js';
import { newJobs, resumedJobs, type TableJobs } from './jobs.js';
import { TableReader } from './reader.js';
import { ShortUpdates } from './short-updates.js';
import { readNow, type Table } from './source.js';

/** The rows that were dropped or have no weight. Their values may never have been checked. */
function countUnchecked({ tallies }: Evaluation): number {
  return tallies.reduce((rows, { droppedRows, counts }) => rows + droppedRows + counts.zeroWeights[0], 0);
}

export class Intake {
  readonly reader: TableReader;
  readonly #short = new ShortUpdates();

  private constructor(
    readonly evaluation: Evaluation,
    jobs: TableJobs,
  ) {
    this.reader = new TableReader(jobs, evaluation.storage.limit);
  }

  /** Throws for every fault of the options that shows without the rows. */
  static create(job: Job, platform: Platform): Intake {
    const jobs = newJobs(job);
    const intake = new Intake(new Evaluation(job, job.shared, platform), jobs);
    if (!jobs.plain && !intake.reader.named.plan) checkJob(job);
    return intake;
  }

  static resume(evaluation: Evaluation, given: AllOptions): Intake {
    return new Intake(evaluation, resumedJobs(evaluation, given));
  }

  /** Adds the short updates that are held. Their rows are sure to be accepted, and the next update checks the memory limit. */
  flush(): void {
    for (const { batch, plan } of this.#short.release()) {
      const rules = { inputs: plan.inputs, recipes: listRecipes(this.evaluation.plan as Plan), memoryLimit: Infinity };
      runNow(updateTallies(this.evaluation.open(plan), batch, rules));
    }
  }

  /** Adds a table or, if it throws, nothing. */
  update(table: Table): void {
    this.evaluation.run.signal?.throwIfAborted();
    if (this.#short.hold(table)) return;
    this.flush();
    const unchecked = countUnchecked(this.evaluation);
    try {
      const last = runNow(this.evaluation.update(readNow(table, this.reader)));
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
