// A table as a source of items, which is closed whatever happens.

import { quote } from '../../errors.js';
import { abortable } from '../../in-order.js';
import { invalidOption } from '../../options/rules.js';
import { type Cursor, closeCursor, cursorRows, isCursor } from './cursor.js';
import type { Item } from './field.js';
import { OpenResult } from './frames.js';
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

function isItems(table: unknown): table is Items {
  const isObject = typeof table === 'object' && table !== null;
  return isObject && (Symbol.iterator in table || Symbol.asyncIterator in table);
}

/** Whether a table is all there, as columns. Throws for what is no table at all. */
export function isWhole(table: Table): boolean {
  if (typeof table === 'object' && table !== null) return !isItems(table) && !isCursor(table);
  throw invalidOption(`expected a table, such as an array of rows or an object of columns, found ${quote(table)}`);
}

export class Source {
  readonly #table: Table;
  #iterator: Iterator<Item> | AsyncIterator<Item> | undefined;
  #isClosed = false;
  /** The table itself, or the one inside a query stream. */
  readonly #cursor: Cursor | undefined;

  constructor(table: Table) {
    this.#table = isCursor(table) && !isItems(table) ? cursorRows(table) : table;
    this.#cursor = [table, (table as { cursor?: unknown } | undefined)?.cursor].find(isCursor);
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
    const isAsync = Symbol.asyncIterator in this.#table;
    const iterator = this.#open(this.#table as Items);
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
    const table = this.#table as Items & { destroy?: () => void };
    this.#isClosed = true;
    if (!isItems(table)) return;
    // A stream closes its own cursor, but only once that is under way.
    if (this.#cursor && !(table.destroy && this.#cursor.connection)) void closeCursor(this.#cursor);
    try {
      // A stream's iterator closes it only once it has begun, and only when a pending read has ended.
      if (typeof table.destroy === 'function') table.destroy();
      const patience = signal && table instanceof OpenResult ? AbortSignal.timeout(FETCH_WAIT_MS) : signal;
      await abortable(this.#open(table).return?.(), patience);
    } catch {
      // The failure that led here is the one to report.
    }
  }
}

/** The batches of a table that need not be waited for. Its arrays are free afterwards. */
export function* readNow(table: Table, reader: TableReader): Generator<PlannedBatch> {
  reader.start();
  if (isWhole(table)) yield* reader.readColumns(table, 'call');
  else if (!(Symbol.iterator in table)) {
    void new Source(table).close(undefined);
    throw invalidOption('an evaluator cannot wait for rows: update it with each batch as it comes, or use evaluate');
  } else {
    for (const item of table as Iterable<Item>) {
      if (!reader.hold(item)) yield* reader.readColumns(item, 'call');
      else if (reader.isFull) yield* reader.readRows();
    }
  }
  yield* reader.finish();
}
