import { Dictionaries, type InputScope } from '../columnar/dictionaries.js';
import { readRows } from '../columnar/rows.js';
import { fileError } from '../file-error.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { FlatReader } from './flat.js';
import { LeafReader, NestedReader } from './nested.js';
import { type ParquetPart, readingOf } from './plan.js';
import type { Leaf } from './schema.js';

export async function* readParquet(
  file: string,
  part: ParquetPart,
  options: ReadOptions,
  scope?: InputScope,
): AsyncIterable<FileBatch> {
  const reading = await readingOf(part.stretches[0], part.isRare, options);
  const dictionaries = new Dictionaries(scope);
  const slots = new Map(part.leaves.map(({ position }, slot) => [position, slot]));
  const columnOf = (leaf: Leaf) =>
    [reading, leaf, part.stretches, slots.get(leaf.position) as number, dictionaries] as const;
  const readers = part.fields.map((field) =>
    field.leaf
      ? new FlatReader(...columnOf(field.leaf))
      : new NestedReader(reading, field, (leaf) => new LeafReader(...columnOf(leaf))),
  );
  let rows = 0;
  const jumps = part.stretches.map((stretch) => {
    rows += stretch.rows;
    return { from: rows - stretch.rows, file: stretch.file, row: stretch.firstRow };
  });
  try {
    yield* readRows(file, { ...part, firstRow: 0, jumps }, readers, options);
  } catch (error) {
    throw fileError(error, reading.file);
  } finally {
    for (const reader of readers) reader.close();
    reading.bytes.close();
    dictionaries.keep();
  }
}
