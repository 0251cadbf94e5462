// Lists, maps and structs from their leaves' levels (Melnik et al., "Dremel: Interactive Analysis of Web-Scale
// Datasets", 2010). An entry's repetition level is the depth of the list that it continues, and its definition level
// says how much of its path is not null.

import { NULL, objectStore, pick, type Store, toVector, type Vector } from '../../../columns/vector.js';
import { truncated } from '../../../errors.js';
import {
  countAtLeast,
  entriesOfRows,
  type Levels,
  levelsOfItems,
  offsetsOfItems,
  picksOfLevels,
  type Within,
} from '../../../kernel/parquet/levels.js';
import { WINDOW_VALUES } from '../../../kernel/parquet/memory.js';
import { withRoom } from '../columnar/arrays.js';
import { Joiner } from '../columnar/join.js';
import type { FieldReader } from '../columnar/rows.js';
import { blankBytes } from '../scratch.js';
import { ColumnPages, tooFewValues } from './column.js';
import { checkRoom, type DataPage, type PageContext } from './page.js';
import { type Leaf, listLeaves, type ParquetField } from './schema.js';
import { decodeVariants } from './variant.js';

/** The entries of whole rows of one leaf. */
interface Entries extends Levels {
  /** Those that are not null. */
  values: Vector;
}

const NO_LEVELS: Uint8Array = new Uint8Array(0);

export class LeafReader extends ColumnPages {
  /** Repetition levels of the open page, which are read ahead to see where a row ends. */
  private ahead = NO_LEVELS;
  private aheadRoom = NO_LEVELS;
  /** Whether the next entries may be the end of a row that belongs to the split before. */
  private isMidRow = false;

  /** Reads as many of the next `most` rows as are in one row group. */
  read(most: number): [Entries, rows: number] {
    const rows = this.available(most);
    this.rowsLeft -= rows;
    return [this.entriesOf(rows), rows];
  }

  protected override begin(isCut: boolean): void {
    this.ahead = NO_LEVELS;
    this.isMidRow = isCut;
  }

  protected pass(rows: number): number {
    this.entriesOf(rows);
    return rows;
  }

  private lookAhead(page: DataPage): Uint8Array {
    if (this.ahead.length > 0) return this.ahead;
    const length = Math.min(page.left, WINDOW_VALUES);
    if (length > this.aheadRoom.length) this.aheadRoom = new Uint8Array(length);
    this.ahead = this.aheadRoom.subarray(0, length);
    page.repetitions?.levels(this.ahead, this.leaf.repetition);
    return this.ahead;
  }

  private entriesOf(rows: number): Entries {
    if (this.isMidRow) {
      this.isMidRow = false;
      this.entriesOf(0);
    }
    const { definition, repetition, size } = this.leaf;
    const { numbers, scratch } = this.reading;
    const expected = this.expectedEntries(rows);
    const values = new Joiner(expected, false, undefined, numbers);
    let [repetitions, definitions]: Uint8Array[] = [blankBytes(expected, scratch), blankBytes(expected, scratch)];
    let [length, rowsLeft] = [0, rows];
    // A row of a list ends only where the next one begins.
    while (rowsLeft > 0 || repetition > 0) {
      const page = this.openPage();
      if (page === undefined) break;
      const ahead = this.lookAhead(page);
      const [count, begun] = entriesOfRows(ahead, rowsLeft);
      rowsLeft -= begun;
      checkRoom(this.reading, (length + count) * (2 + size));
      repetitions = withRoom(repetitions, length, length + count, scratch);
      definitions = withRoom(definitions, length, length + count, scratch);
      repetitions.set(ahead.subarray(0, count), length);
      const added = definitions.subarray(length, length + count);
      values.add(page.values(page.definitions?.levels(added, definition) ?? added.fill(0).length));
      this.ahead = ahead.subarray(count);
      page.left -= count;
      length += count;
      if (this.ahead.length > 0) break;
    }
    if (rowsLeft > 0 || (rows > 0 && repetitions[0] !== 0)) throw tooFewValues();
    const stored = length > 0 ? values.finish() : toVector(objectStore([]));
    return {
      repetitions: repetitions.subarray(0, length),
      definitions: definitions.subarray(0, length),
      values: stored,
    };
  }
}

const mismatch = () => truncated('the parts of a nested column disagree');

/** Reads a field that is, or is in, a list, a map or a struct. */
export class NestedReader implements FieldReader {
  readonly lends = false;
  private readonly leaves: Map<Leaf, LeafReader>;

  constructor(
    readonly _reading: PageContext,
    private readonly field: ParquetField,
    readerOf: (leaf: Leaf) => LeafReader,
  ) {
    this.leaves = new Map(listLeaves(field).map((leaf) => [leaf, readerOf(leaf)]));
  }

  close(): void {
    for (const reader of this.leaves.values()) reader.close();
  }

  read(most: number): Vector {
    const entries = new Map<Leaf, Entries>();
    let rows = most;
    for (const [leaf, reader] of this.leaves) {
      const [read, count] = reader.read(rows);
      entries.set(leaf, read);
      rows = count;
    }
    return this.assemble(this.field, { depth: 0, definition: 0 }, rows, entries);
  }

  private assemble(field: ParquetField, within: Within, length: number, all: Map<Leaf, Entries>): Vector {
    const { kind, children, definition, leaf } = field;
    const entries = all.get(listLeaves(field)[0]);
    if (entries === undefined) return toVector({ kind: 'records', length, names: [], fields: [] });
    // Every entry is an item that is not null, which is the usual case and needs no look at the levels.
    if (leaf && entries.values.length === length && entries.definitions.length === length) return entries.values;
    const levels = levelsOfItems(entries, within, length);
    if (levels === undefined) throw mismatch();
    if (leaf)
      return entries.values.length === length
        ? entries.values
        : pick(entries.values, picksOfLevels(levels, definition), true);

    let store: Store;
    if (kind === 'list' || kind === 'map') {
      const inner = { depth: within.depth + 1, definition: definition + 1 };
      const offsets = offsetsOfItems(entries, within, inner, length);
      if (offsets[0] !== 0) throw mismatch();
      const items = this.assemble(children[0], inner, offsets[length], all);
      store = { kind: kind === 'map' ? 'maps' : 'lists', length, offsets, items };
    } else {
      const fields = children.map((child) => this.assemble(child, within, length, all));
      store = { kind: 'records', length, names: children.map(({ name }) => name), fields };
    }
    let vector: Vector = toVector(store);
    if (countAtLeast(levels, definition) < length) {
      vector = pick(
        vector,
        Int32Array.from(levels, (level, row) => (level < definition ? NULL : row)),
        true,
      );
    }
    return kind === 'any' ? decodeVariants(vector, field) : vector;
  }
}
