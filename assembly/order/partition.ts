// Turns blocks of rows into records, in buckets that are score ranges. The rows pass twice: once to be counted, so that
// each bucket gets exactly its room, and once to be placed. F is the type of the scores in ROW_SCORES.
import { CURSORS, ROW_LABELS, ROW_SCORES, ROW_WEIGHTS } from '../sort/memory';
import { flip, keyOfScore } from '../sort/records';
import { CELL_TABLE, ROW_FOLDS, ROW_TAGS, TOP_CELLS } from './memory';
import { isNarrow, recordBytes } from './records';

/** A top cell is the top 16 bits of a score's key as an f32. Rounding never puts two scores in the wrong order. */
@inline function cellOffset<F>(score: F): usize {
  return <usize>(flip<u32>(reinterpret<u32>(<f32>score + <f32>0)) >> 16) << 2;
}

export function countCells<F>(count: i32): void {
  for (let row: usize = 0; row < <usize>count; row++) {
    const cell = cellOffset<F>(load<F>(row * sizeof<F>(), ROW_SCORES));
    store<u32>(cell, load<u32>(cell, CELL_TABLE) + 1, CELL_TABLE);
  }
}

/** Joins counted cells into buckets of at most `most` rows, or of one cell. Leaves their rows in CURSORS, and returns their number. */
export function planBuckets(most: u32): i32 {
  let bucket: usize = 0;
  let rows: u32 = 0;
  for (let cell: usize = 0; cell < TOP_CELLS * 4; cell += 4) {
    const more = load<u32>(cell, CELL_TABLE);
    if (more == 0) continue;
    if (rows > 0 && rows + more > most) {
      bucket += 4;
      rows = 0;
    }
    rows += more;
    store<u32>(bucket, rows, CURSORS);
    store<usize>(cell, bucket, CELL_TABLE);
  }
  return <i32>(bucket >> 2) + 1;
}

/** Appends the block's records at their buckets' cursors or, with no plan, at the first. Returns false if a score is NaN. */
export function scatter<F, M>(count: i32, planned: bool): bool {
  for (let row: usize = 0; row < <usize>count; row++) {
    const score = load<F>(row * sizeof<F>(), ROW_SCORES);
    if (score != score) return false;
    const cursor = planned ? load<usize>(cellOffset<F>(score), CELL_TABLE) : 0;
    const record = load<usize>(cursor, CURSORS);
    store<usize>(cursor, record + recordBytes<M>(), CURSORS);
    if (isNarrow<M>()) {
      store<u64>(record, (<u64>flip<u32>(reinterpret<u32>(<f32>score + <f32>0)) << 32) | <u64>load<u32>(row * 4, ROW_TAGS));
      continue;
    }
    store<u64>(record, keyOfScore(<f64>score));
    store<u32>(record, load<u32>(row * 4, ROW_TAGS), 8);
    if (isFloat<M>()) store<f64>(record, load<f64>(row * 8, ROW_WEIGHTS), 12);
  }
  return true;
}

@inline function storeTags(row: usize, numbers: v128): void {
  const labels = i32x4.extend_low_i16x8_u(v128.load8x8_u(row, ROW_LABELS));
  v128.store(row * 4, v128.or(i32x4.shl(numbers, 1), labels), ROW_TAGS);
}

/** Tags the block's rows with twice their fold, plus their label. */
export function tagFolds(count: i32): void {
  for (let row: usize = 0; row < <usize>count; row += 4) storeTags(row, v128.load16x4_u(row * 2, ROW_FOLDS));
}

/** Tags the block's rows with twice their number, plus their label. */
export function tagRows(count: i32, first: i32): void {
  for (let row = 0; row < count; row += 4) storeTags(row, i32x4.add(i32x4.splat(first + row), i32x4(0, 1, 2, 3)));
}
