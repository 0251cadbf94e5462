// Files, folders or a pipe that have been planned, and whose first rows can be looked at before they are all read.
import type { Batch } from '../../columns/batch.js';
import { abortable, until } from '../../in-order.js';
import { type ListLengths, lengthRequests, noteLengths } from '../../plan/schema.js';
import type { Note } from '../../results.js';
import { unknownColumn } from '../io/bindings.js';
import { type ColumnRequest, planSplits, type ReadOptions, readSplit, type Seam, type Split } from '../io/index.js';
import type { Input } from '../io/inputs.js';
import type { Skips, SplitPlan } from '../io/plan.js';
import type { OpenFiles } from './index.js';

export class OpenInput {
  readonly #plan: SplitPlan;
  readonly #options: ReadOptions;
  readonly #rest: AsyncGenerator<Split>;
  /** The splits that have been looked at. They are kept, since a pipe is read only once. */
  readonly #taken: Split[] = [];
  /** By name: a planned column's place among a split's bindings. */
  readonly #places: Map<string, number>;

  static async of(
    paths: readonly string[],
    options: ReadOptions,
    signal?: AbortSignal,
    skips?: Skips,
  ): Promise<OpenInput> {
    return new OpenInput(await abortable(planSplits(paths, options, skips), signal), options, signal);
  }

  private constructor(plan: SplitPlan, options: ReadOptions, signal: AbortSignal | undefined) {
    this.#plan = plan;
    this.#options = options;
    this.#rest = until(plan.splits, signal);
    this.#places = new Map(options.columns.map(({ name }, place) => [name, place]));
  }

  /** They may grow until the last split has been pulled. */
  get notes(): Note[] {
    return this.#plan.notes;
  }

  /** The files and pipes that have had rows so far. */
  get inputs(): Input[] {
    return [...this.#plan.inputs];
  }

  async #splitAt(index: number): Promise<Split | undefined> {
    const next = index < this.#taken.length ? undefined : await this.#rest.next();
    if (next && !next.done) this.#taken.push(next.value);
    return this.#taken[index];
  }

  /** The first file's own columns, if it lacks a column that was planned as optional. Null if there is no row at all. */
  async lacks(name: string): Promise<readonly string[] | null | undefined> {
    const binding = (await this.#splitAt(0))?.part.bindings[this.#places.get(name) as number];
    return binding ? ('found' in binding ? binding.found : undefined) : null;
  }

  /** The split for other requests of the planned columns. */
  #rebound(split: Split, columns: readonly ColumnRequest[]): Split {
    const bindings = columns.map(({ name }) => {
      const binding = split.part.bindings[this.#places.get(name) as number];
      if ('found' in binding && binding.found) throw unknownColumn(name, binding.found, { name: split.file });
      return binding;
    });
    return { ...split, part: { ...split.part, bindings } as Split['part'] };
  }

  /** The batches of the first splits, up to one with rows. */
  async *#firstBatches(columns: ColumnRequest[]): AsyncGenerator<Batch> {
    let after: Seam | undefined;
    for (let index = 0, rows = 0; rows === 0; index++) {
      const split = await this.#splitAt(index);
      if (!split) return;
      const batches = readSplit(
        { ...this.#rebound(split, columns), after },
        { ...this.#options, columns, peeks: true },
      );
      try {
        for (let next = await batches.next(); ; next = await batches.next()) {
          if (next.done) {
            after = next.value;
            break;
          }
          rows += next.value.rows;
          yield next.value;
        }
      } finally {
        await batches.return(undefined);
      }
    }
  }

  /** Each column's list length. It stops once it has seen a list in each, or the first rows end. */
  async readLengths(names: readonly string[]): Promise<ListLengths> {
    const lengths = new Map<string, number>();
    for await (const batch of this.#firstBatches(lengthRequests(names))) if (noteLengths(lengths, names, batch)) break;
    return lengths;
  }

  /** All its splits, for requests of any of the planned columns. It is called once. */
  files(columns: ColumnRequest[]): OpenFiles {
    return { splits: this.#splits(columns), totalBytes: this.#plan.totalBytes, options: { ...this.#options, columns } };
  }

  async *#splits(columns: readonly ColumnRequest[]): AsyncIterable<Split> {
    for (const split of this.#taken.splice(0)) yield this.#rebound(split, columns);
    for await (const split of this.#rest) yield this.#rebound(split, columns);
  }

  async close(): Promise<void> {
    await this.#rest.return(undefined);
  }
}
