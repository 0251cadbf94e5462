import type { Batch } from '../columns/batch.js';
import { rowRange } from '../columns/select.js';
import type { TargetColumns } from '../columns/types.js';
import { updateTally, withRowsAs } from '../partial/fill.js';
import { startCensus } from '../partial/row-folds.js';
import type { Held, Storage } from '../partial/storage.js';
import { addTally, admitTally, emptyTally, type Tally, weighedRows } from '../partial/tally.js';
import type { Work } from '../work.js';
import { type BatchRules, updateTallies } from './batches.js';
import type { Layout } from './layout.js';
import { resultBytes } from './result-size.js';
import { valuesKept } from './steps.js';

/** Rows are taken this many at a time, so that temporary arrays stay small and a limit is met promptly. */
const STEP_ROWS = 2 ** 20;
const STEP_VALUES = 2 ** 22;

/** Tallies that are on their way into an evaluation. Until they are committed, it is as it was. */
export class Stage {
  readonly layout: Layout;
  /** By target. Empty until something is added. */
  tallies: Tally[] = [];
  /** Whether they are another partial's. */
  isForeign = false;
  readonly #storage: Storage;
  readonly #committed: Tally[];

  constructor(layout: Layout, storage: Storage, committed: Tally[]) {
    this.#storage = storage;
    this.#committed = committed;
    this.layout = layout;
  }

  /** Tallies of this stage's targets, each with its recipe. */
  held(...lists: Tally[][]): Held[] {
    return lists.flatMap((tallies) => tallies.map((tally, index): Held => [tally, this.layout.agendas[index].recipe]));
  }

  /** The tallies that rows are added to. New ones know the labels so far, so that a third one is found at its row. */
  open(): Tally[] {
    if (this.tallies.length > 0) return this.tallies;
    for (const [index, { recipe }] of this.layout.agendas.entries()) {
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
    yield* this.#storage.enforce(held, resultBytes(this.layout.agendas, this.#committed, this.tallies));
    yield* this.#storage.tidy(held, false);
  }

  /** Takes tallies that nothing else will use. */
  *add(added: Tally[]): Work {
    for (const known of [this.#committed, this.tallies])
      for (const [index, [tally, recipe]] of this.held(known).entries()) admitTally(tally, added[index], recipe);
    if (this.tallies.length === 0) this.tallies = added;
    else
      for (const [index, [tally, recipe]] of this.held(this.tallies).entries()) addTally(tally, added[index], recipe);
    yield* this.enforce();
  }

  /** See `updateTallies`. Without `firstRows`, the rows are numbered on from those that are committed. */
  *addBatch(batch: Batch, rules: BatchRules, firstRows = this.#committed.map((tally) => weighedRows(tally))): Work {
    for (const _ of updateTallies(this.open(), batch, rules, firstRows)) yield* this.enforce();
  }

  /**
   * Fills and adds a batch of one target, a step at a time unless it is to be taken `atOnce`. With `borrow`, its arrays
   * must stay as they are until it is read.
   */
  *addColumns(columns: TargetColumns, borrow: boolean, atOnce = false): Work {
    const { count, scores } = columns;
    const { recipe } = this.layout.agendas[0];
    const [storage, committed] = [this.#storage, this.#committed];
    const width = Math.max(1, (scores[0]?.length ?? 0) / count, valuesKept(recipe) / 4);
    const values = Math.max(2 ** 14, Math.min(STEP_VALUES, storage.limit / 128));
    const step = atOnce ? count : Math.min(STEP_ROWS, Math.ceil(values / width));
    const [tally] = this.open();
    const firstRow = committed.length > 0 ? weighedRows(committed[0]) : 0;
    for (let from = 0; from < count; from += step) {
      const to = Math.min(count, from + step);
      const context = { borrow, shared: false };
      const filling = { context, firstRow, checksLate: borrow, expectsMore: false, memoryLimit: storage.limit };
      withRowsAs(
        (row) => from + row,
        () => updateTally(tally, rowRange(columns, from, to), recipe, filling),
      );
      yield* this.enforce();
      yield to - from;
    }
  }
}
