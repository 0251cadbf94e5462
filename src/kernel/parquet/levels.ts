// The levels of a nested Parquet column (see src/node/io/parquet/nested.ts).
import { heap, kernel, withCopies, written } from './memory.js';

export interface Levels {
  repetitions: Uint8Array;
  definitions: Uint8Array;
}

/** A list: its depth, and the definition level from which it has an item. The file is a list of rows at 0 and 0. */
export interface Within {
  depth: number;
  definition: number;
}

/** How many entries make up the next `rows` rows, or all of them, and how many rows begin among those. */
export function entriesOfRows(repetitions: Uint8Array, rows: number): [entries: number, begun: number] {
  return withCopies([repetitions], (at) => {
    const entries = kernel.entriesOfRows(at, repetitions.length, rows);
    return [entries, entries - kernel.countAtLeast(at, entries, 1)];
  });
}

/** The definition level of each of the list's `items`, or undefined if it has another number of them. */
export function levelsOfItems(
  { repetitions, definitions }: Levels,
  within: Within,
  items: number,
): Uint8Array | undefined {
  const { length } = repetitions;
  return withCopies([repetitions, definitions], (repeated, defined) => {
    // The kernel writes over the repetition levels, always behind the one that it has read.
    const found = kernel.levelsOfItems(repeated, repeated, defined, length, within.depth, within.definition);
    return found === items ? heap.slice(repeated, repeated + items) : undefined;
  });
}

/** For each of the list's `items`, as `levelsOfItems` has counted them, where its own items start. */
export function offsetsOfItems(
  { repetitions, definitions }: Levels,
  outer: Within,
  inner: Within,
  items: number,
): Uint32Array {
  return withCopies([repetitions, definitions], (repeated, defined) =>
    written(new Uint32Array(items + 1), (to) =>
      kernel.offsetsOfItems(to, repeated, defined, repetitions.length, outer.depth, outer.definition, inner.definition),
    ),
  );
}

export function countAtLeast(levels: Uint8Array, level: number): number {
  return withCopies([levels], (at) => kernel.countAtLeast(at, levels.length, level));
}

/** For each level, the position of its value among those that are stored, or −1. */
export function picksOfLevels(levels: Uint8Array, full: number): Int32Array {
  return withCopies([new Int32Array(levels)], (at) => {
    kernel.picksOfLevels(at, levels.length, full);
    return new Int32Array(heap.buffer, at, levels.length).slice();
  });
}
