// The fixed part of this module's memory. Constant addresses cost the hot loops no registers.
// What varies in size (the buckets' areas, records and bins) is laid out by the caller, from FREE on.

/** Rows that are encoded and scattered at a time. */
export const BLOCK_ROWS: i32 = 4096;
/** Cells per sign in the table that maps a score to its bucket. */
export const PLAN_CELLS: i32 = 8192;
export const MAX_BUCKETS: i32 = 4096;
/** Bins that are swept at a time. */
export const WINDOW_BINS: i32 = 8192;
export const BITMAP_BITS: i32 = 20;
/** Records whose cells are found at a time. */
export const RUN_RECORDS: usize = 512;
/** Cells in which rows are counted by class, a byte for each. */
export const COUNTER_CELLS: i32 = 1 << 19;

// The odd slack holds a vector's overrun, and keeps the columns out of each other's cache sets.
const SLACK: usize = 320;
const BLOCK_BYTES: usize = <usize>BLOCK_ROWS * 8 + SLACK;
const WINDOW_BYTES: usize = <usize>WINDOW_BINS * 8 + SLACK;

export const RESULT: usize = 4096;
// Once the rows are partitioned, the kernels that sort them use the ROW columns as scratch.
export const ROW_SCORES: usize = RESULT + 64;
export const ROW_WEIGHTS: usize = ROW_SCORES + BLOCK_BYTES;
export const ROW_LABELS: usize = ROW_WEIGHTS + BLOCK_BYTES;
export const ROW_SLOTS: usize = ROW_LABELS + BLOCK_BYTES;
/** For each slot, the offset of its bucket in CURSORS. */
export const SLOT_CURSORS: usize = ROW_SLOTS + BLOCK_BYTES;
export const CURSORS: usize = SLOT_CURSORS + PLAN_CELLS * 4;
export const AREA_LIMITS: usize = CURSORS + MAX_BUCKETS * 4;
export const BUCKET_WEIGHTS: usize = AREA_LIMITS + MAX_BUCKETS * 4;
export const STEP_SCORES: usize = BUCKET_WEIGHTS + MAX_BUCKETS * 16;
export const STEP_NEGATIVES: usize = STEP_SCORES + WINDOW_BYTES;
export const STEP_POSITIVES: usize = STEP_NEGATIVES + WINDOW_BYTES;
export const STEP_FP: usize = STEP_POSITIVES + WINDOW_BYTES;
export const STEP_TP: usize = STEP_FP + WINDOW_BYTES;
export const SPLIT_ENDS: usize = STEP_TP + WINDOW_BYTES;
/** Each level of a split keeps its own counters. A level takes at least 4 of a key's 64 bits. */
export const SPLIT_LEVEL_BYTES: usize = 1024 * 4;
export const BITMAP: usize = SPLIT_ENDS + SPLIT_LEVEL_BYTES * 20;
export const COUNTERS: usize = BITMAP + (1 << BITMAP_BITS) / 4 + SLACK;
export const FREE: usize = COUNTERS + 2 * COUNTER_CELLS + SLACK;
