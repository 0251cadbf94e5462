// A table in any of its forms as pieces: copies of a few thousand rows of the columns that a job asks for.

import { type ArrowTable, type ArrowVector, isArrowTable } from '../../columns/arrow-types.js';
import type { Vector } from '../../columns/vector.js';
import { quote, RanksumError } from '../../errors.js';
import { abortable, until } from '../../in-order.js';
import { invalidOption } from '../../options/rules.js';
import type { Field, Item, Located } from './field.js';
import { formOf, unclearForm } from './forms.js';

export interface Piece {
  firstRow: number;
  rows: number;
  /** By field. */
  columns: Vector[][];
  /** How much of the table has been read with it, if that is known. */
  share?: number;
}

function columnsOfArrow(table: ArrowTable, fields: readonly Field[]): Item {
  const names = table.schema.fields.map(({ name }) => name);
  for (const field of fields) field.bind(names);
  // Only the columns that are read are made into vectors.
  const vectorOf = (name: string, index: number): ArrowVector | null =>
    fields.some(({ key }) => key === name) ? table.getChildAt(index) : null;
  return Object.fromEntries(names.map((name, index) => [name, vectorOf(name, index)]));
}

export class TableReader {
  readonly #fields: readonly Field[];
  /** The most rows in the next piece. */
  readonly #step: () => number;
  #form: ReturnType<typeof formOf>;
  /** The rows in earlier pieces, and those that the fields hold for the next one. */
  #done = 0;
  #held = 0;

  constructor(fields: readonly Field[], step: () => number) {
    this.#fields = fields;
    this.#step = step;
  }

  #piece(rows: number, columns: Vector[][], total?: number): Piece {
    this.#done += rows;
    return { firstRow: this.#done - rows, rows, columns, share: total && this.#done / total };
  }

  *#heldRows(total?: number): Generator<Piece> {
    const rows = this.#held;
    if (rows === 0) return;
    if (this.#form !== 'row') throw unclearForm();
    this.#held = 0;
    const columns = this.#fields.map((field) => field.take());
    yield this.#piece(rows, columns, total);
  }

  #locate(field: Field, item: Item): Located {
    const located = field.locate(item);
    if (located) return located;
    const value = field.search(item);
    if (value === undefined || field.path.length > 0) throw field.absence();
    const reason = `expected an array, a typed array or an Arrow vector, found ${quote(value)}`;
    throw new RanksumError('INVALID_OPTION', reason, { column: field.name, row: this.#done });
  }

  *#columns(given: object, isWhole: boolean): Generator<Piece> {
    yield* this.#heldRows();
    const fields = this.#fields;
    const item = isArrowTable(given) ? columnsOfArrow(given, fields) : (given as Item);
    const located = fields.map((field) => this.#locate(field, item));
    const { length } = located[0].column;
    for (const [index, { column }] of located.entries()) {
      if (column.length === length) continue;
      const reason = `found ${column.length} values, but ${quote(fields[0].name)} has ${length}`;
      const place = { column: fields[index].name, row: this.#done + Math.min(length, column.length) };
      throw new RanksumError('LENGTH_MISMATCH', reason, place);
    }
    for (let from = 0, to = 0; from < length; from = to) {
      to = Math.min(length, from + this.#step());
      const columns = fields.map((field, index) => field.takeRange(located[index], from, to));
      yield this.#piece(to - from, columns, isWhole ? length : undefined);
    }
  }

  /** Holds an item if it is a row, or may be one. The first item whose form is clear decides for all. */
  #holds(item: Item): boolean {
    if (typeof item !== 'object' || item === null || Array.isArray(item) || ArrayBuffer.isView(item)) {
      const reason = `expected an object with a row's values or a batch's columns by name, found ${quote(item)}`;
      throw new RanksumError('INVALID_OPTION', reason, { row: this.#done + this.#held });
    }
    if (isArrowTable(item)) return false;
    const fields = this.#fields;
    this.#form ??= formOf(item, fields);
    if (this.#form === 'columns') return false;
    for (let index = 0; index < fields.length; index++) fields[index].add(fields[index].inRow(item));
    this.#held++;
    return true;
  }

  /** Holds rows until a piece is full, or something else comes. Rows are too many to pause for each. */
  #holdFrom(items: Iterator<Item>): IteratorResult<Item | undefined> {
    for (const step = this.#step(); this.#held < step; ) {
      const next = items.next();
      if (next.done || typeof next.value?.then === 'function' || !this.#holds(next.value)) return next;
    }
    return { value: undefined };
  }

  async *pieces(table: object, signal: AbortSignal | undefined): AsyncGenerator<Piece> {
    if (typeof table !== 'object' || table === null)
      throw invalidOption(`expected a table, such as an array of rows or an object of columns, found ${quote(table)}`);
    const total = Array.isArray(table) ? table.length : undefined;
    if (isArrowTable(table) || !(Symbol.iterator in table || Symbol.asyncIterator in table)) {
      yield* this.#columns(table, true);
    } else if (Symbol.asyncIterator in table) {
      const items = table as AsyncIterable<Item>;
      // Watching for an abort costs as much for each row as all the rest.
      for await (const item of signal ? until(items, signal) : items) {
        if (!this.#holds(item)) yield* this.#columns(item, false);
        else if (this.#held >= this.#step()) yield* this.#heldRows();
      }
    } else {
      const items = (table as Iterable<Item>)[Symbol.iterator]();
      try {
        for (let next = this.#holdFrom(items); !next.done; next = this.#holdFrom(items)) {
          const item = next.value && (await abortable(next.value, signal));
          if (next.value && !this.#holds(item as Item)) yield* this.#columns(item as Item, false);
          else if (this.#held >= this.#step()) yield* this.#heldRows(total);
        }
      } finally {
        items.return?.();
      }
    }
    yield* this.#heldRows(total);
    // Where values may be missing, only the end shows that no row had the column.
    const absent = this.#done > 0 && this.#fields.find((field) => field.isAbsent);
    if (absent) throw absent.absence();
  }
}
