// The one way in from memory. A table in any of its forms becomes batches of the columns that its job asks for.
import { isArrowTable } from '../../columns/arrow-types.js';
import type { Batch } from '../../columns/batch.js';
import { parseRuns } from '../../columns/parse/index.js';
import { isPolarsFrame } from '../../columns/polars.js';
import type { ColumnRequest } from '../../columns/request.js';
import type { Columns } from '../../columns/types.js';
import { listValues } from '../../columns/values.js';
import { floatPrecision, objectStore, toVector, type Vector } from '../../columns/vector.js';
import { quote, RanksumError, relocate } from '../../errors.js';
import type { NamingOptions } from '../../options/types.js';
import { compile } from '../../plan/compile.js';
import { bindInputs } from '../../plan/inputs.js';
import type { Job } from '../../plan/job.js';
import type { Plan } from '../../plan/plan.js';
import { columnsToPeek, lengthRequests, noteLengths } from '../../plan/schema.js';
import { explainByOptions } from '../../plan/written.js';
import type { Lifetime } from '../../run/rows/batches.js';
import { batchRows } from '../../run/rows/sizes.js';
import { type ColumnSource, isOfBy, isPlain, namedColumns, plainColumns } from './columns.js';
import { Field, type Item } from './field.js';
import { formOf, unclearForm } from './forms.js';
import { asFrames, Frame } from './frames.js';

/** Rows that are ready to be added to an evaluation. */
export interface PlannedBatch extends Batch {
  plan: Plan;
  /** Absent where the arrays are not the caller's. */
  lifetime?: Lifetime;
  /** See `ColumnSource.hasBooleans`. */
  hasBooleans?: boolean;
}

/** Some rows as they were read, by field. */
interface Cells {
  firstRow: number;
  rows: number;
  columns: Vector[][];
}

/** The most row objects that are gathered at once, for a prompt abort. */
const MOST_HELD_ROWS = 2 ** 16;
/** The rows in a batch while the length of their lists is unknown, and the most that are searched for a list. */
const [PEEK_STEP, PEEK_ROWS] = [2 ** 10, 2 ** 16];

function copyRun(run: Vector): Vector {
  return toVector(objectStore(listValues(run), floatPrecision(run.store)));
}

/** A job's columns under one set of names. */
class Route {
  readonly fields: Field[] = [];
  /** Undefined while rows wait. */
  plan: Plan | undefined;
  /** The most rows in the next batch. */
  step = PEEK_STEP;
  readonly #job: Job;
  readonly #memoryLimit: number;
  readonly #positions = new Map<string, number>();
  readonly #plainNames: NamingOptions | undefined;
  /** The columns whose lists decide the job, until that is settled, and the rows that wait for it. */
  #peeked: string[];
  #waiting: Cells[] = [];
  readonly #lengths = new Map<string, number>();

  constructor(job: Job, memoryLimit: number, plan?: Plan, plainNames?: NamingOptions) {
    this.#job = job;
    this.#memoryLimit = memoryLimit;
    this.#plainNames = plainNames;
    this.#peeked = columnsToPeek(job);
    this.plan = plan ?? (this.#peeked.length > 0 ? undefined : compile(job));
    for (const request of (this.plan?.inputs ?? bindInputs(job)).requests) {
      const key = this.#key(request);
      if (!this.#positions.has(key)) this.#positions.set(key, this.fields.push(new Field(request)) - 1);
    }
    if (this.plan) this.step = batchRows(this.plan, memoryLimit);
  }

  #key(request: ColumnRequest): string {
    return this.#plainNames && isOfBy(request, this.#plainNames) ? `by.${request.name}` : request.name;
  }

  #parse({ firstRow, rows, columns }: Cells, requests: readonly ColumnRequest[]): Batch {
    const parsed = requests.map((request) =>
      parseRuns(columns[this.#positions.get(this.#key(request)) as number], request),
    );
    return { rows, columns: parsed, placeOf: (row) => ({ row: firstRow + row }) };
  }

  /** The rows, and any that waited for them, unless they have to wait too. */
  *parts(cells: Cells, lifetime?: Lifetime): Generator<PlannedBatch> {
    if (this.plan)
      return yield Object.assign(this.#parse(cells, this.plan.inputs.requests), { plan: this.plan, lifetime });
    const hasLists = noteLengths(this.#lengths, this.#peeked, this.#parse(cells, lengthRequests(this.#peeked)));
    this.#waiting.push(
      lifetime === 'call' ? { ...cells, columns: cells.columns.map((runs) => runs.map(copyRun)) } : cells,
    );
    if (hasLists || cells.firstRow >= PEEK_ROWS) yield* this.settle();
  }

  /** Decides the job by the rows so far. */
  *settle(): Generator<PlannedBatch> {
    if (this.#waiting.length === 0) return;
    const absent = this.fields.find((field) => this.#peeked.includes(field.name) && field.isAbsent);
    if (absent) throw absent.absence();
    this.plan = compile(this.#job, { lengths: this.#lengths });
    this.#peeked = [];
    this.step = batchRows(this.plan, this.#memoryLimit);
    for (const cells of this.#waiting.splice(0)) yield* this.parts(cells);
  }

  /** Forgets the rows that have not been given out. */
  reset(): void {
    this.#waiting = [];
    this.#lengths.clear();
    for (const field of this.fields) field.cells.take();
  }
}

export class TableReader {
  /** The rows of this table that have been given out or wait to be. */
  rows = 0;
  /** Whether so many rows are held that `readRows` should follow. */
  isFull = false;
  readonly #job: Job;
  readonly #memoryLimit: number;
  /** Undefined where the options name a table's columns, so that no plain ones are taken. */
  readonly #plainJob: Job | undefined;
  /** The plan for named columns, if it has been compiled already. */
  readonly #plan: Plan | undefined;
  #named: Route | undefined;
  /** By the columns that they have. */
  readonly #plain = new Map<string, Route>();
  #form: ReturnType<typeof formOf>;
  /** The row objects whose cells the fields hold. */
  #held = 0;

  constructor(job: Job, memoryLimit: number, plainJob: Job | undefined, plan?: Plan) {
    this.#plan = plan;
    this.#job = job;
    this.#memoryLimit = memoryLimit;
    this.#plainJob = plainJob;
  }

  get #route(): Route {
    this.#named ??= new Route(this.#job, this.#memoryLimit, this.#plan);
    return this.#named;
  }

  /** Begins a table, whatever became of the last one. */
  start(): void {
    if (this.#held > 0 || this.rows > 0) this.#named?.reset();
    this.#form = undefined;
    this.rows = this.#held = 0;
  }

  /** Forgets what the tables so far have shown of their columns. */
  forget(): void {
    this.#named = undefined;
    this.#plain.clear();
  }

  /** Holds an iterable's item if it is a row, or may be one. The first item whose form is clear decides for all. */
  hold(item: Item): boolean {
    if (typeof item !== 'object' || item === null || Array.isArray(item) || ArrayBuffer.isView(item)) {
      const reason = `expected an object with a row's values or a batch's columns by name, found ${quote(item)}`;
      throw new RanksumError('INVALID_OPTION', reason, { row: this.rows + this.#held });
    }
    if (this.#form === 'columns' || isArrowTable(item)) return false;
    if (this.#form !== 'row') {
      if (item instanceof Frame || isPolarsFrame(item)) return false;
      this.#form = this.#plainJob && isPlain(item) ? 'columns' : formOf(item, this.#route.fields);
      if (this.#form === 'columns') return false;
    }
    const { fields, step } = this.#named as Route;
    for (let index = 0; index < fields.length; index++) fields[index].addRow(item);
    this.isFull = ++this.#held >= Math.min(step, MOST_HELD_ROWS);
    return true;
  }

  *readRows(): Generator<PlannedBatch> {
    const [route, rows] = [this.#named, this.#held];
    if (!route || rows === 0) return;
    if (this.#form !== 'row') throw unclearForm();
    const columns = route.fields.map((field) => [field.cells.take()]);
    this.#held = 0;
    this.rows += rows;
    yield* route.parts({ firstRow: this.rows - rows, rows, columns });
  }

  #openPlain(given: Columns, job: Job): [Route | undefined, ColumnSource] {
    try {
      const columns = plainColumns(given, job.targets[0].models[0].settings);
      const { names, labelMatrix, length } = columns;
      const key = JSON.stringify([names, labelMatrix]);
      // Without rows, the columns do not show their widths.
      if (length === 0 || this.#plain.has(key)) return [this.#plain.get(key), columns];
      const plan = compile(job, { plain: { names, labelMatrix } });
      this.#plain.set(key, new Route(plan, this.#memoryLimit, plan, names));
      return [this.#plain.get(key), columns];
    } catch (error) {
      const isAtRow = error instanceof RanksumError && error.row !== undefined;
      throw isAtRow ? relocate(error, { row: this.rows + (error.row as number) }) : error;
    }
  }

  /** The batches of an object of columns, an Arrow table or a frame. `onLength` is told how many rows that has. */
  *readColumns(given: object, lifetime: Lifetime, onLength?: (rows: number) => void): Generator<PlannedBatch> {
    if (this.#held > 0) yield* this.readRows();
    const table = isPolarsFrame(given) ? asFrames(given) : given;
    const plain = this.#plainJob;
    const [route, source] =
      plain && isPlain(table)
        ? this.#openPlain(table, plain)
        : [this.#route, namedColumns(table, this.#route.fields, this.rows)];
    onLength?.(source.length);
    for (let from = 0, to = 0; route && from < source.length; from = to) {
      to = Math.min(source.length, from + route.step);
      const columns = route.fields.map((field) => source.read(field, from, to));
      this.rows += to - from;
      for (const part of route.parts({ firstRow: this.rows - (to - from), rows: to - from, columns }, lifetime))
        yield Object.assign(part, { hasBooleans: source.hasBooleans });
    }
  }

  /** What is left at the end of a table. */
  *finish(): Generator<PlannedBatch> {
    yield* this.readRows();
    if (this.#named) yield* this.#named.settle();
  }

  /** Throws for what only all the rows together can show, such as that none of them had a column. */
  checkWhole(): void {
    const hasZone = this.#job.targets.some(({ models }) => models[0].options.timeZone !== undefined);
    try {
      for (const route of [this.#named, ...this.#plain.values()])
        for (const field of route?.fields ?? []) field.checkWhole(hasZone);
    } catch (error) {
      throw explainByOptions(error, this.#job);
    }
  }

  /** An error with what the table and the options add to it. A column that no row has had first shows as a missing value. */
  explain(error: unknown): unknown {
    const isAtRow = error instanceof RanksumError && error.row !== undefined;
    const absent = isAtRow && this.#named?.fields.find((field) => field.name === error.column && field.isAbsent);
    return explainByOptions(absent ? absent.absence() : error, this.#job);
  }
}
