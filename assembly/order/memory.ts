// The fixed part of this module's memory. It begins with the sort module's, whose kernels it borrows to read bins.
// Pages that are never touched cost nothing, so the tables have room for every fold that 16 bits can name.
import { BLOCK_ROWS, FREE as SORT_FREE, WINDOW_BINS } from '../sort/memory';

export const TOP_CELLS: usize = 1 << 16;
export const MOST_CELL_BITS: i32 = 16;
const MOST_FOLDS: usize = 1 << 16;
/** A window ends with a score's last entry, so it may run over by one for each fold. */
const MOST_ENTRIES: usize = <usize>WINDOW_BINS + MOST_FOLDS;
// The odd slack holds a vector's overrun, and keeps the tables out of each other's cache sets.
const SLACK: usize = 320;

export const ROW_TAGS: usize = SORT_FREE;
export const ROW_FOLDS: usize = ROW_TAGS + <usize>BLOCK_ROWS * 4 + SLACK;
/** For each top cell, its number of rows, and later the offset of its bucket in CURSORS. */
export const CELL_TABLE: usize = ROW_FOLDS + <usize>BLOCK_ROWS * 2 + SLACK;
/** A stack of counters, with a frame for each level of the sort. A level takes at least 5 of a key's 64 bits. */
export const CELL_ENDS: usize = CELL_TABLE + TOP_CELLS * 4 + SLACK;
export const ENTRIES: usize = CELL_ENDS + 14 * ((4 << MOST_CELL_BITS) + SLACK);
export const BINS: usize = ENTRIES + MOST_ENTRIES * 32 + SLACK;
// These have a vector for each fold. The kernels that use them say what they hold.
export const FOLD_INPUTS: usize = BINS + MOST_ENTRIES * 24 + SLACK;
export const FOLD_WEIGHTS: usize = FOLD_INPUTS + MOST_FOLDS * 16 + SLACK;
export const FOLD_SUMS: usize = FOLD_WEIGHTS + MOST_FOLDS * 16 + SLACK;
export const FOLD_ERRORS: usize = FOLD_SUMS + MOST_FOLDS * 16 + SLACK;
// These have 8 bytes for each fold.
export const FOLD_PRECISIONS: usize = FOLD_ERRORS + MOST_FOLDS * 16 + SLACK;
export const FOLD_ENTRIES: usize = FOLD_PRECISIONS + MOST_FOLDS * 8 + SLACK;
/** 32 bytes for each fold: see ./pairs.ts. */
export const FOLD_TALLIES: usize = FOLD_ENTRIES + MOST_FOLDS * 8 + SLACK;
// See ./halves.ts. The cells have room for one more, which is still open.
export const FOLD_GROUPS: usize = 32;
export const MOST_CELLS: usize = 512;
export const CELL_BYTES: usize = FOLD_GROUPS * 16 + 16;
export const POOLING: usize = FOLD_TALLIES + MOST_FOLDS * 32 + SLACK;
export const CELLS: usize = POOLING + SLACK;
export const FREE: usize = CELLS + (MOST_CELLS + 1) * CELL_BYTES + SLACK;
