import { rowRange } from '../columns/select.js';
import type { TargetColumns } from '../columns/types.js';
import { fillTally, withRowsAs } from '../partial/fill.js';
import type { Held, Storage } from '../partial/storage.js';
import { addTally, admitTally, type Tally, weighedRows } from '../partial/tally.js';
import type { Work } from '../work.js';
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

  /** Takes tallies that nothing else will use. */
  *add(added: Tally[]): Work {
    const [storage, committed] = [this.#storage, this.#committed];
    for (const known of [committed, this.tallies])
      for (const [index, [tally, recipe]] of this.held(known).entries()) admitTally(tally, added[index], recipe);
    if (this.tallies.length === 0) this.tallies = added;
    else
      for (const [index, [tally, recipe]] of this.held(this.tallies).entries()) addTally(tally, added[index], recipe);
    const held = this.held(committed, this.tallies);
    yield* storage.enforce(held, resultBytes(this.layout.agendas, committed, this.tallies));
    yield* storage.tidy(held, false);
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
    for (let from = 0; from < count; from += step) {
      const to = Math.min(count, from + step);
      const earlier = [...committed, ...this.tallies];
      const filling = {
        context: { borrow, shared: false },
        seen: earlier.at(-1)?.labels ?? { binary: [], booleans: false },
        firstRow: earlier.reduce((rows, tally) => rows + weighedRows(tally), 0),
        checksLate: borrow,
        memoryLimit: storage.limit,
      };
      const fill = (): Tally => fillTally(rowRange(columns, from, to), recipe, filling);
      yield* this.add([withRowsAs((row) => from + row, fill)]);
      yield to - from;
    }
  }
}
