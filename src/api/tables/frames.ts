// The tables of Arrow, polars and DuckDB, which give a column only when it is asked for.

import { readArrowVector } from '../../columns/arrow.js';
import { type ArrowVector, isArrowTable } from '../../columns/arrow-types.js';
import { type DuckType, type DuckVector, readDuckVector } from '../../columns/duckdb.js';
import type { PathStep } from '../../columns/paths.js';
import { isPolarsFrame, readSeries } from '../../columns/polars.js';
import { slice, type Vector } from '../../columns/vector.js';
import { invalidOption } from '../../options/rules.js';

export class DataFrame {
  constructor(
    readonly names: readonly string[],
    readonly length: number,
    /** A range of a column's rows, in one or more runs. */
    readonly read: (column: number, path: readonly PathStep[], from: number, to: number) => Vector[],
  ) {}
}

interface Chunk {
  rowCount: number;
  getColumnVector(column: number): DuckVector;
}

/** Any result of @duckdb/node-api. A materialized one gets chunks, a stream fetches them, and a reader collects them. */
export interface DuckResult {
  columnNames(): string[];
  columnTypes(): DuckType[];
  chunkCount: number;
  getChunk?(index: number): Chunk;
  fetchChunk?(): Promise<Chunk | null>;
  chunks: Chunk[];
  done?: boolean;
  readAll(): Promise<void>;
  /** Absent before version 2, where the next query ends the stream. */
  closeSync?(): void;
}

export function isDuckResult(table: object): table is DuckResult {
  return typeof (table as DuckResult).columnTypes === 'function' && ('fetchChunk' in table || 'chunks' in table);
}

/** A chunk has at most 2,048 rows, which is too few to repay the fixed cost of a batch. */
const CHUNKS_IN_FRAME = 32;

function joinChunks(result: DuckResult, chunks: readonly Chunk[]): DataFrame {
  const types = result.columnTypes();
  const sizes = chunks.map(({ rowCount }) => rowCount);
  const length = sizes.reduce((sum, size) => sum + size, 0);
  return new DataFrame(result.columnNames(), length, (column, path, from, to) => {
    const runs = [];
    for (let index = 0, start = 0; start < to; start += sizes[index++]) {
      if (start + sizes[index] <= from) continue;
      const vector = readDuckVector(types[column], chunks[index].getColumnVector(column), path);
      runs.push(slice(vector, Math.max(0, from - start), Math.min(sizes[index], to - start)));
    }
    return runs;
  });
}

/** A result without rows has one frame, so that its columns are checked. */
function* storedFrames(result: DuckResult): Generator<DataFrame> {
  const count = result.getChunk ? result.chunkCount : result.chunks.length;
  for (let first = 0; first === 0 || first < count; first += CHUNKS_IN_FRAME) {
    const length = Math.min(CHUNKS_IN_FRAME, count - first);
    const chunks = Array.from({ length }, (_, at) => result.getChunk?.(first + at) ?? result.chunks[first + at]);
    yield joinChunks(result, chunks);
  }
}

async function* awaitedFrames(result: DuckResult): AsyncGenerator<DataFrame> {
  if (!result.fetchChunk) return yield* await result.readAll().then(() => storedFrames(result));
  const chunks: Chunk[] = [];
  for (let chunk = await result.fetchChunk(); chunk?.rowCount; chunk = await result.fetchChunk()) {
    if (chunks.push(chunk) === CHUNKS_IN_FRAME) yield joinChunks(result, chunks.splice(0));
  }
  yield joinChunks(result, chunks);
}

/** Undefined for anything but a frame, an Arrow table or a frame of polars. */
export function toFrame(table: object): DataFrame | undefined {
  if (isArrowTable(table)) {
    const names = table.schema.fields.map(({ name }) => name);
    return new DataFrame(names, table.numRows, (column, path, from, to) =>
      readArrowVector((table.getChildAt(column) as ArrowVector).slice(from, to), path),
    );
  }
  if (!isPolarsFrame(table)) return table instanceof DataFrame ? table : undefined;
  const columns = table.getColumns();
  const names = columns.map(({ name }) => name);
  return new DataFrame(names, columns.at(0)?.length ?? 0, (column, path, from, to) => [
    readSeries(columns[column].slice(from, to - from), path),
  ]);
}

/** A library's table as one frame or an iterable of them. Any other object is returned as it is. */
export function asFrames(table: object): object {
  if ('collectSync' in table) throw invalidOption('a lazy frame has no rows yet: give the result of its collect()');
  if (!isDuckResult(table)) return toFrame(table) ?? table;
  return table.getChunk || table.done ? storedFrames(table) : awaitedFrames(table);
}
