// Sends each row to the page of its bucket. Buckets are score ranges of about equal row counts.
import { CURSORS, PLAN_CELLS, ROW_LABELS, ROW_SCORES, ROW_SLOTS, ROW_WEIGHTS, SLOT_BUCKETS } from './memory';
import { recordBytes } from './records';

/**
 * Turns a block's scores into the first word of their records, in place, and finds each one's slot in the plan.
 * Magnitudes from `low` to `high` spread over PLAN_CELLS cells by their bits. Slots ascend as scores descend:
 * the positive cells backwards, then the negative ones. Returns false if a score is NaN.
 */
export function encode<F, K, M>(count: i32, low: F, high: F): bool {
  const bits = <i32>sizeof<K>() * 8;
  const shift = max(0, bits - <i32>clz<K>(reinterpret<K>(high) - reinterpret<K>(low)) - ctz(PLAN_CELLS));
  const zero = i32x4.splat(0);
  const lows = v128.splat<F>(low);
  const highs = v128.splat<F>(high);
  const middle = i32x4.splat(PLAN_CELLS);
  let invalid = zero;
  v128.store(ROW_SCORES + <usize>count * sizeof<F>(), zero);
  for (let row: usize = 0; row < <usize>count; row += 16 / sizeof<F>()) {
    // Adding zero turns −0 into 0.
    const scores = v128.add<F>(v128.load(row * sizeof<F>(), ROW_SCORES), zero);
    invalid = v128.or(invalid, v128.ne<F>(scores, scores));
    const clear = v128.sub<K>(v128.shr<K>(scores, bits - 1), v128.splat<K>(1));

    const clamped = v128.pmin<F>(highs, v128.pmax<F>(lows, v128.abs<F>(scores)));
    const slots = i32x4.add(v128.xor(v128.shr<K>(v128.sub<K>(clamped, lows), shift), clear), middle);
    v128.store(row * 4, sizeof<K>() == 4 ? slots : i32x4.shuffle(slots, slots, 0, 2, 0, 2), ROW_SLOTS);

    if (isFloat<M>()) {
      v128.store(row * sizeof<F>(), v128.xor(scores, v128.shr<K>(clear, 1)), ROW_SCORES);
    } else {
      let labels = i32x4.extend_low_i16x8_u(v128.load8x8_u(row, ROW_LABELS));
      if (sizeof<K>() == 8) labels = i64x2.extend_low_i32x4_u(labels);
      v128.store(row * sizeof<F>(), v128.or(v128.shl<K>(v128.xor(scores, clear), 1), labels), ROW_SCORES);
    }
  }
  return !v128.any_true(invalid);
}

/**
 * Appends the encoded rows from `from` on to their pages. A cursor counts records from the start of `pages`, and
 * a page holds `pageMask` + 1. Returns the row that filled a page, for the caller to empty it, or else `count`.
 */
export function scatter<K, M>(from: i32, count: i32, pages: usize, pageMask: u32): i32 {
  for (let row = <usize>from; row < <usize>count; row++) {
    const cursor = <usize>load<u16>(<usize>load<u32>(row * 4, ROW_SLOTS) * 2, SLOT_BUCKETS) * 4;
    const index = load<u32>(cursor, CURSORS);
    const record = pages + <usize>index * recordBytes<K, M>();
    store<u32>(cursor, index + 1, CURSORS);
    store<K>(record, load<K>(row * sizeof<K>(), ROW_SCORES));
    if (isFloat<M>()) {
      const sign = <u64>(load<u8>(row, ROW_LABELS) ^ 1) << 63;
      store<u64>(record, load<u64>(row * 8, ROW_WEIGHTS) | sign, sizeof<K>());
    }
    if (((index + 1) & pageMask) == 0) return <i32>row;
  }
  return count;
}
