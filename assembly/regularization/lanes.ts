// Every kernel takes whole groups of four values, and computes in f64: an f32 result is rounded once, when it is stored.

@inline export function loadPair<T>(values: usize, index: usize): v128 {
  const at = values + index * sizeof<T>();
  return sizeof<T>() == 8 ? v128.load(at) : f64x2.promote_low_f32x4(v128.load64_zero(at));
}

@inline export function storePair<T>(values: usize, index: usize, pair: v128): void {
  const at = values + index * sizeof<T>();
  if (sizeof<T>() == 8) v128.store(at, pair);
  else v128.store64_lane(at, f32x4.demote_f64x2_zero(pair), 0);
}

@inline export function addLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}
