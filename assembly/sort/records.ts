// K is the key's type, u32 or u64. M is the type of a weight: u32 where rows are counted, f64 where they are weighted.
//
// A key is a score's bits, with the magnitude inverted where the sign is clear. Ascending keys are descending scores.
// A counted record is (key << 1 | label): the sign falls off the top, and the record's bucket remembers it.
// A weighted record is the whole key, then the weight, negated for a negative row.
// A bin is a key, the negative weight and the positive weight.

@inline export function recordBytes<K, M>(): usize {
  return sizeof<K>() + (isFloat<M>() ? 8 : 0);
}

@inline export function binBytes<K, M>(): usize {
  return sizeof<K>() + 2 * sizeof<M>();
}

/** Turns a score's bits into its key, and back. */
@inline export function flip<K>(bits: K): K {
  const top = <K>(sizeof<K>() * 8 - 1);
  return bits ^ (((bits >> top) - 1) >> 1);
}

/** Adding zero turns −0 into 0, so that the two tie. */
@inline export function keyOfScore(score: f64): u64 {
  return flip<u64>(reinterpret<u64>(score + 0.0));
}

@inline export function keyAt<K, M>(record: usize): K {
  return isFloat<M>() ? load<K>(record) : load<K>(record) >> 1;
}

@inline export function copyRecord<K, M>(to: usize, from: usize): void {
  store<K>(to, load<K>(from));
  if (isFloat<M>()) store<u64>(to, load<u64>(from, sizeof<K>()), sizeof<K>());
}

/** Adds a record to its side of a bin. The label picks the address, since a branch on it would be a coin toss. */
@inline export function addRecord<K, M>(bin: usize, record: usize): void {
  if (isFloat<M>()) {
    const side = bin + (<usize>(~load<u32>(record, sizeof<K>() + 4) >> 31) << 3);
    store<f64>(side, load<f64>(side, sizeof<K>()) + abs<f64>(load<f64>(record, sizeof<K>())), sizeof<K>());
  } else {
    const side = bin + (<usize>(load<u32>(record) & 1) << 2);
    store<u32>(side, load<u32>(side, sizeof<K>()) + 1, sizeof<K>());
  }
}

@inline export function negativeAt<K, M>(bin: usize): M {
  return load<M>(bin, sizeof<K>());
}

@inline export function positiveAt<K, M>(bin: usize): M {
  return load<M>(bin, sizeof<K>() + sizeof<M>());
}

/** No record has zero weight, so a bin without weight is one that no key has taken yet. */
@inline export function hasWeight<K, M>(bin: usize): bool {
  return (load<u64>(bin, sizeof<K>()) | (isFloat<M>() ? load<u64>(bin, sizeof<K>() + 8) : 0)) != 0;
}

@inline export function setBin<K, M>(bin: usize, key: K, negative: M, positive: M): void {
  store<K>(bin, key);
  store<M>(bin, negative, sizeof<K>());
  store<M>(bin, positive, sizeof<K>() + sizeof<M>());
}

@inline export function copyBin<K, M>(to: usize, from: usize): void {
  setBin<K, M>(to, load<K>(from), negativeAt<K, M>(from), positiveAt<K, M>(from));
}

/** Adds the records' negative and positive weight to the two f64 at `weights`. */
export function addWeights<K, M>(records: usize, count: i32, weights: usize): void {
  const end = records + <usize>count * recordBytes<K, M>();
  let sums = f64x2.splat(0);
  if (isFloat<M>()) {
    const signs = f64x2(-1, 1);
    for (let at = records; at < end; at += recordBytes<K, M>()) {
      const both = f64x2.mul(v128.load64_splat(at, sizeof<K>()), signs);
      sums = f64x2.add(sums, f64x2.pmax(f64x2.splat(0), both));
    }
  } else {
    const labelBits = v128.splat<K>(1);
    let lanes = i32x4.splat(0);
    let at = records;
    for (; at + 64 <= end; at += 64) {
      const first = i32x4.add(v128.and(v128.load(at), labelBits), v128.and(v128.load(at, 16), labelBits));
      const second = i32x4.add(v128.and(v128.load(at, 32), labelBits), v128.and(v128.load(at, 48), labelBits));
      lanes = i32x4.add(lanes, i32x4.add(first, second));
    }
    let positives = i32x4.extract_lane(lanes, 0) + i32x4.extract_lane(lanes, 1);
    positives += i32x4.extract_lane(lanes, 2) + i32x4.extract_lane(lanes, 3);
    for (; at < end; at += sizeof<K>()) positives += load<i32>(at) & 1;
    sums = f64x2(<f64>(count - positives), <f64>positives);
  }
  v128.store(weights, f64x2.add(v128.load(weights), sums));
}
