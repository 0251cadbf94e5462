// Opens a job's files, folders or pipe, whose first rows can then be looked at before they are all read.
import { flawAt, MISSING } from '../../columns/flaws.js';
import { parseValue } from '../../columns/parse/index.js';
import { folded } from '../../columns/paths.js';
import { rowNumbers } from '../../columns/vector.js';
import { until } from '../../in-order.js';
import type { Job } from '../../plan/job.js';
import type { Inputs } from '../../plan/plan.js';
import { type ListLengths, lengthRequests, noteLengths } from '../../plan/schema.js';
import { unknownColumn } from '../io/bindings.js';
import { type ColumnRequest, type ReadOptions, readSplit, type Seam, type Split } from '../io/index.js';
import type { Skips, SplitPlan } from '../io/plan.js';

/** Opens an input, which is closed when the job ends. */
export type Opener = (paths: readonly string[], options: ReadOptions, skips?: Skips) => Promise<OpenInput>;

/** An input's splits for one pass, and the options to read them with. */
export type OpenFiles = Pick<SplitPlan, 'splits' | 'totalBytes'> & { options: ReadOptions };

export function toReadOptions({ shared, targets }: Job, { requests, keepMissing }: Inputs): ReadOptions {
  const { format, delimiter, header = true, quote, encoding, memoryLimit } = shared;
  const hasZone = targets.some(({ models }) => models[0].options.timeZone !== undefined);
  return { columns: requests, format, delimiter, header, quote, encoding, memoryLimit, keepMissing, hasZone };
}

/** See `ReadOptions.filters`. */
export function findFilters({ targets }: Inputs): number[][] | undefined {
  // No statistics tell of how many rows one counts as, or of a missing value that is filled and may then meet a condition.
  if (targets.some(({ trials, exploded }) => (trials ?? exploded) !== undefined)) return undefined;
  const filters = targets.map(({ where, fill }) =>
    where.map(({ column }) => column).filter((column) => !fill.some(([filled]) => filled === column)),
  );
  return filters.every(({ length }) => length > 0) ? filters : undefined;
}

/** Whether a file's folders fail a condition of every target. */
export function findSkips({ targets, requests }: Inputs): Skips | undefined {
  if (targets.some(({ where }) => where.length === 0)) return undefined;
  return (folders) =>
    targets.every(({ where, fill }) =>
      where.some(({ column }) => {
        const [, value] = [...folders].find(([name]) => folded(name) === folded(requests[column].name)) ?? [];
        if (value === undefined) return false;
        const met = parseValue(value, requests[column]);
        const flaw = flawAt(met.flaws, 0);
        if (flaw) return flaw.level === MISSING && !fill.some(([filled]) => filled === column);
        return rowNumbers(met)[0] === 0;
      }),
    );
}

export class OpenInput {
  readonly #rest: AsyncGenerator<Split>;
  /** The splits that have been looked at. They are kept, since a pipe is read only once. */
  readonly #taken: Split[] = [];
  /** By name: a planned column's place among a split's bindings. */
  readonly #places: Map<string, number>;

  constructor(
    readonly plan: SplitPlan,
    private readonly options: ReadOptions,
    signal: AbortSignal | undefined,
  ) {
    this.#rest = until(plan.splits, signal);
    this.#places = new Map(options.columns.map(({ name }, place) => [name, place]));
  }

  async #peek(index: number): Promise<Split | undefined> {
    const next = index < this.#taken.length ? undefined : await this.#rest.next();
    if (next && !next.done) this.#taken.push(next.value);
    return this.#taken[index];
  }

  /** The split for other requests of the planned columns. */
  #rebind(split: Split, columns: readonly ColumnRequest[]): Split {
    const bindings = columns.map(({ name }) => {
      const binding = split.part.bindings[this.#places.get(name) as number];
      if ('found' in binding && binding.found) throw unknownColumn(name, binding.found, { name: split.file });
      return binding;
    });
    return { ...split, part: { ...split.part, bindings } as Split['part'] };
  }

  /** The first file's own columns, if it lacks a column that was planned as optional. Null if there is no row at all. */
  async lacks(name: string): Promise<readonly string[] | null | undefined> {
    const binding = (await this.#peek(0))?.part.bindings[this.#places.get(name) as number];
    if (!binding) return null;
    return 'found' in binding ? binding.found : undefined;
  }

  /** Each column's list length. It stops once it has seen a list in each, or after the first split that has rows. */
  async readLengths(names: readonly string[]): Promise<ListLengths> {
    const lengths = new Map<string, number>();
    const options = { ...this.options, columns: lengthRequests(names), peeks: true };
    let after: Seam | undefined;
    async function* read(split: Split) {
      after = yield* readSplit({ ...split, after }, options);
    }
    for (let index = 0, rows = 0; rows === 0 && (await this.#peek(index)); index++) {
      for await (const batch of read(this.#rebind(this.#taken[index], options.columns))) {
        if (noteLengths(lengths, names, batch)) return lengths;
        rows += batch.rows;
      }
    }
    return lengths;
  }

  /** All its splits, for requests of any of the planned columns. It is called once. */
  files(columns: ColumnRequest[]): OpenFiles {
    return { splits: this.#splits(columns), totalBytes: this.plan.totalBytes, options: { ...this.options, columns } };
  }

  async *#splits(columns: readonly ColumnRequest[]): AsyncIterable<Split> {
    for (const split of this.#taken.splice(0)) yield this.#rebind(split, columns);
    for await (const split of this.#rest) yield this.#rebind(split, columns);
  }

  async close(): Promise<void> {
    await this.#rest.return(undefined);
  }
}
