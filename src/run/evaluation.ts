import type { Batch } from '../columns/batch.js';
import { checkSameSchemas, type TargetSchema } from '../columns/schema.js';
import { RanksumError } from '../errors.js';
import type { ReportOptions, RunOptions } from '../options/types.js';
import { narrowTally } from '../partial/narrow.js';
import type { Kept } from '../partial/recipe.js';
import { drawsFolds, shuffleFolds } from '../partial/row-folds.js';
import { randomId, type SourceRecord, Sources } from '../partial/sources.js';
import { type Held, Storage } from '../partial/storage.js';
import { addTally, admitTally, copyTally, rowsRead, settleTally, type Tally, weighedRows } from '../partial/tally.js';
import { checkSameColumns, checkSameMeaning, keptByBoth } from '../plan/compatible.js';
import { planJob, planWithGates } from '../plan/compile.js';
import { type Job, mergeGates } from '../plan/job.js';
import { listRecipes, listSchemas, type Plan } from '../plan/plan.js';
import { addDifferentQuestions, checkSameQuestions, planQuestions, withQuestions } from '../plan/questions.js';
import { takeClasses } from '../plan/schema.js';
import type { Platform } from '../read/platform.js';
import type { Resources } from '../read/view.js';
import type { Work } from '../work.js';
import { noRows, type ReadTarget, readTargets } from './result/reading.js';
import { onSide } from './result/sides.js';
import { resultBytes } from './result/size.js';
import { Transaction } from './transaction.js';
import { checkLabelsUsed } from './unused-labels.js';

/** One job's tallies and storage: the one driver that every route to a result shares. A step that fails changes nothing. */
export class Evaluation {
  readonly run: RunOptions;
  readonly platform: Platform;
  readonly storage: Storage;
  /** The widest permissions for a file that stores it: those that all of its input files have. */
  fileMode = 0o666;
  readonly #sources = new Sources();
  /** The rows that those account for. Any others were given to this evaluation itself, which is then a source too. */
  #rowsOfSources = 0;
  #job: Job;
  #plan: Plan | undefined;
  #tallies: Tally[] = [];
  /** The transaction that is being committed. The callback of `commit` must already see its rows. */
  #pending: Transaction | undefined;
  #isDisposed = false;

  constructor(job: Job, run: RunOptions, platform: Platform) {
    this.#job = job;
    this.run = run;
    this.platform = platform;
    this.storage = new Storage(run, platform.room());
  }

  /** A merge adds the other job's gates to it. */
  get job(): Job {
    return this.#plan ?? this.#job;
  }

  /** Undefined until rows have fixed the columns. */
  get plan(): Plan | undefined {
    if (this.#isDisposed) throw new RanksumError('INVALID_OPTION', 'this evaluator has been disposed of');
    return this.#pending?.plan ?? this.#plan;
  }

  /** By target. Empty until there are rows. */
  get tallies(): Tally[] {
    for (const [index, { recipe }] of this.#plan?.targets.entries() ?? []) settleTally(this.#tallies[index], recipe);
    if (!this.#pending) return this.#tallies;
    const held = this.#pending.held(this.#pending.tallies);
    const both = ([tally, recipe]: Held, index: number): Tally =>
      this.#tallies[index] ? addTally(copyTally(this.#tallies[index], recipe), tally, recipe) : tally;
    return held.map(both);
  }

  /** The rows of the first target that have been read, whether or not they were kept. */
  get rowsRead(): number {
    return [this.#tallies[0], this.#pending?.tallies[0]].reduce(
      (rows, tally) => rows + (tally ? rowsRead(tally) : 0),
      0,
    );
  }

  addSources(sources: readonly SourceRecord[], rows: number): void {
    this.#sources.add(sources);
    this.#rowsOfSources += rows;
  }

  listSources(): SourceRecord[] {
    // Its own id also stands for all the rows that it is given later.
    if (this.rowsRead > this.#rowsOfSources) this.addSources([{ id: randomId() }], Infinity);
    return [...this.#sources];
  }

  /** A target's rows that have weight. */
  weighedRows(target: number): number {
    return this.#tallies[target] ? weighedRows(this.#tallies[target]) : 0;
  }

  /** From here on, a row's fold goes by its place. See partial/row-folds.ts. */
  endCensus(): void {
    for (const { census } of this.#tallies) census.counts = undefined;
  }

  /** The plan for rows that were read for `given`. The first rows fix it. */
  #planFor(given: Plan): Plan {
    const { plan } = this;
    if (!plan) return planWithGates(given, this.#job);
    if (plan !== given) checkSameSchemas(listSchemas(given), listSchemas(plan), 'INVALID_OPTION');
    return plan;
  }

  /**
   * Begins a transaction for rows that were read for this plan. It throws if their schema differs from that of
   * earlier rows.
   */
  begin(given: Plan): Transaction {
    return new Transaction(this.#planFor(given), this.storage, this.#tallies);
  }

  /**
   * A transaction that writes straight into the tallies, and cannot be undone. It suits a job that ends at its
   * first failure.
   */
  inPlace(given: Plan): Transaction {
    this.#plan ??= this.#planFor(given);
    const transaction = new Transaction(this.#plan, this.storage, []);
    transaction.tallies = this.#tallies;
    transaction.open();
    return transaction;
  }

  /** Adds a batch on this thread, for a job that ends at its first failure. See `updateTallies`. */
  addBatch(plan: Plan, batch: Batch, firstRows?: number[]): Work {
    return this.inPlace(plan).addBatch(batch, plan.inputs, { firstRows });
  }

  /**
   * Begins a transaction for another job's tallies, if the jobs can merge. Any state that theirs lack is dropped
   * from ours.
   */
  beginMerge(
    job: Job,
    schemas: TargetSchema[],
    theirs: readonly Kept[],
    sources: readonly SourceRecord[],
  ): Transaction {
    const { plan } = this;
    const [known, ours] = plan ? [listSchemas(plan), listRecipes(plan)] : [schemas, []];
    const own = plan ?? takeClasses(this.job, job);
    checkSameMeaning(own, job);
    checkSameSchemas(schemas, known, 'INVALID_PARTIAL');
    const both = own.targets.map((target, index) =>
      keptByBoth(job.form, schemas[index], [target, ours[index]], [job.targets[index], theirs[index]]),
    );
    this.#sources.check(sources);
    const merged = known.map((schema, index) =>
      schemas[index].unlabelled && !schema.unlabelled ? schemas[index] : schema,
    );
    if (plan && both.every((kept, index) => kept === ours[index] && merged[index] === known[index]))
      return this.begin(plan);
    const narrowed = planJob(own, merged, both);
    this.#tallies = this.tallies.map((tally, index) => narrowTally(tally, ours[index].states, both[index].states));
    this.#plan &&= narrowed;
    return new Transaction(narrowed, this.storage, this.#tallies);
  }

  /**
   * Commits a transaction. The callback `first` runs beforehand, but already sees the new rows. If it throws,
   * nothing is committed.
   */
  commit(transaction: Transaction, first?: () => void): void {
    for (const [index, [tally, recipe]] of transaction.held(this.#tallies).entries())
      admitTally(tally, transaction.tallies[index], recipe);
    this.#pending = transaction;
    try {
      first?.();
    } finally {
      this.#pending = undefined;
    }
    if (this.#tallies.length === 0) this.#tallies = transaction.tallies;
    else
      for (const [index, [tally, recipe]] of transaction.held(this.#tallies).entries()) {
        const order =
          transaction.isForeign && drawsFolds(recipe) ? shuffleFolds(recipe, weighedRows(tally)) : undefined;
        addTally(tally, transaction.tallies[index], recipe, order);
      }
    if (transaction.isForeign) for (const tally of this.#tallies) tally.census.salt = weighedRows(tally);
    this.#plan = transaction.plan;
  }

  /** Adds tallies that were made for a plan of this job, and that nothing else will use. */
  *add(tallies: Tally[], plan: Plan): Work {
    const transaction = this.begin(plan);
    yield* transaction.add(tallies);
    this.commit(transaction);
  }

  /** Adds the rows of another evaluation, which stays as it is. */
  *merge(other: Evaluation, ignoreColumnNames?: boolean): Work {
    const theirs = other.plan;
    if (!theirs) return this.mergeEmpty(other.job);
    const kept = listRecipes(theirs);
    if (other === this)
      throw new RanksumError('INVALID_PARTIAL', 'an evaluator cannot merge with itself: its rows would count twice');
    const sources = other.listSources();
    const before = [this.#plan, this.#tallies] as const;
    try {
      const transaction = this.beginMerge(other.job, listSchemas(theirs), kept, sources);
      const copies = transaction
        .held(other.tallies)
        .map(([tally, recipe], index) => copyTally(narrowTally(tally, kept[index].states, recipe.states), recipe));
      this.storage.share(other.storage);
      yield* this.storage.tidy(transaction.held(copies), true);
      yield* transaction.add(copies);
      this.commitFrom(other.job, transaction, sources, ignoreColumnNames);
      this.fileMode &= other.fileMode;
    } catch (error) {
      [this.#plan, this.#tallies] = before;
      throw error;
    }
  }

  /** Merges a job that has no rows, but may have gates. */
  mergeEmpty(job: Job): void {
    const { plan } = this;
    checkSameMeaning(this.job, takeClasses(job, this.job));
    if (plan) this.#plan = planWithGates(plan, job, listRecipes(plan));
    else this.#job = mergeGates(this.#job, job);
  }

  /** Commits the transaction of `beginMerge`. The questions stay this job's, and the gates add up. */
  commitFrom(
    job: Job,
    transaction: Transaction,
    sources: readonly SourceRecord[],
    ignoreColumnNames = this.run.ignoreColumnNames,
  ): void {
    for (const [index, { origins }] of this.#tallies.entries())
      if (!ignoreColumnNames) checkSameColumns(origins, transaction.tallies[index].origins);
    const rows = rowsRead(transaction.tallies[0]);
    const gated = planWithGates(transaction.plan, job, listRecipes(transaction.plan));
    for (const [index, { facts }] of transaction.tallies.entries())
      addDifferentQuestions(facts, this.job.targets[index], job.targets[index]);
    transaction.isForeign = true;
    this.commit(transaction);
    this.#plan = gated;
    this.addSources(sources, rows);
  }

  read({ workers, onRows }: Pick<Resources, 'workers' | 'onRows'>, questions?: ReportOptions): Work<ReadTarget[]> {
    const { plan } = this;
    if (questions && !plan) withQuestions(this.job, questions);
    if (!plan) throw noRows();
    const { targets } = questions ? planQuestions(plan, questions) : plan;
    const { tallies, storage } = this;
    for (const [index, { facts }] of tallies.entries()) checkSameQuestions(facts, targets[index], questions);
    for (const [index, { models }] of targets.entries())
      if (models[0].settings.unusedLabels !== 'ignore') checkLabelsUsed(tallies[index].facts);
    for (const [index, { side }] of targets.entries())
      if (side && weighedRows(tallies[index]) === 0) throw onSide(noRows(tallies[index]), side);
    const held = tallies.map((tally, index): Held => [tally, targets[index].recipe]);
    const free = storage.free(held, resultBytes(targets, tallies));
    return readTargets(targets, tallies, {
      workers: storage.isCrowded ? undefined : workers,
      onRows,
      limit: storage.limit,
      free,
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#plan = undefined;
    this.#tallies = [];
    this.storage.dispose();
  }
}
