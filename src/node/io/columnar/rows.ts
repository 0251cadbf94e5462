// Reads a split of Parquet or Arrow as a few long batches.
import type { Vector } from '../../../columns/vector.js';
import { type Binding, listBound } from '../bindings.js';
import { fileError } from '../file-error.js';
import { BatchBuilder } from '../gather.js';
import type { Places } from '../places.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { chooseBatches } from './sizes.js';

/** Rows of one row group or record batch. */
export interface Stretch {
  file: string;
  /** The number of the first in that file. */
  firstRow: number;
  rows: number;
}

/** Short row groups or record batches, perhaps of several files, or a stretch of a long one. */
export interface ColumnarPart<Field = unknown, Rows extends Stretch = Stretch> {
  /** What must be decoded. A binding's `field` is a position among these. */
  fields: Field[];
  bindings: Binding[];
  stretches: Rows[];
  rows: number;
  /** About how many bytes the fields take once they are decoded. */
  decodedBytes: number;
}

/** Decodes one field of a stretch, from its first row to its last. */
export interface FieldReader {
  /** A flat vector that it gives is valid only until anything else is decoded. */
  readonly lends: boolean;
  /** The next rows: one at least, and `most` at most. */
  read(most: number): Vector;
  /** Lets go of what it holds. It may be called twice. */
  close(): void;
}

const noPlaces = (): Places => ({ unit: 'row', files: [], starts: [], shifts: [] });

function addRows(batch: BatchBuilder, columns: number[], reader: FieldReader, rows: number): void {
  for (let left = rows; left > 0; ) {
    const vector = reader.read(left);
    for (const column of columns) batch.add(column, vector, reader.lends);
    left -= vector.length;
  }
}

/** Each field is decoded once, however many columns lead into it. */
export function* readRows<Field, Rows extends Stretch>(
  part: ColumnarPart<Field, Rows>,
  options: ReadOptions,
  open: (field: Field, stretch: Rows) => FieldReader,
): Iterable<FileBatch> {
  const columnsByField = part.fields.map((): number[] => []);
  for (const [column, { field }] of listBound(part.bindings)) columnsByField[field].push(column);
  const lengths = chooseBatches(part, options);
  let batch: BatchBuilder | undefined;
  let places = noPlaces();
  let filled = 0;

  for (const stretch of part.stretches) {
    const readers: FieldReader[] = [];
    try {
      for (let done = 0; done < stretch.rows; ) {
        const [length] = lengths;
        batch ??= new BatchBuilder(part.bindings, options, length);
        places.files.push(stretch.file);
        places.starts.push(filled);
        places.shifts.push(stretch.firstRow + done - filled);
        const rows = Math.min(stretch.rows - done, length - filled);
        done += rows;
        filled += rows;
        for (const [position, field] of part.fields.entries()) {
          readers[position] ??= open(field, stretch);
          addRows(batch, columnsByField[position], readers[position], rows);
          if (done === stretch.rows) readers[position].close();
        }
        if (filled < length) continue;
        yield batch.finish(length, places);
        lengths.shift();
        [batch, places, filled] = [undefined, noPlaces(), 0];
      }
    } catch (error) {
      throw fileError(error, stretch.file);
    } finally {
      for (const reader of readers) reader.close();
    }
  }
}
