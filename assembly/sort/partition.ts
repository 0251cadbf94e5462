// Sends each row to its bucket's area of memory. Buckets are score ranges of about equal row counts.
import { CURSORS, AREA_LIMITS, PLAN_CELLS, ROW_LABELS, ROW_SCORES, ROW_SLOTS, ROW_WEIGHTS, SLOT_CURSORS } from './memory';
import { bitLength } from './range';
import { recordBytes } from './records';

/**
 * Turns a block's scores into the first word of their records, in place, and finds each one's slot in the plan.
 * Magnitudes from `low` to `high` spread over PLAN_CELLS cells by their bits. Slots ascend as scores descend:
 * the positive cells backwards, then the negative ones. They are left doubled, as offsets in SLOT_CURSORS.
 * Returns false if a score is NaN.
 */
export function encode<F, K, M>(count: i32, low: F, high: F): bool {
  const shift = max(0, bitLength<K>(reinterpret<K>(high) - reinterpret<K>(low)) - ctz(PLAN_CELLS));
  const lows = v128.splat<F>(low);
  const highs = v128.splat<F>(high);
  const zero = i32x4.splat(0);
  let invalid = zero;
  v128.store(ROW_SCORES + <usize>count * sizeof<F>(), zero);
  v128.store(ROW_SCORES + <usize>count * sizeof<F>(), zero, 16);
  let row: usize = 0;
  do {
    const at = row * sizeof<F>();
    const labels = i32x4.extend_low_i16x8_u(v128.load8x8_u(row, ROW_LABELS));
    const scores = v128.load(at, ROW_SCORES);
    let cells = cellsOf<K>(scores, lows, highs, shift);
    let clear = v128.ge<F>(scores, zero);
    invalid = v128.or(invalid, v128.ne<F>(scores, scores));
    if (sizeof<K>() == 4) {
      v128.store(at, firstWords<F, K, M>(scores, clear, labels), ROW_SCORES);
    } else {
      const next = v128.load(at, ROW_SCORES + 16);
      const nextClear = f64x2.ge(next, zero);
      invalid = v128.or(invalid, f64x2.ne(next, next));
      v128.store(at, firstWords<F, K, M>(scores, clear, i64x2.extend_low_i32x4_u(labels)), ROW_SCORES);
      v128.store(at, firstWords<F, K, M>(next, nextClear, i64x2.extend_high_i32x4_u(labels)), ROW_SCORES + 16);
      cells = i32x4.shuffle(cells, cellsOf<K>(next, lows, highs, shift), 0, 2, 4, 6);
      clear = i32x4.shuffle(clear, nextClear, 0, 2, 4, 6);
    }
    const slots = i32x4.add(v128.xor(cells, clear), i32x4.splat(PLAN_CELLS));
    v128.store(row * 4, i32x4.add(slots, slots), ROW_SLOTS);
    row += 4;
  } while (row < <usize>count);
  return !v128.any_true(invalid);
}

/** Magnitudes order as their bits do, and integer lanes compare sooner. WASM has them for 32 bits only. */
@inline function cellsOf<K>(scores: v128, lows: v128, highs: v128, shift: i32): v128 {
  const clamped =
    sizeof<K>() == 4
      ? i32x4.min_u(highs, i32x4.max_u(lows, v128.and(scores, i32x4.splat(i32.MAX_VALUE))))
      : f64x2.pmin(highs, f64x2.pmax(lows, v128.and(scores, i64x2.splat(i64.MAX_VALUE))));
  return v128.shr<K>(v128.sub<K>(clamped, lows), shift);
}

/** `clear` is all ones where the score is 0 or more. A counted record loses the sign of −0; adding zero clears it too. */
@inline function firstWords<F, K, M>(scores: v128, clear: v128, labels: v128): v128 {
  if (isFloat<M>()) return v128.xor(v128.add<F>(scores, i32x4.splat(0)), v128.shr<K>(clear, 1));
  const keys = v128.xor(scores, clear);
  return v128.or(v128.add<K>(keys, keys), labels);
}

/** Adds the block's negative and positive weight to the two f64 at `weights`. */
export function addRowWeights(weighted: bool, count: i32, weights: usize): void {
  v128.store(<usize>count, i32x4.splat(0), ROW_LABELS);
  let negatives = f64x2.splat(0);
  let positives = negatives;
  if (weighted) {
    store<f64>(<usize>count * 8, 0, ROW_WEIGHTS);
    for (let row: usize = 0; row < <usize>count; row += 2) {
      const labels = i64x2.extend_low_i32x4_u(i32x4.extend_low_i16x8_u(v128.load8x8_u(row, ROW_LABELS)));
      const weights = v128.load(row * 8, ROW_WEIGHTS);
      const ofPositives = v128.and(weights, i64x2.neg(labels));
      positives = f64x2.add(positives, ofPositives);
      negatives = f64x2.add(negatives, v128.xor(weights, ofPositives));
    }
  } else {
    let ones: u64 = 0;
    for (let row: usize = 0; row < <usize>count; row += 16) ones += popcnt(load<u64>(row, ROW_LABELS) | (load<u64>(row, ROW_LABELS + 8) << 1));
    positives = f64x2(<f64>ones, 0);
    negatives = f64x2(<f64>count - <f64>ones, 0);
  }
  const sums = f64x2.add(f64x2.shuffle(negatives, positives, 0, 2), f64x2.shuffle(negatives, positives, 1, 3));
  v128.store(weights, f64x2.add(v128.load(weights), sums));
}

/** Appends the encoded rows to their areas. Each area must have room for the whole block, so no row checks for it. */
export function scatter<K, M>(count: i32): void {
  let row: usize = 0;
  for (; row + 4 <= <usize>count; row += 4) {
    const slots = row * 4;
    const words = row * sizeof<K>();
    append<K, M>(load<usize>(slots, ROW_SLOTS), load<K>(words, ROW_SCORES), row);
    append<K, M>(load<usize>(slots, ROW_SLOTS + 4), load<K>(words, ROW_SCORES + sizeof<K>()), row + 1);
    append<K, M>(load<usize>(slots, ROW_SLOTS + 8), load<K>(words, ROW_SCORES + 2 * sizeof<K>()), row + 2);
    append<K, M>(load<usize>(slots, ROW_SLOTS + 12), load<K>(words, ROW_SCORES + 3 * sizeof<K>()), row + 3);
  }
  for (; row < <usize>count; row++) append<K, M>(load<usize>(row * 4, ROW_SLOTS), load<K>(row * sizeof<K>(), ROW_SCORES), row);
}

@inline function append<K, M>(slot: usize, word: K, row: usize): void {
  const cursor = <usize>load<u16>(slot, SLOT_CURSORS);
  const record = load<usize>(cursor, CURSORS);
  store<usize>(cursor, record + recordBytes<K, M>(), CURSORS);
  store<K>(record, word);
  if (isFloat<M>()) {
    const sign = <u64>(load<u8>(row, ROW_LABELS) ^ 1) << 63;
    store<u64>(record, load<u64>(row * 8, ROW_WEIGHTS) | sign, sizeof<K>());
  }
}

/** The first bucket from `from` on whose cursor has reached its limit, or else `buckets` or more. */
export function nextFull(from: i32, buckets: i32): i32 {
  for (; from < buckets; from += 4) {
    const full = i32x4.bitmask(i32x4.ge_u(v128.load(<usize>from * 4, CURSORS), v128.load(<usize>from * 4, AREA_LIMITS)));
    if (full != 0) return from + ctz(full);
  }
  return from;
}
