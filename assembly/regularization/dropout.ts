import { loadPair, storePair } from './lanes';

/** One step of SplitMix64. */
function mix64(state: u64): u64 {
  let bits = state + 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

@inline function xorShift(bits: v128, by: i32): v128 {
  return v128.xor(bits, i32x4.shr_u(bits, by));
}

/** MurmurHash3's finalizer, in each lane. */
@inline function mix32(bits: v128, first: v128, second: v128): v128 {
  return xorShift(i32x4.mul(xorShift(i32x4.mul(xorShift(bits, 16), first), 13), second), 16);
}

/**
 * A value's draw is a hash of the seed and of its index in the whole array, which here starts at `start`: so it depends
 * on neither the window nor the width. The indices of one call must not cross a multiple of 2^32.
 */
export function drop<T>(values: usize, length: usize, start: f64, seed: f64, rate: f64): void {
  const key = mix64(mix64(<i64>seed) + (<u64>start >> 32));
  // Two keyed rounds: with one, the masks of two seeds would be shifted copies of each other.
  const innerKey = i32x4.splat(<i32>key);
  const outerKey = i32x4.splat(<i32>(key >> 32));
  const first = i32x4.splat(0x85ebca6b);
  const second = i32x4.splat(0xc2b2ae35);
  const cut = i32x4.splat(<u32>(rate * 4294967296.0));
  const keptShare = f64x2.splat(1 - rate);
  const stride = i32x4.splat(4);
  let indices = i32x4.add(i32x4.splat(<i32>(<u64>start)), i32x4(0, 1, 2, 3));
  for (let i: usize = 0; i < length; i += 4) {
    const inner = mix32(i32x4.add(indices, innerKey), first, second);
    const kept = i32x4.ge_u(mix32(v128.xor(inner, outerKey), first, second), cut);
    const low = f64x2.div(loadPair<T>(values, i), keptShare);
    const high = f64x2.div(loadPair<T>(values, i + 2), keptShare);
    storePair<T>(values, i, v128.and(low, i64x2.extend_low_i32x4_s(kept)));
    storePair<T>(values, i + 2, v128.and(high, i64x2.extend_high_i32x4_s(kept)));
    indices = i32x4.add(indices, stride);
  }
}
