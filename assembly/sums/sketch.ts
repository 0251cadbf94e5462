// Stored sketches depend on this key: changing it needs a new format version.

const HALF = reinterpret<u64>(0.5) >> 1;
const ONE = reinterpret<u64>(1.0) >> 1;
const ZERO: u64 = 1 << 62;

/**
 * A key that ascends with the score. Float bits are fine near 0 and coarse near 1, so [½, 1] is keyed by its
 * distance to 1. That takes more than 64 bits, so the lowest is left out.
 */
@inline function sketchKey(score: f64): u64 {
  const magnitude = reinterpret<u64>(abs(score)) >> 1;
  if (score < 0) return ZERO - 1 - magnitude;
  if (score < 0.5) return ZERO + magnitude;
  if (score <= 1) return ZERO + 2 * HALF - (reinterpret<u64>(1 - score) >> 1);
  return ZERO + 2 * HALF + magnitude - ONE;
}

/** For each score after the first, the highest sketch level at which it is still apart from the one before it. */
export function separations(scores: usize, count: i32, levels: usize): void {
  let previous = sketchKey(load<f64>(scores));
  for (let row: usize = 1; row < <usize>count; row++) {
    const key = sketchKey(load<f64>(scores + row * 8));
    store<u8>(levels + row - 1, <u8>(64 - clz<u64>(key ^ previous)));
    previous = key;
  }
}
