// Lists, maps and structs from their leaves' levels (Melnik et al., "Dremel: Interactive Analysis of Web-Scale
// Datasets", 2010). An entry's repetition level is the depth of the list that it continues, and its definition level
// says how much of its path is not null.
import { pick, toVector, type Vector } from '../../../columns/vector.js';
import { truncated } from '../../../errors.js';
import { findItems, type Within } from '../../../kernel/parquet/levels.js';
import type { FieldReader } from '../columnar/rows.js';
import type { ReadOptions } from '../types.js';
import type { ChunkReader, Entries } from './chunk.js';
import { type Leaf, listLeaves, type ParquetField } from './schema.js';
import { decodeVariants } from './variant.js';

/** A field's values for the `length` items of what it is `within`. Only those that are not null are stored. */
function assemble(field: ParquetField, within: Within, length: number, all: Map<Leaf, Entries>): Vector {
  const { kind, children, definition, leaf } = field;
  const entries = all.get(listLeaves(field)[0]);
  if (entries === undefined) return toVector({ kind: 'records', length, names: [], fields: [] });
  // Every entry is an item that is not null, which is the usual case and needs no look at the levels.
  if (leaf && entries.values.length === length && entries.definitions.length === length) return entries.values;
  const items = findItems(entries, within, length, definition, kind === 'list' || kind === 'map');
  if (items === undefined) throw truncated('the parts of a nested column disagree');
  const { present, picks, offsets } = items;

  let stored = entries.values;
  if (offsets) {
    const items = assemble(children[0], { depth: within.depth + 1, definition: definition + 1 }, offsets[present], all);
    stored = toVector({ kind: kind === 'map' ? 'maps' : 'lists', length: present, offsets, items });
  } else if (!leaf) {
    const fields = children.map((child) => assemble(child, { depth: within.depth, definition }, present, all));
    stored = toVector({ kind: 'records', length: present, names: children.map(({ name }) => name), fields });
  }
  const vector = picks ? pick(stored, picks, true) : stored;
  return kind === 'any' && !leaf ? decodeVariants(vector, field) : vector;
}

/** Reads a field that is a list, a map or a struct. */
export function openNested(field: ParquetField, open: (leaf: Leaf) => ChunkReader, options: ReadOptions): FieldReader {
  const readers = listLeaves(field).map((leaf) => [leaf, open(leaf)] as const);
  return {
    lends: false,
    read(rows) {
      const entries = new Map(readers.map(([leaf, reader]) => [leaf, reader.readEntries(rows, options)]));
      return assemble(field, { depth: 0, definition: 0 }, rows, entries);
    },
    close() {
      for (const [, reader] of readers) reader.close();
    },
  };
}
