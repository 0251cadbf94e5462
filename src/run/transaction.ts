import type { Batch } from '../columns/batch.js';
import { limitCensuses, startCensus } from '../partial/row-folds.js';
import type { Held, Storage } from '../partial/storage.js';
import { addTally, admitTally, emptyTally, type Tally, weighedRows } from '../partial/tally.js';
import { type Inputs, listRecipes, type Plan } from '../plan/plan.js';
import type { Work } from '../work.js';
import { resultBytes } from './result/size.js';
import { type BatchRules, updateTallies } from './rows/batches.js';

/**
 * The bytes of one census entry, and the census bytes that do not count against the limit, so that a few targets
 * always fit.
 */
const [CENSUS_BYTES, FREE_CENSUS_BYTES] = [60, 2 ** 26];

function censusBytes(held: readonly Held[]): number {
  const entries = held.reduce((sum, [{ census }]) => sum + (census.counts?.size ?? 0), 0);
  return Math.max(0, CENSUS_BYTES * entries - FREE_CENSUS_BYTES);
}

/** Collects new tallies for an evaluation, which does not change until they are committed. */
export class Transaction {
  readonly plan: Plan;
  /** By target. Empty until something is added. */
  tallies: Tally[] = [];
  /** Whether the tallies come from another partial. */
  isForeign = false;
  readonly #storage: Storage;
  readonly #committed: Tally[];

  constructor(plan: Plan, storage: Storage, committed: Tally[]) {
    this.#storage = storage;
    this.#committed = committed;
    this.plan = plan;
  }

  /** Tallies of this transaction's targets, each with its recipe. */
  held(...lists: Tally[][]): Held[] {
    return lists.flatMap((tallies) => tallies.map((tally, index): Held => [tally, this.plan.targets[index].recipe]));
  }

  /** The tallies to add rows to. They inherit the labels seen so far, so that a third label is reported at its own row. */
  open(): Tally[] {
    if (this.tallies.length > 0) return this.tallies;
    for (const [index, { recipe }] of this.plan.targets.entries()) {
      const tally = emptyTally(recipe);
      Object.assign(tally.labels, this.#committed.at(index)?.labels);
      tally.census = startCensus(this.#committed.at(index)?.census);
      this.tallies.push(tally);
    }
    return this.tallies;
  }

  /** Keeps the job within its memory limit. It is called after each step. */
  *enforce(): Work {
    const held = this.held(this.#committed, this.tallies);
    limitCensuses(held.map(([{ census }]) => census));
    const result = resultBytes(this.plan.targets, this.#committed, this.tallies);
    yield* this.#storage.enforce(held, result + censusBytes(held));
    yield* this.#storage.tidy(held, false);
  }

  /** Adds tallies and takes ownership of them. */
  *add(added: Tally[]): Work {
    for (const known of [this.#committed, this.tallies])
      for (const [index, [tally, recipe]] of this.held(known).entries()) admitTally(tally, added[index], recipe);
    if (this.tallies.length === 0) this.tallies = added;
    else
      for (const [index, [tally, recipe]] of this.held(this.tallies).entries()) addTally(tally, added[index], recipe);
    yield* this.enforce();
  }

  /** See `updateTallies`. Without `firstRows`, the rows are numbered on from those that are committed. */
  *addBatch(batch: Batch, inputs: Inputs, given: Pick<BatchRules, 'lifetime'> & { firstRows?: number[] }): Work {
    const { lifetime, firstRows = this.#committed.map((tally) => weighedRows(tally)) } = given;
    const rules = { inputs, recipes: listRecipes(this.plan), memoryLimit: this.#storage.limit, lifetime };
    for (const _ of updateTallies(this.open(), batch, rules, firstRows)) yield* this.enforce();
  }
}
