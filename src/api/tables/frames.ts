// The tables of Arrow, polars and DuckDB, which give a column only when it is asked for.

import { readArrowVector } from '../../columns/arrow.js';
import type { ArrowVector } from '../../columns/arrow-types.js';
import { isArrowTable } from '../../columns/arrow-types.js';
import { type DuckType, type DuckVector, readDuckVector } from '../../columns/duckdb.js';
import type { PathStep } from '../../columns/paths.js';
import { isPolarsFrame, readSeries } from '../../columns/polars.js';
import { slice, type Vector } from '../../columns/vector.js';
import { invalidOption } from '../../options/rules.js';

export class Frame {
  constructor(
    readonly names: readonly string[],
    readonly length: number,
    /** The rows `from` one `to` another of a column, in one or more runs. */
    readonly read: (column: number, path: readonly PathStep[], from: number, to: number) => Vector[],
  ) {}
}

interface Chunk {
  rowCount: number;
  getColumnVector(column: number): DuckVector;
}

interface DuckColumns {
  columnNames(): string[];
  columnTypes(): DuckType[];
}

interface MaterializedResult extends DuckColumns {
  chunkCount: number;
  getChunk(index: number): Chunk;
}

interface StreamingResult extends DuckColumns {
  fetchChunk(): Promise<Chunk | null>;
  /** Absent before version 2, where the next query ends the stream. */
  closeSync?(): void;
}

interface ResultReader extends DuckColumns {
  done: boolean;
  chunks: Chunk[];
  readAll(): Promise<void>;
  closeSync?(): void;
}

/** A chunk has at most 2,048 rows, which is too few to repay the fixed cost of a batch. */
const CHUNKS_IN_FRAME = 32;

function joinChunks(result: DuckColumns, chunks: readonly Chunk[]): Frame {
  const types = result.columnTypes();
  const sizes = chunks.map(({ rowCount }) => rowCount);
  const length = sizes.reduce((sum, size) => sum + size, 0);
  return new Frame(result.columnNames(), length, (column, path, from, to) => {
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
function* storedFrames(result: DuckColumns, count: number, chunkAt: (index: number) => Chunk): Generator<Frame> {
  for (let first = 0; first === 0 || first < count; first += CHUNKS_IN_FRAME) {
    const length = Math.min(CHUNKS_IN_FRAME, count - first);
    const chunks = Array.from({ length }, (_, index) => chunkAt(first + index));
    yield joinChunks(result, chunks);
  }
}

function readerFrames(reader: ResultReader): Generator<Frame> {
  return storedFrames(reader, reader.chunks.length, (index) => reader.chunks[index]);
}

async function* unreadFrames(reader: ResultReader): AsyncGenerator<Frame> {
  await reader.readAll();
  yield* readerFrames(reader);
}

async function* streamedFrames(result: StreamingResult): AsyncGenerator<Frame> {
  const chunks: Chunk[] = [];
  for (let chunk = await result.fetchChunk(); chunk?.rowCount; chunk = await result.fetchChunk()) {
    if (chunks.push(chunk) === CHUNKS_IN_FRAME) yield joinChunks(result, chunks.splice(0));
  }
  yield joinChunks(result, chunks);
}

/** An open result blocks its connection. A generator's `finally` would not close one that was never read. */
export class OpenResult implements AsyncIterable<Frame> {
  constructor(
    private readonly result: StreamingResult | ResultReader,
    private readonly frames: AsyncGenerator<Frame>,
  ) {}

  [Symbol.asyncIterator](): AsyncIterator<Frame> {
    return {
      next: () => this.frames.next(),
      return: () => {
        this.result.closeSync?.();
        // The connection is free only when a fetch that is under way has ended.
        return this.frames.return(undefined);
      },
    };
  }
}

/** Undefined for anything but a frame, an Arrow table or a frame of polars. */
export function toFrame(table: object): Frame | undefined {
  if (isArrowTable(table)) {
    const names = table.schema.fields.map(({ name }) => name);
    return new Frame(names, table.numRows, (column, path, from, to) =>
      readArrowVector((table.getChildAt(column) as ArrowVector).slice(from, to), path),
    );
  }
  if (!isPolarsFrame(table)) return table instanceof Frame ? table : undefined;
  const columns = table.getColumns();
  const names = columns.map(({ name }) => name);
  return new Frame(names, columns.at(0)?.length ?? 0, (column, path, from, to) => [
    readSeries(columns[column].slice(from, to - from), path),
  ]);
}

/** A library's table as one frame or an iterable of them. Any other value is returned as it is. */
export function asFrames(table: object): object {
  if (typeof table !== 'object' || table === null) return table;
  if ('collectSync' in table) throw invalidOption('a lazy frame has no rows yet: give the result of its collect()');
  if (typeof (table as DuckColumns).columnTypes !== 'function') return toFrame(table) ?? table;
  const result = table as MaterializedResult | StreamingResult | ResultReader;
  if ('getChunk' in result) return storedFrames(result, result.chunkCount, (index) => result.getChunk(index));
  if ('fetchChunk' in result) return new OpenResult(result, streamedFrames(result));
  if (!('chunks' in result)) return table;
  return result.done ? readerFrames(result) : new OpenResult(result, unreadFrames(result));
}
