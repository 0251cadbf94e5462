// Reads a split of Parquet or Arrow as a few long batches.
import { isFlat, type Vector } from '../../../columns/vector.js';
import { type Binding, listBound } from '../bindings.js';
import { BatchBuilder } from '../gather.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { owned } from './arrays.js';
import { batchEnd, chooseBatchRows } from './sizes.js';

const PEEKED_ROWS = 64;

/** Rows of one row group or record batch. */
export interface FileRows {
  file: string;
  /** The number of the first in that file. */
  firstRow: number;
  rows: number;
}

/** Short row groups or record batches, perhaps of several files, or a stretch of a long one. */
export interface ColumnarPart<Field = unknown, Rows extends FileRows = FileRows> {
  /** What must be decoded. A binding's `field` is a position among these. */
  fields: Field[];
  bindings: Binding[];
  stretches: Rows[];
  rows: number;
  /** About how many bytes the fields take once they are decoded. */
  decodedBytes: number;
}

/** Decodes one field of a split, from its first row to its last. */
export interface FieldReader {
  /** A flat vector that it gives is valid only until anything else is decoded. */
  readonly lends: boolean;
  /** The next rows: one at least, and `most` at most. */
  read(most: number): Vector;
}

/** Each field is decoded once, however many columns lead into it. */
export function* readRows(part: ColumnarPart, readers: FieldReader[], options: ReadOptions): Iterable<FileBatch> {
  const { bindings, stretches } = part;
  const users = readers.map((): number[] => []);
  for (const [column, { field }] of listBound(bindings)) users[field].push(column);
  const hasSlices = options.columns.some(({ role }) => role === 'slice');
  const batchRows = chooseBatchRows(part.rows, part.decodedBytes, hasSlices);
  const bounds = [0];
  for (const [at, { rows }] of stretches.entries()) bounds.push(bounds[at] + rows);
  const files = stretches.map(({ file }) => file);

  for (let start = 0, rows = 0; start < part.rows; start += rows) {
    rows = batchEnd(start, batchRows, bounds, part.rows) - start;
    if (options.peeks && start === 0) rows = Math.min(rows, PEEKED_ROWS);
    const batch = new BatchBuilder(bindings, options, rows);
    for (const [field, reader] of readers.entries()) {
      for (let done = 0; done < rows; ) {
        const read = reader.read(rows - done);
        // Gathering uses the decoders too, so what is lent serves one column only.
        const vector = reader.lends && users[field].length > 1 && isFlat(read) ? owned(read) : read;
        for (const column of users[field]) batch.add(column, vector, reader.lends && vector === read);
        done += vector.length;
      }
    }
    const starts = stretches.map((_, at) => bounds[at] - start);
    const shifts = stretches.map(({ firstRow }, at) => firstRow - starts[at]);
    yield batch.finish(rows, { unit: 'row', files, starts, shifts });
  }
}
