// The one way in from memory. A table in any of its forms becomes batches of the columns that its job asks for.

import { isArrowTable } from '../../columns/arrow-types.js';
import type { Columns } from '../../columns/types.js';
import { inRows, quote, RanksumError } from '../../errors.js';
import type { Job } from '../../plan/job.js';
import { explainByOptions } from '../../plan/written.js';
import type { Lifetime } from '../../run/rows/batches.js';
import { type ColumnSource, isPlain, namedColumns, plainColumns } from './columns.js';
import type { Item } from './field.js';
import { findForm, type ItemForm, unclearForm } from './forms.js';
import { toFrame } from './frames.js';
import type { TableJobs } from './jobs.js';
import { type PlannedBatch, Route } from './route.js';

/** The most row objects that are gathered at once, for a prompt abort. */
const MOST_HELD_ROWS = 2 ** 16;

export class TableReader {
  /** The rows of this table that have been given out or wait to be. */
  rows = 0;
  /** Whether so many rows are held that `readRows` should follow. */
  isFull = false;
  #named: Route | undefined;
  #plain: Route | undefined;
  #form: ItemForm | undefined;

  constructor(
    private readonly jobs: TableJobs,
    private readonly memoryLimit: number,
  ) {}

  get named(): Route {
    this.#named ??= new Route(this.jobs.named, this.memoryLimit);
    return this.#named;
  }

  /** Begins a table, whatever became of the last one. */
  start(): void {
    this.#named?.reset();
    this.#form = undefined;
    this.rows = 0;
  }

  /** Forgets what the tables so far have shown of their columns. */
  forget(): void {
    this.#named = this.#plain = undefined;
  }

  /** Holds an iterable's item if it is a row, or may be one. The first item whose form is clear decides for all. */
  hold(item: Item): boolean {
    if (typeof item !== 'object' || item === null || Array.isArray(item) || ArrayBuffer.isView(item)) {
      const reason = `expected an object with a row's values or a batch's columns by name, found ${quote(item)}`;
      throw new RanksumError('INVALID_OPTION', reason, { row: this.rows + (this.#named?.held ?? 0) });
    }
    if (this.#form === 'columns' || isArrowTable(item)) return false;
    if (this.#form !== 'row') {
      if (toFrame(item)) return false;
      this.#form = this.jobs.plain && isPlain(item) ? 'columns' : findForm(item, this.named.fields);
      if (this.#form === 'columns') return false;
    }
    const route = this.#named as Route;
    const { fields } = route;
    for (let index = 0; index < fields.length; index++) fields[index].addRow(item);
    this.isFull = ++route.held >= Math.min(route.step, MOST_HELD_ROWS);
    return true;
  }

  readRows(): PlannedBatch[] {
    const rows = this.#named?.held;
    if (!rows) return [];
    if (this.#form !== 'row') throw unclearForm();
    this.rows += rows;
    return this.named.release(this.rows - rows);
  }

  #openPlain(given: Columns, job: Job): [Route | undefined, ColumnSource] {
    const { settings } = job.targets[0].models[0];
    const columns = inRows(
      (row) => ({ row: this.rows + row }),
      () => plainColumns(given, settings),
    );
    // Without rows, the columns do not show their widths.
    const isKnown = this.#plain && JSON.stringify(columns.shape) === JSON.stringify(this.#plain.plain);
    if (columns.length > 0 && !isKnown) this.#plain = new Route(job, this.memoryLimit, columns.shape);
    return [this.#plain, columns];
  }

  /** The batches of an object of columns, an Arrow table or a frame. `onLength` is told how many rows that has. */
  *readColumns(table: object, lifetime: Lifetime, onLength?: (rows: number) => void): Generator<PlannedBatch> {
    yield* this.readRows();
    const [route, source] =
      this.jobs.plain && isPlain(table)
        ? this.#openPlain(table, this.jobs.plain)
        : [this.named, namedColumns(table, this.named.fields, this.rows)];
    onLength?.(source.length);
    for (let from = 0, rows = 0; route && from < source.length; from += rows) {
      rows = Math.min(source.length - from, route.step);
      const columns = route.fields.map((field) => source.read(field, from, from + rows));
      this.rows += rows;
      for (const part of route.read({ firstRow: this.rows - rows, rows, columns }, lifetime))
        yield Object.assign(part, { hasBooleans: source.hasBooleans });
    }
  }

  /** What is left at the end of a table. */
  finish(): PlannedBatch[] {
    return [...this.readRows(), ...(this.#named?.settle() ?? [])];
  }

  /** Throws for what only all the rows together can show, such as that none of them had a column. */
  checkWhole(): void {
    const hasZone = this.jobs.named.targets.some(({ models }) => models[0].options.timeZone !== undefined);
    for (const field of [this.#named, this.#plain].flatMap((route) => route?.fields ?? [])) {
      if (field.isAbsent) throw this.explain(field.absence());
      if (!hasZone) field.checkDates();
    }
  }

  /** An error with what the table and the options add to it. A column that no row has had first shows as a missing value. */
  explain(error: unknown): unknown {
    const isAtRow = error instanceof RanksumError && error.row !== undefined;
    const absent = isAtRow && this.#named?.fields.find((field) => field.name === error.column && field.isAbsent);
    return explainByOptions(absent ? absent.absence() : error, this.jobs.named);
  }
}
