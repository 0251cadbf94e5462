// An evaluation that takes its rows from memory. `evaluate`, `compare`, `check` and an `Evaluator` all work through one.

import { parseCondition } from '../../columns/conditions/condition.js';
import { checkSameSchemas } from '../../columns/schema.js';
import { option } from '../../errors.js';
import { keepRecent } from '../../options/recent.js';
import { checkIsOptions, invalidOption } from '../../options/rules.js';
import { withEffect } from '../../options/settings.js';
import type { AllOptions, PlanOptions } from '../../options/types.js';
import { checkSameMeaning } from '../../plan/compatible.js';
import { compile } from '../../plan/compile.js';
import { bindInputs } from '../../plan/inputs.js';
import { type Job, mergeGates } from '../../plan/job.js';
import { checkJob } from '../../plan/metrics.js';
import { resolveComparison, resolveReport } from '../../plan/options.js';
import { listRecipes, listSchemas, type Origin, type Plan } from '../../plan/plan.js';
import { columnsToPeek, takeClasses } from '../../plan/schema.js';
import { resolvePlan } from '../../plan/written.js';
import type { Platform } from '../../read/platform.js';
import { Evaluation } from '../../run/evaluation.js';
import { updateTallies } from '../../run/rows/batches.js';
import type { Transaction } from '../../run/transaction.js';
import { runNow, type Work } from '../../work.js';
import { isPlain } from './columns.js';
import type { Item } from './field.js';
import { asFrames } from './frames.js';
import { type PlannedBatch, TableReader } from './reader.js';
import { ShortUpdates } from './short-updates.js';
import { isWhole, readNow, type Table } from './source.js';

const INSTEAD = {
  join: "put the other input's columns into the table first",
  judgments: 'give each row its grade, and add a row for each relevant item that was not retrieved',
};

/** The options that choose rows, and so suit plain columns too. Every other option of naming names a table's column. */
const CHOOSING = ['where', 'fill'];

/** Refuses the options that read more files, and says what to do instead. */
function refuseFileOptions(options: object): void {
  for (const [name, remedy] of Object.entries(INSTEAD)) {
    if ((options as Record<string, unknown> | undefined)?.[name] === undefined) continue;
    const other = 'write the table to a file and use evaluateFiles, compareFiles or checkFiles';
    throw invalidOption(`${option(name)} is for files: ${other}; or ${remedy}`, name);
  }
}

const resolveRecent = keepRecent((options) => resolveReport(options, false));

/** Without a form, the options show theirs: a plan has targets, and a comparison a baseline. */
export function resolveInMemory(options: object, form?: Job['form']): Job {
  checkIsOptions(options);
  refuseFileOptions(options);
  const has = (name: string): boolean => (options as Record<string, unknown>)[name] !== undefined;
  if (form ? form === 'plan' : has('targets')) return resolvePlan(options as PlanOptions, false);
  const compares = form
    ? form === 'comparison'
    : ['baseline', 'candidate', 'baselineWhere', 'candidateWhere'].some(has);
  if (compares) return resolveComparison(options, false);
  return resolveRecent(options);
}

function namesNoColumn(options: AllOptions): boolean {
  return Object.keys(withEffect(options, 'naming')).every((name) => CHOOSING.includes(name));
}

/** The options that named a model's columns and chose its rows, as far as all the rows of a stored target agree on them. */
function storedNaming(origins: readonly string[], modelIndex: number, task: string): AllOptions {
  const [first, ...others] = origins.map((json) => JSON.parse(json) as Origin);
  if (!first) return {};
  const { label, predicted, ...names } = first.models.at(modelIndex) ?? {};
  // The columns of the classes are stored with commas between them.
  const split = (text?: string) => (task === 'multilabel' && text?.includes(',') ? text.split(',') : text);
  const where = others.every((other) => String(other.where) === String(first.where)) ? first.where : undefined;
  return withEffect({ ...names, ...first.more, label: split(label), predicted: split(predicted), where }, 'naming');
}

export class Intake {
  evaluation: Evaluation;
  readonly reader: TableReader;
  readonly #job: Job;
  /** Whether the first rows have yet to show the job's classes, by the length of their lists. */
  #isOpen: boolean;
  #isResumed = false;
  #checked: Plan | undefined;
  /** Unset where a filter, a fill or a listener has to see each update as it comes. */
  readonly #short: ShortUpdates | undefined;

  /** `plain` is the job for plain columns, if those may come. */
  private constructor(evaluation: Evaluation, job: Job, plain: Job | undefined, isOpen: boolean, plan?: Plan) {
    const { where, fill } = plain?.targets[0].models[0].options ?? {};
    this.evaluation = evaluation;
    this.reader = new TableReader(job, evaluation.storage.limit, plain, plan);
    this.#job = job;
    this.#isOpen = isOpen;
    if (plain && !where && !fill && !evaluation.run.onProgress) this.#short = new ShortUpdates();
  }

  /** Throws for every fault of the options that shows without the rows. */
  static create(job: Job, platform: Platform): Intake {
    const [{ options }] = job.targets[0].models;
    const plain = job.form === 'report' && namesNoColumn(options) ? job : undefined;
    const isOpen = columnsToPeek(job).length > 0;
    const plan = plain || isOpen ? undefined : compile(job);
    if (!plan && !plain) bindInputs(job);
    if (!plan) checkJob(job);
    for (const text of (plain && options.where) ?? []) parseCondition(text);
    return new Intake(new Evaluation(job, job.shared, platform), job, plain, isOpen, plan);
  }

  /** For more rows of a stored partial. They are named and chosen as its own were, unless `given` says otherwise. */
  static resume(evaluation: Evaluation, given: AllOptions): Intake {
    const { job, plan, tallies, run } = evaluation;
    const targets = job.targets.map((target, index) => ({
      ...target,
      models: target.models.map(({ name, settings }, modelIndex) => {
        const stored = storedNaming(tallies.at(index)?.origins ?? [], modelIndex, settings.task);
        return {
          name,
          settings,
          options: { ...settings, by: plan?.targets[index].schema.by, ...stored, ...given } as AllOptions,
        };
      }),
    }));
    const { where, fill, label } = targets[0].models[0].options;
    // A filter on a file's columns means nothing to plain ones.
    const plain = { ...job.targets[0].models[0].settings, ...(label === undefined ? { where, fill } : {}), ...given };
    const takesPlain = job.form === 'report' && namesNoColumn(given);
    const intake = new Intake(
      evaluation,
      { form: job.form, shared: run, targets },
      takesPlain
        ? { ...job, targets: [{ models: [{ options: plain, settings: job.targets[0].models[0].settings }] }] }
        : undefined,
      false,
    );
    intake.#isResumed = true;
    return intake;
  }

  /** Without rows of its own, takes the classes that another job's rows have shown, unless the options gave them. */
  takeClasses(other: Job): void {
    const { job, plan, run, platform } = this.evaluation;
    if (!this.#isOpen || plan) return;
    // An update that failed may have left its classes in the evaluation's job.
    const own = mergeGates(takeClasses(this.#job, other), job);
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
    if (known || this.#isResumed) checkSameMeaning(this.evaluation.job, plan);
    if (known) this.#checked = plan;
  }

  #addTo(transaction: Transaction, { plan, lifetime, hasBooleans, ...batch }: PlannedBatch): Work {
    if (hasBooleans) transaction.open()[0].labels.booleans = true;
    return transaction.addBatch(batch, plan.inputs, { lifetime });
  }

  /** Adds a batch, for a job that ends at its first failure. */
  add(part: PlannedBatch): Work {
    this.#admit(part.plan);
    return this.#addTo(this.evaluation.inPlace(part.plan), part);
  }

  /** Adds all of the batches or, if it throws, none. `beforeCommit` sees the evaluation as if they were in. */
  *#addAll(parts: Iterable<PlannedBatch>, beforeCommit: () => void): Work {
    let transaction: Transaction | undefined;
    for (const part of parts) {
      if (transaction) checkSameSchemas(listSchemas(part.plan), listSchemas(transaction.plan), 'INVALID_OPTION');
      else this.#admit(part.plan);
      transaction ??= this.evaluation.begin(part.plan);
      yield* this.#addTo(transaction, part);
    }
    if (transaction) this.evaluation.commit(transaction, beforeCommit);
    else beforeCommit();
  }

  /** Adds the short updates that wait. Their rows are sure to be accepted, and the next update checks the memory limit. */
  flush(): void {
    const table = this.#short?.take();
    // What follows, such as a merge, may use up the room that waiting rows count on.
    this.#short?.stop();
    if (!table) return;
    for (const { plan, ...batch } of readNow(table, this.reader)) {
      const transaction = this.evaluation.inPlace(plan);
      runNow(
        updateTallies(transaction.tallies, batch, {
          inputs: plan.inputs,
          recipes: listRecipes(transaction.plan),
          memoryLimit: Infinity,
        }),
      );
    }
  }

  /** Adds a table or, if it throws, nothing. */
  update(given: Table): void {
    const table = asFrames(given);
    const { signal, onProgress } = this.evaluation.run;
    signal?.throwIfAborted();
    if (this.#short?.add(table as Item)) return;
    this.flush();
    const [read, weighed] = [this.evaluation.rowsRead, this.evaluation.weighedRows(0)];
    try {
      runNow(this.#addAll(readNow(table, this.reader), () => onProgress?.({ rows: this.evaluation.rowsRead })));
    } catch (error) {
      const explained = this.reader.explain(error);
      if (!this.evaluation.plan) this.reader.forget();
      throw explained;
    }
    // The values of a row that was dropped, or has no weight, may never have been checked.
    const rows = this.evaluation.rowsRead - read;
    if (rows > 0 && rows === this.evaluation.weighedRows(0) - weighed && isWhole(table) && isPlain(table))
      this.#short?.learn(table as object as Item, rows, this.evaluation);
  }

  dispose(): void {
    this.#short?.take();
    this.#short?.stop();
    this.evaluation.dispose();
  }
}
