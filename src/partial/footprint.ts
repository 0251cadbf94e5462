import { countRows } from '../kernel/layout.js';
import { pageBytes } from '../kernel/pages.js';
import { chunkBytes } from './chunks.js';
import { type Partial, talliesOf } from './partial.js';
import { SKETCH_BIN_BYTES } from './sketch.js';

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
/** A row's copy in group order. */
const GROUP_ROW_BYTES = 16;
/** A key's words and its slots in the table. */
const KEY_BYTES = 80;
const TEXT_BYTES = 120;

export function keysFootprint({ groupKeys }: Partial): Footprint {
  return { movable: 0, fixed: groupKeys.count * KEY_BYTES, heap: groupKeys.texts.length * TEXT_BYTES };
}

export function talliesFootprint(partial: Partial): Footprint {
  const footprint = { movable: 0, fixed: 0, heap: 0 };
  for (const { sums, histograms, groups } of talliesOf(partial)) {
    footprint.heap += TALLY_BYTES + HISTOGRAM_BYTES * histograms.length + SUM_BYTES * sums.size;
    footprint.fixed += chunkBytes(groups) + GROUP_ROW_BYTES * countRows(groups);
    for (const { chunks, runs, sketch } of histograms) {
      footprint.movable += chunkBytes(chunks);
      footprint.fixed += SKETCH_BIN_BYTES * (sketch?.scores.length ?? 0);
      for (const run of runs) for (const page of run.pages) if (!('load' in page)) footprint.movable += pageBytes(page);
    }
  }
  return footprint;
}

export function addFootprints(...parts: Footprint[]): Footprint {
  const total = (kind: keyof Footprint): number => parts.reduce((bytes, part) => bytes + part[kind], 0);
  return { movable: total('movable'), fixed: total('fixed'), heap: total('heap') };
}
