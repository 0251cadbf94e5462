// A job's columns under one set of names: those that its options give, or the plain ones.

import type { Batch } from '../../columns/batch.js';
import { parseRuns } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import { listValues } from '../../columns/values.js';
import { floatPrecision, objectVector, type Vector } from '../../columns/vector.js';
import type { NamingOptions } from '../../options/types.js';
import { compile } from '../../plan/compile.js';
import { bindInputs } from '../../plan/inputs.js';
import type { Job } from '../../plan/job.js';
import type { Plan } from '../../plan/plan.js';
import { columnsToPeek, lengthRequests, noteLengths } from '../../plan/schema.js';
import type { NewRows } from '../../run/evaluation.js';
import type { Lifetime } from '../../run/rows/batches.js';
import { batchRows } from '../../run/rows/sizes.js';
import { Field } from './field.js';

/** Rows that are ready to be added to an evaluation. */
export interface PlannedBatch extends NewRows {
  route: Route;
}

/** Some rows as they were read, with each field's runs. */
interface Cells {
  firstRow: number;
  rows: number;
  columns: Vector[][];
}

/** The rows in a batch while the length of their lists is unknown, and the most that are searched for a list. */
const [PEEK_STEP, PEEK_ROWS] = [2 ** 10, 2 ** 16];

export class Route {
  readonly fields: Field[] = [];
  /** The rows whose cells the fields hold. */
  held = 0;
  /** The most rows in the next batch. */
  step = PEEK_STEP;
  /** Undefined while the classes are unknown. Rows then wait until one shows them, by the length of its list. */
  plan: Plan | undefined;
  #waiting: Cells[] = [];
  readonly #lengths = new Map<string, number>();
  readonly #positions = new Map<string, number>();

  constructor(
    private readonly job: Job,
    private readonly memoryLimit: number,
    readonly plain?: { names: NamingOptions; labelMatrix: boolean },
  ) {
    if (plain || columnsToPeek(job).length === 0) this.#decide({ plain });
    for (const request of (this.plan?.inputs ?? bindInputs(job)).requests) this.findField(request);
  }

  #decide(facts: Parameters<typeof compile>[1]): void {
    this.plan = compile(this.job, facts);
    this.step = batchRows(this.plan, this.memoryLimit);
  }

  /** The place of the field that serves all requests for a column. A plain column under `by` may have the name of another. */
  findField(request: ColumnRequest): number {
    const { name, role } = request;
    const by = this.plain?.names.by;
    const isOfBy = by !== undefined && (role === 'slice' || (role === 'condition' && by.includes(name)));
    const key = isOfBy ? `by.${name}` : name;
    if (!this.#positions.has(key)) this.#positions.set(key, this.fields.push(new Field(request, isOfBy)) - 1);
    return this.#positions.get(key) as number;
  }

  #parse({ firstRow, rows, columns }: Cells, requests: readonly ColumnRequest[]): Batch {
    const parsed = requests.map((request) => parseRuns(columns[this.findField(request)], request));
    return { rows, columns: parsed, placeOf: (row) => ({ row: firstRow + row }) };
  }

  /** The rows, after any that waited for them. None, if they have to wait too. */
  read(cells: Cells, lifetime?: Lifetime): PlannedBatch[] {
    const { plan } = this;
    if (plan) return [{ batch: this.#parse(cells, plan.inputs.requests), plan, route: this, lifetime }];
    const peeked = columnsToPeek(this.job);
    const hasLists = noteLengths(this.#lengths, peeked, this.#parse(cells, lengthRequests(peeked)));
    const copy = (run: Vector): Vector => objectVector(listValues(run), floatPrecision(run.store));
    this.#waiting.push(
      lifetime === 'call' ? { ...cells, columns: cells.columns.map((runs) => runs.map(copy)) } : cells,
    );
    return hasLists || cells.firstRow >= PEEK_ROWS ? this.settle() : [];
  }

  /** The rows that the fields hold. */
  release(firstRow: number): PlannedBatch[] {
    const rows = this.held;
    this.held = 0;
    return rows === 0 ? [] : this.read({ firstRow, rows, columns: this.fields.map((field) => [field.take()]) });
  }

  /** Decides the job by the rows that wait, and gives those. */
  settle(): PlannedBatch[] {
    if (this.#waiting.length === 0) return [];
    const absent = this.fields.find((field) => field.isAbsent && columnsToPeek(this.job).includes(field.name));
    if (absent) throw absent.absence();
    this.#decide({ lengths: this.#lengths });
    return this.#waiting.splice(0).flatMap((cells) => this.read(cells));
  }

  /** Forgets the rows that have not been given out. */
  reset(): void {
    this.held = 0;
    this.#waiting = [];
    this.#lengths.clear();
    for (const field of this.fields) field.take();
  }
}
