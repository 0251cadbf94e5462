import { countRows } from '../kernel/sort/layout.js';
import { pageBytes } from '../kernel/sort/pages.js';
import { SKETCH_BIN_BYTES } from '../state/sketch.js';
import { chunkBytes } from './chunks.js';
import { type Partial, type Tally, talliesOf } from './partial.js';

/** Estimated bytes, by what can be done about them. */
export interface Footprint {
  /** Unsorted rows and sorted pages, which can go to disk or into a sketch. */
  movable: number;
  /** Typed arrays that must stay, with what reading them will take. */
  fixed: number;
  /** Objects and strings that must stay. They count against the JS heap too. */
  heap: number;
}

const TALLY_BYTES = 800;
const HISTOGRAM_BYTES = 200;
const SUM_BYTES = 160;
/** A row's copy in its block of groups. */
const GROUP_ROW_BYTES = 18;
/** A key's words and its slots in the table. */
const KEY_BYTES = 96;
const TEXT_BYTES = 120;
/** Each run and page is listed in memory, wherever it lies. With many slices and spills, that index adds up. */
const ENTRY_BYTES = 250;
/** This much of the index goes uncounted, so that even a tiny limit can spill. */
const FREE_INDEX_BYTES = 32 * 2 ** 20;

export function keysFootprint({ groupKeys }: Partial): Footprint {
  return { movable: 0, fixed: groupKeys.count * KEY_BYTES, heap: groupKeys.texts.length * TEXT_BYTES };
}

export function sumsFootprint(count: number): Footprint {
  return { movable: 0, fixed: 0, heap: SUM_BYTES * count };
}

export function footprintOf(tallies: readonly Tally[]): Footprint {
  const footprint = { movable: 0, fixed: 0, heap: 0 };
  let entries = 0;
  for (const { sums, histograms, groups } of tallies) {
    footprint.heap += TALLY_BYTES + HISTOGRAM_BYTES * histograms.length + SUM_BYTES * sums.size;
    footprint.fixed += chunkBytes(groups) + GROUP_ROW_BYTES * countRows(groups);
    for (const { chunks, runs, sketch } of histograms) {
      footprint.movable += chunkBytes(chunks);
      footprint.fixed += SKETCH_BIN_BYTES * (sketch?.scores.length ?? 0);
      for (const { pages } of runs) {
        entries += 1 + pages.length;
        for (const page of pages) if (!('load' in page)) footprint.movable += pageBytes(page);
      }
    }
  }
  footprint.heap += Math.max(0, ENTRY_BYTES * entries - FREE_INDEX_BYTES);
  return footprint;
}

export function talliesFootprint(partial: Partial): Footprint {
  return footprintOf(talliesOf(partial));
}

export function addFootprints(...parts: Footprint[]): Footprint {
  const total = (kind: keyof Footprint): number => parts.reduce((bytes, part) => bytes + part[kind], 0);
  return { movable: total('movable'), fixed: total('fixed'), heap: total('heap') };
}
