import type { Batch } from '../columns/batch.js';
import { RanksumError, type Spelling } from '../errors.js';
import type { ReportOptions, RunOptions } from '../options/types.js';
import { narrowTally } from '../partial/narrow.js';
import type { Recipe } from '../partial/recipe.js';
import { drawsFolds, limitCensuses, shuffleFolds, startCensus } from '../partial/row-folds.js';
import { randomId, type SourceRecord, Sources } from '../partial/sources.js';
import { Storage } from '../partial/storage.js';
import type { Tally } from '../partial/tally.js';
import {
  addTally,
  admitTally,
  copyTally,
  emptyTally,
  type Held,
  rowsRead,
  settleTally,
  weighedRows,
} from '../partial/tally.js';
import { admitRows, type Contents, checkSameColumns, mergeContents } from '../plan/compatible.js';
import { planJob } from '../plan/compile.js';
import type { Job } from '../plan/job.js';
import { listRecipes, type Plan } from '../plan/plan.js';
import { addDifferentQuestions, planQuestions, withQuestions } from '../plan/questions.js';
import type { Platform, Workers } from '../read/platform.js';
import type { Work } from '../work.js';
import { checkTally, noRows, readTargets } from './result/reading.js';
import { buildResult, type JobResult } from './result/result.js';
import { censusBytes, resultBytes } from './result/size.js';
import { type Lifetime, updateTallies } from './rows/batches.js';

/** A batch, with the plan that it was read for. */
export interface NewRows {
  plan: Plan;
  batch: Batch;
  /** Absent where the arrays are not the caller's. */
  lifetime?: Lifetime;
  /** Whether the caller gave the labels as booleans. */
  hasBooleans?: boolean;
  /** See `updateTallies`. */
  firstRows?: number[];
}

/** Another partial, in memory or stored, that is to be merged. */
export interface Shard extends Contents {
  /** Its job, if the caller has replaced some of its questions. */
  asked?: Job;
  sources: SourceRecord[];
  /** Tallies that nothing else uses. `onGrowth` keeps them within the memory limit while they are made. */
  readTallies(recipes: Recipe[], onGrowth: (tallies: Tally[]) => Work): Work<Tally[]>;
}

interface ResultOptions {
  questions?: ReportOptions;
  /** How notes name an option. */
  spelling?: Spelling;
  workers?: Workers;
  onRows?(rows: number): void;
}

/** Each tally with the recipe of its target. */
function hold({ targets }: Pick<Plan, 'targets'>, tallies: readonly Tally[]): Held[] {
  return tallies.map((tally, index) => [tally, targets[index].recipe]);
}

/** One job's tallies and storage: the one driver that every route to a result shares. */
export class Evaluation {
  readonly storage: Storage;
  /** The widest permissions for a file that stores it: those that all of its input files have. */
  fileMode = 0o666;
  readonly #sources = new Sources();
  /** The rows that those account for. Any others were given to this evaluation itself, which is then a source too. */
  #rowsOfSources = 0;
  #job: Job;
  #plan: Plan | undefined;
  #tallies: Tally[] = [];
  /** The rows of an update while its listener runs, which must see them although they are not in yet. */
  #pending: { plan: Plan; tallies: Tally[] } | undefined;
  #isDisposed = false;

  constructor(
    job: Job,
    readonly run: RunOptions,
    readonly platform: Platform,
  ) {
    this.#job = job;
    this.storage = new Storage(run, platform.room());
  }

  /** A merge adds the other job's gates to it. */
  get job(): Job {
    return this.plan ?? this.#job;
  }

  /** Undefined until rows have fixed the columns. */
  get plan(): Plan | undefined {
    if (this.#isDisposed) throw new RanksumError('INVALID_OPTION', 'this evaluator has been disposed of');
    return this.#pending?.plan ?? this.#plan;
  }

  /** By target. Empty until there are rows. */
  get tallies(): Tally[] {
    const known = this.#plan ? hold(this.#plan, this.#tallies).map((held) => settleTally(...held)) : [];
    if (!this.#pending) return known;
    return hold(this.#pending.plan, this.#pending.tallies).map(([tally, recipe], index) =>
      known[index] ? addTally(copyTally(known[index], recipe), tally, recipe) : settleTally(tally, recipe),
    );
  }

  /** The rows of the first target that have been read, whether or not they were kept. */
  get rowsRead(): number {
    const tallies = [this.#tallies[0], this.#pending?.tallies[0]];
    return tallies.reduce((rows, tally) => rows + (tally ? rowsRead(tally) : 0), 0);
  }

  /** A target's rows that have weight. */
  weighedRows(target: number): number {
    return this.#tallies[target] ? weighedRows(this.#tallies[target]) : 0;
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

  /** From here on, a row's fold goes by its place. See partial/row-folds.ts. */
  endCensus(): void {
    for (const { census } of this.#tallies) census.counts = undefined;
  }

  /** Keeps the job within its memory limit, together with any tallies that are to be `added`. */
  *enforce(plan: Plan, added: Tally[] = [], known = this.#tallies): Work {
    const held = [...hold(plan, known), ...hold(plan, added)];
    const censuses = held.map(([{ census }]) => census);
    limitCensuses(censuses);
    yield* this.storage.enforce(held, resultBytes(plan.targets, known, added) + censusBytes(censuses));
    yield* this.storage.tidy(held, false);
  }

  /** The tallies, to add rows to in place. That cannot be undone, so it suits a job that ends at its first failure. */
  open(given: Plan): Tally[] {
    this.#plan = admitRows(this.#job, this.plan, given);
    if (this.#tallies.length === 0) this.#tallies = this.#startTallies(this.#plan);
    return this.#tallies;
  }

  /** Adds a batch in place. */
  addBatch(rows: NewRows): Work {
    const tallies = this.open(rows.plan);
    return this.#fill(this.#plan as Plan, tallies, rows, rows.firstRows);
  }

  /** Adds tallies that were made for a plan of this job, and that nothing else will use. */
  *add(tallies: Tally[], given: Plan): Work {
    const plan = admitRows(this.#job, this.plan, given);
    yield* this.enforce(plan, tallies);
    this.#commit(plan, tallies);
  }

  /** Adds all of the batches or, if it throws, none. It returns the last. */
  *update<Rows extends NewRows>(batches: Iterable<Rows>): Work<Rows | undefined> {
    let added: { plan: Plan; tallies: Tally[]; last: Rows } | undefined;
    for (const rows of batches) {
      const plan = admitRows(this.#job, added?.plan ?? this.plan, rows.plan);
      added = { plan, tallies: added?.tallies ?? this.#startTallies(plan), last: rows };
      const firstRows = this.#tallies.map((tally) => weighedRows(tally));
      yield* this.#fill(plan, added.tallies, rows, firstRows);
    }
    if (added) this.#commit(added.plan, added.tallies, () => this.#tellProgress(added));
    else this.#tellProgress();
    return added?.last;
  }

  #tellProgress(pending?: { plan: Plan; tallies: Tally[] }): void {
    this.#pending = pending;
    try {
      this.run.onProgress?.({ rows: this.rowsRead });
    } finally {
      this.#pending = undefined;
    }
  }

  /** They inherit the labels seen so far, so that a third label is reported at its own row. */
  #startTallies({ targets }: Plan): Tally[] {
    return targets.map(({ recipe }, index) => {
      const [tally, known] = [emptyTally(recipe), this.#tallies.at(index)];
      Object.assign(tally.labels, known?.labels);
      tally.census = startCensus(known?.census);
      return tally;
    });
  }

  *#fill(plan: Plan, tallies: Tally[], rows: NewRows, firstRows?: number[]): Work {
    const { batch, lifetime } = rows;
    if (rows.hasBooleans) tallies[0].labels.booleans = true;
    const rules = { inputs: rows.plan.inputs, recipes: listRecipes(plan), memoryLimit: this.storage.limit, lifetime };
    const added = tallies === this.#tallies ? [] : tallies;
    for (const _ of updateTallies(tallies, batch, rules, firstRows)) yield* this.enforce(plan, added);
  }

  /** Nothing changes if the tallies do not suit those that are there, or if `check` throws. */
  #commit(plan: Plan, added: Tally[], check?: () => void): void {
    const held = hold(plan, this.#tallies);
    for (const [index, [tally, recipe]] of held.entries()) admitTally(tally, added[index], recipe);
    check?.();
    for (const [index, [tally, recipe]] of held.entries()) addTally(tally, added[index], recipe);
    if (held.length === 0) this.#tallies = added;
    this.#plan = plan;
  }

  /** Adds the rows of another evaluation, which stays as it is. */
  *merge(other: Evaluation, ignoreColumnNames?: boolean): Work {
    const { job, plan } = other;
    if (plan && other === this)
      throw new RanksumError('INVALID_PARTIAL', 'an evaluator cannot merge with itself: its rows would count twice');
    const readTallies = (recipes: Recipe[]): Work<Tally[]> => this.#copyTallies(other, recipes);
    const shard = { job, filled: plan?.targets, sources: other.listSources(), readTallies };
    yield* this.mergeShard(shard, ignoreColumnNames);
    this.fileMode &= other.fileMode;
  }

  *#copyTallies(other: Evaluation, recipes: Recipe[]): Work<Tally[]> {
    const copies = other.tallies.map((tally, index): Held => [copyTally(tally, recipes[index]), recipes[index]]);
    this.storage.share(other.storage);
    yield* this.storage.tidy(copies, true);
    return copies.map(([tally]) => tally);
  }

  /** Any state that only one of the two has is dropped. If it throws, nothing has changed. */
  *mergeShard(shard: Shard, ignoreColumnNames = this.run.ignoreColumnNames): Work {
    const [ours, theirs] = [{ job: this.job, filled: this.plan?.targets }, shard.filled];
    const both = mergeContents(ours, shard);
    const { job, filled } = both;
    this.#sources.check(shard.sources);
    const plan = both === ours ? this.plan : filled && planJob(job, filled);
    if (!plan || !theirs) {
      [this.#job, this.#plan] = [job, plan];
      return;
    }
    const narrow = (tallies: Tally[], from: typeof theirs): Tally[] =>
      hold(plan, tallies).map(([tally, to], index) => narrowTally(tally, from[index].recipe.states, to.states));
    const known = narrow(this.tallies, ours.filled ?? []);
    const recipes = listRecipes(plan).map((recipe, index) => ({ ...recipe, states: theirs[index].recipe.states }));
    const onGrowth = (tallies: Tally[]): Work =>
      this.storage.enforce([...hold(plan, known), ...tallies.map((tally, index): Held => [tally, recipes[index]])]);
    const added = narrow(yield* shard.readTallies(recipes, onGrowth), theirs);
    for (const [index, [tally, recipe]] of hold(plan, known).entries()) {
      admitTally(tally, added[index], recipe);
      if (!ignoreColumnNames) checkSameColumns(tally.origins, added[index].origins);
    }
    yield* this.enforce(plan, added, known);

    this.addSources(shard.sources, rowsRead(added[0]));
    this.#tallies = hold(plan, added).map(([tally, recipe], index) => {
      addDifferentQuestions(tally.facts, job.targets[index], (shard.asked ?? shard.job).targets[index]);
      const own = known.at(index);
      const folds = own && drawsFolds(recipe) ? shuffleFolds(recipe, weighedRows(own)) : undefined;
      const merged = own ? addTally(own, tally, recipe, folds) : tally;
      merged.census.salt = weighedRows(merged);
      return merged;
    });
    this.#plan = plan;
  }

  /** The result of the rows so far. */
  *result({ questions, spelling, workers, onRows = () => {} }: ResultOptions): Work<JobResult> {
    const { plan, tallies, storage } = this;
    if (questions && !plan) withQuestions(this.job, questions);
    if (!plan) throw noRows();
    const { targets } = questions ? planQuestions(plan, questions) : plan;
    for (const [index, tally] of tallies.entries()) checkTally(tally, targets[index], questions);
    const free = storage.free(hold({ targets }, tallies), resultBytes(targets, tallies));
    const resources = { workers: storage.isCrowded ? undefined : workers, onRows, limit: storage.limit, free };
    return yield* buildResult(yield* readTargets(targets, tallies, resources), spelling);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#plan = undefined;
    this.#tallies = [];
    this.storage.dispose();
  }
}
