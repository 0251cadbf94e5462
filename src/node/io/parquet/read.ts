import { RangeReader } from '../columnar/bytes.js';
import { type ColumnarPart, readRows } from '../columnar/rows.js';
import { fileError } from '../file-error.js';
import type { FileBatch, ReadOptions } from '../types.js';
import type { Stretch } from './column.js';
import { FlatReader } from './flat.js';
import { LeafReader, NestedReader } from './nested.js';
import type { PageContext } from './page.js';
import type { Leaf, ParquetField } from './schema.js';

export interface ParquetPart extends ColumnarPart<ParquetField, Stretch> {
  format: 'parquet';
  /** Those of the fields, each once, in the order of a stretch's chunks. */
  leaves: Leaf[];
}

export async function openPages(stretches: Stretch[], options: ReadOptions): Promise<PageContext> {
  const [{ file, data }, { memoryLimit, scratch }] = [stretches[0], options];
  const numbers = options.lendsNumbers ? scratch : undefined;
  const usesAlp = stretches.some(({ chunks }) => chunks.some((chunk) => chunk.usesAlp));
  const rare = usesAlp ? await import('./rare.js') : undefined;
  return { file, bytes: new RangeReader(data), memoryLimit, numbers, scratch, held: 0, rare };
}

export async function* read(part: ParquetPart, options: ReadOptions): AsyncGenerator<FileBatch, undefined> {
  const reading = await openPages(part.stretches, options);
  const slots = new Map(part.leaves.map(({ position }, slot) => [position, slot]));
  const column = (leaf: Leaf) => [reading, leaf, part.stretches, slots.get(leaf.position) as number] as const;
  const readers = part.fields.map((field) =>
    field.leaf
      ? new FlatReader(...column(field.leaf))
      : new NestedReader(reading, field, (leaf) => new LeafReader(...column(leaf))),
  );
  try {
    yield* readRows(part, readers, options);
  } catch (error) {
    throw fileError(error, reading.file);
  } finally {
    for (const reader of readers) reader.close();
    reading.bytes.close();
  }
}
