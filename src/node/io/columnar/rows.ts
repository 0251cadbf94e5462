import { concatenate } from '../../../columns/cells/concatenate.js';
import type { ColumnRequest } from '../../../columns/cells/types.js';
import type { Step } from '../../../columns/paths.js';
import { listed } from '../../../columns/paths.js';
import type { KeyColumn } from '../../../columns/types.js';
import { RanksumError } from '../../../errors.js';
import { columnOf, repeated } from '../batch.js';
import { placeIn } from '../places.js';
import { Scratch } from '../scratch.js';
import type { Binding, FileBatch, ReadOptions } from '../types.js';
import { cellsOf, isHalfPrecision, isPlainNumbers, lengthsOf, matrixOf, narrowLabels } from './cells.js';
import { Joiner } from './join.js';
import { select, withoutSpark } from './select.js';
import { batchRowsOf } from './sizes.js';
import { isFlat, owned, type Store, type Vector } from './vector.js';

/** With more fields than this, as with a column for each class, one buffer for all their numbers costs less than one for each. */
const MANY_FIELDS = 256;
const MOST_SLAB_BYTES = 2 ** 26;

/** Decodes one field of a split, from its first row to its last. */
export interface FieldReader {
  /** A flat vector that it gives is valid only until anything else is decoded. */
  readonly lends: boolean;
  /** The next rows: one at least, and `most` at most. */
  read(most: number): Vector;
}

/** The rows of a Parquet or Arrow file from `firstRow` on. */
export interface Rows {
  firstRow: number;
  rows: number;
  /** About how many bytes the fields take once they are decoded. */
  decodedBytes: number;
  /** Each `field` is a position among the readers. */
  bindings: Binding[];
}

/** Gathers one column of one batch into as few vectors as it can. */
class Gatherer {
  private readonly vectors: Vector[] = [];
  private joiner: Joiner | undefined;

  constructor(
    private readonly role: ColumnRequest['role'],
    private readonly path: readonly Step[],
    private rowsLeft: number,
    private readonly scratch: Scratch | undefined,
    private readonly slab: Scratch | undefined,
  ) {}

  add(whole: Vector, isLent: boolean): void {
    const selected = withoutSpark(select(whole, this.path));
    const vector = this.role === 'label' ? narrowLabels(selected) : selected;
    const isAll = this.joiner === undefined && vector.length === this.rowsLeft;
    if (isFlat(vector) && (isLent || !isAll)) {
      if (!this.joiner?.accepts(vector)) this.finish();
      this.joiner ??= new Joiner(
        this.rowsLeft,
        this.role !== 'slice' && isPlainNumbers(vector.store),
        this.scratch,
        this.slab,
      );
      this.joiner.add(vector);
    } else {
      this.finish().push(vector);
    }
    this.rowsLeft -= vector.length;
  }

  finish(): Vector[] {
    if (this.joiner) this.vectors.push(this.joiner.finish());
    this.joiner = undefined;
    return this.vectors;
  }
}

/** A struct is no number and no key, but one of its fields is likely what was meant. */
function withPathAdvice(error: unknown, store: Store, { name, role }: ColumnRequest): unknown {
  if (!(error instanceof RanksumError) || store.kind !== 'records' || store.names.includes('values')) return error;
  const paths = store.names.map((field) => (/[.[]/.test(field) ? `${name}['${field}']` : `${name}.${field}`));
  return new RanksumError(error.code, `the ${role} is a struct: read one of ${listed(paths)}`, error);
}

function columnOfVectors(
  vectors: Vector[],
  request: ColumnRequest,
  keepMissing: boolean,
  placeOf: FileBatch['placeOf'],
): KeyColumn {
  const { listLength, lengthOnly, lenient } = request;
  let done = 0;
  const runs = vectors.map((vector) => {
    const first = done;
    done += vector.length;
    const ofLists = lengthOnly
      ? lengthsOf(vector)
      : listLength && matrixOf(vector, listLength, keepMissing && !lenient);
    if (ofLists) return ofLists;
    try {
      return columnOf(cellsOf(vector, request, keepMissing), request, keepMissing, (row) => placeOf(first + row));
    } catch (error) {
      throw withPathAdvice(error, vector.store, request);
    }
  });
  return concatenate(runs);
}

/** Reads a split as a few long batches. Each field is decoded once, however many columns lead into it. */
export function* readRows(
  file: string,
  split: Rows,
  readers: FieldReader[],
  options: ReadOptions,
): Iterable<FileBatch> {
  const { bindings } = split;
  const { columns: requests, keepMissing, scratch } = options;
  const users = readers.map((): [index: number, path: Step[]][] => []);
  for (const [index, binding] of bindings.entries()) {
    if ('field' in binding) users[binding.field].push([index, binding.path ?? []]);
  }
  const batchRows = batchRowsOf(
    split.rows,
    split.decodedBytes,
    requests.some(({ role }) => role === 'slice'),
  );
  const isWide = readers.length > MANY_FIELDS;

  for (let start = 0; start < split.rows; start += batchRows) {
    scratch?.reset();
    const rows = Math.min(batchRows, split.rows - start);
    const slab = scratch && isWide ? new Scratch(Math.min(8 * rows * readers.length, MOST_SLAB_BYTES)) : undefined;
    const places = { file, firstRow: split.firstRow + start };
    const placeOf = (row: number) => placeIn(places, row);
    const columns = bindings.map((binding, index) =>
      'field' in binding ? [] : columnOf(repeated(binding.constant, rows), requests[index], keepMissing, placeOf),
    );
    let halfPrecision: boolean[] | undefined;
    for (const [field, reader] of readers.entries()) {
      const gatherers = users[field].map(
        ([index, path]) => new Gatherer(requests[index].role, path, rows, scratch, slab),
      );
      for (let done = 0; done < rows; ) {
        const read = reader.read(rows - done);
        // Gathering uses the decoders too, so what is lent serves one column only.
        const vector = reader.lends && gatherers.length > 1 && isFlat(read) ? owned(read) : read;
        for (const gatherer of gatherers) gatherer.add(vector, reader.lends && vector === read);
        done += vector.length;
      }
      for (const [at, [index]] of users[field].entries()) {
        const vectors = gatherers[at].finish();
        columns[index] = columnOfVectors(vectors, requests[index], keepMissing, placeOf);
        if (!isHalfPrecision(vectors[0].store)) continue;
        halfPrecision ??= bindings.map(() => false);
        halfPrecision[index] = true;
      }
    }
    yield { rows, columns, halfPrecision, places, placeOf };
  }
}
