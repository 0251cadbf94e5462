// The levels of a nested Parquet column, a byte each.
import { kernel, MemoryBlock, withBlock, written } from './memory.js';

export interface Levels {
  repetitions: Uint8Array;
  definitions: Uint8Array;
}

/** A list or a struct: the lists around its items, and the definition level from which it has one. The file has 0 and 0. */
export interface Within {
  depth: number;
  definition: number;
}

/** What one field is in each item of its parent. */
export interface Items {
  /** How many are not null. */
  present: number;
  /** Where some are null: each one's position among those that are present, or −1. */
  picks?: Int32Array;
  /** Of a list: for each that is present, where its own items start. */
  offsets?: Uint32Array;
}

/** How many entries make up the next `rows` rows, or all of them, and how many rows begin among those. */
export function entriesOfRows(repetitions: Uint8Array, rows: number): [entries: number, begun: number] {
  return withBlock(MemoryBlock.of(repetitions), ({ at, length }) => {
    const entries = kernel.entriesOfRows(at, length, rows);
    return [entries, kernel.countItems(at, at, entries, 0, 0)];
  });
}

/** The field is not null from the level `own` on. Undefined if the levels do not give its parent `length` items. */
export function findItems(levels: Levels, within: Within, length: number, own: number, isList: boolean) {
  const find = (repetitions: MemoryBlock, definitions: MemoryBlock): Items | undefined => {
    const entries = [repetitions.at, definitions.at, repetitions.length, within.depth] as const;
    if (kernel.countItems(...entries, within.definition) !== length) return undefined;
    const items: Items = { present: kernel.countItems(...entries, own) };
    if (items.present < length)
      items.picks = written(new Int32Array(length), (to) =>
        kernel.picksOfItems(to, ...entries, within.definition, own),
      );
    if (isList)
      items.offsets = written(new Uint32Array(items.present + 1), (to) => kernel.offsetsOfItems(to, ...entries, own));
    return items.offsets?.[0] ? undefined : items;
  };
  return withBlock(MemoryBlock.of(levels.repetitions), (repetitions) =>
    withBlock(MemoryBlock.of(levels.definitions), (definitions) => find(repetitions, definitions)),
  );
}
