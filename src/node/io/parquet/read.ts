import { Dictionaries } from '../columnar/dictionaries.js';
import { readRows } from '../columnar/rows.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { FlatReader } from './flat.js';
import { LeafReader, NestedReader } from './nested.js';
import { type ParquetPart, readingOf } from './plan.js';
import type { Leaf } from './schema.js';

export async function* readParquet(file: string, part: ParquetPart, options: ReadOptions): AsyncIterable<FileBatch> {
  const reading = await readingOf(part.data, part.isRare, options);
  const dictionaries = new Dictionaries();
  const slots = new Map(part.leaves.map(({ position }, slot) => [position, slot]));
  const columnOf = (leaf: Leaf) =>
    [reading, leaf, part.stretches, slots.get(leaf.position) as number, dictionaries] as const;
  const readers = part.fields.map((field) =>
    field.leaf
      ? new FlatReader(...columnOf(field.leaf))
      : new NestedReader(reading, field, (leaf) => new LeafReader(...columnOf(leaf))),
  );
  try {
    yield* readRows(file, part, readers, options);
  } finally {
    for (const reader of readers) reader.close();
    dictionaries.keep();
  }
}
