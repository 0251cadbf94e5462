// A table as a source of items, which is closed whatever happens.

import { quote } from '../../errors.js';
import { abortable } from '../../in-order.js';
import { invalidOption } from '../../options/rules.js';
import type { Item } from './field.js';
import { asFrames, isDuckResult } from './frames.js';
import type { TableReader } from './reader.js';
import type { PlannedBatch } from './route.js';

/**
 * An object of named columns, an Arrow table, or a sync or async iterable of row objects, of such objects of columns,
 * or of Arrow record batches. A column is an array, a typed array or an Arrow vector. A result of @duckdb/node-api
 * and a frame of nodejs-polars are tables too.
 */
export type Table = object;

type Items = Iterable<Item> | AsyncIterable<Item>;

/** How long an aborted job waits for DuckDB's last fetch. Until that ends, the connection refuses its next query. */
const FETCH_WAIT_MS = 1000;

/** One of pg's cursors, known by its shape. One that is left open hangs its client's next query. */
interface Cursor {
  /** Null while it waits behind the client's other queries. */
  connection: unknown;
  read(rows: number): Promise<Item[]>;
  close(): Promise<void>;
}

const ROWS_IN_READ = 10_000;

function isCursor(value: unknown): value is Cursor {
  const { submit, read, close } = (value ?? {}) as Record<string, unknown>;
  return [submit, read, close].every((method) => typeof method === 'function');
}

async function* cursorRows(cursor: Cursor): AsyncGenerator<Item> {
  for (let rows = await cursor.read(ROWS_IN_READ); rows.length > 0; rows = await cursor.read(ROWS_IN_READ)) yield* rows;
}

/** Closing does nothing before a cursor's turn has come, so a read waits for that. Its turn may never come: do not await it. */
async function closeCursor(cursor: Cursor): Promise<void> {
  if (!cursor.connection) await cursor.read(1);
  await cursor.close();
}

const isItems = (table: object): table is Items => Symbol.iterator in table || Symbol.asyncIterator in table;

/** Whether a source's table is all there, as columns. */
export const isWhole = (table: Table): boolean => !isItems(table);

export class Source {
  /** An object of columns, a frame, or an iterable. */
  readonly table: Table;
  #iterator: Iterator<Item> | AsyncIterator<Item> | undefined;
  #isClosed = false;

  constructor(private readonly given: Table & { cursor?: unknown; destroy?(): void }) {
    if (typeof given !== 'object' || given === null)
      throw invalidOption(`expected a table, such as an array of rows or an object of columns, found ${quote(given)}`);
    this.table = isCursor(given) && !isItems(given) ? cursorRows(given) : asFrames(given);
  }

  #open(items: Items): Iterator<Item> | AsyncIterator<Item> {
    this.#iterator ??= Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
    return this.#iterator;
  }

  /**
   * Holds rows until a batch is full, and then gives undefined, or until the end or another item comes. A callback costs
   * a fifth less for each row than `await` does.
   */
  #holdRows(iterator: AsyncIterator<Item>, reader: TableReader): Promise<IteratorResult<Item> | undefined> {
    return new Promise((resolve, reject) => {
      const take = (next: IteratorResult<Item>): void => {
        try {
          if (next.done || this.#isClosed || !reader.hold(next.value)) resolve(next);
          else if (reader.isFull) resolve(undefined);
          else Promise.resolve(iterator.next()).then(take, reject);
        } catch (error) {
          reject(error);
        }
      };
      Promise.resolve(iterator.next()).then(take, reject);
    });
  }

  /** Gives `add` the items' batches. Rows are too many to pause or to watch for an abort at each. */
  async read(reader: TableReader, add: (parts: Iterable<PlannedBatch>) => Promise<void>): Promise<void> {
    const isAsync = Symbol.asyncIterator in this.table;
    const iterator = this.#open(this.table as Items);
    for (;;) {
      const next = isAsync
        ? await this.#holdRows(iterator as AsyncIterator<Item>, reader)
        : (iterator.next() as IteratorResult<Item>);
      if (next?.done || this.#isClosed) return;
      const item: Item | undefined = typeof next?.value?.then === 'function' ? await next.value : next?.value;
      if (next && (isAsync || !reader.hold(item as Item))) await add(reader.readColumns(item as Item, 'call'));
      else if (reader.isFull) await add(reader.readRows());
    }
  }

  /** Lets go of a cursor or a stream, also one that was never read. A source that is stuck is not awaited past an abort. */
  async close(signal: AbortSignal | undefined): Promise<void> {
    const { given, table } = this;
    this.#isClosed = true;
    if (!isItems(table)) return;
    // A query stream closes its own cursor, but only once that is under way. A cursor that fails has freed its client.
    const cursor = [given, given.cursor].find(isCursor);
    if (cursor && !(given.destroy && cursor.connection)) closeCursor(cursor).catch(() => {});
    try {
      // A stream's iterator closes it only once it has begun, and only when a pending read has ended.
      if (typeof given.destroy === 'function') given.destroy();
      const isOpenResult = isDuckResult(given) && Symbol.asyncIterator in table;
      if (isOpenResult) given.closeSync?.();
      await abortable(
        this.#open(table).return?.(),
        signal && isOpenResult ? AbortSignal.timeout(FETCH_WAIT_MS) : signal,
      );
    } catch {
      // The failure that led here is the one to report.
    }
  }
}

/** The batches of a table that need not be waited for. Its arrays are free afterwards. */
export function* readNow(given: Table, reader: TableReader): Generator<PlannedBatch> {
  const source = new Source(given);
  const { table } = source;
  reader.start();
  if (isWhole(table)) yield* reader.readColumns(table, 'call');
  else if (Symbol.iterator in table) {
    for (const item of table as Iterable<Item>) {
      if (!reader.hold(item)) yield* reader.readColumns(item, 'call');
      else if (reader.isFull) yield* reader.readRows();
    }
  } else {
    void source.close(undefined);
    throw invalidOption('an evaluator cannot wait for rows: update it with each batch as it comes, or use evaluate');
  }
  yield* reader.finish();
}
