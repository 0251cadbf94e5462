// Turns unsorted records into sorted bins, one per distinct key.
//
// Each function writes the bins of `count` records to `bins`, and returns their number. It overwrites the records, and
// as many at `spare`. `bins` needs room for 2 × count bins. `depth` is the number of splits above the call.
import { markCells, tallyCells, tallyKeys } from './bitmap';
import { BITMAP_BITS, RESULT, ROW_SCORES } from './memory';
import { bitLength, endOfPart, findRange, split } from './range';
import { addWeights, addRecord, binBytes, copyBin, keyAt, recordBytes, setBin } from './records';
import { LEAST_REPEATS, tallyRepeats } from './repeats';

export const FEW_RECORDS = 32;
/** The bitmap has 2^5 to 2^6 cells a record, so that few records meet another key in their cell. */
const SPARSITY_BITS = 5;

/** Past this many records the bins leave the cache, and a plain running sum of weights loses digits. */
@inline function manyRecords<M>(): i32 {
  return isFloat<M>() ? 32768 : 65536;
}

export function bin<K, M>(records: usize, spare: usize, count: i32, bins: usize, depth: i32): i32 {
  if (count <= FEW_RECORDS) return binFew<K, M>(records, count, bins);
  findRange<K, M>(records, count);
  const lowest = load<K>(RESULT);
  const span = load<K>(RESULT, 8);
  let used = binRepeated<K, M>(records, spare, count, lowest, span, bins, depth);
  if (used < 0) used = binSpread<K, M>(records, spare, count, lowest, span, bins, depth);
  if (used >= 0) return used;

  const parts = split<K, M>(records, spare, count, lowest, span, bitLength<u32>(count) - (count > 32768 ? 12 : 6), depth);
  used = 0;
  for (let part = 0, start = spare; part < parts; start = endOfPart(depth, part++)) {
    const partCount = <i32>((endOfPart(depth, part) - start) / recordBytes<K, M>());
    used += bin<K, M>(start, records, partCount, bins + <usize>used * binBytes<K, M>(), depth + 1);
  }
  return used;
}

/** For records of few distinct keys. Otherwise it returns −1, with the records as they were. */
export function binRepeated<K, M>(records: usize, spare: usize, count: i32, lowest: K, span: K, bins: usize, depth: i32): i32 {
  if (span == 0) return binEqual<K, M>(records, count, bins);
  if (isFloat<M>() || count < LEAST_REPEATS) return -1;
  const used = tallyRepeats<K>(records, count, lowest, span, bins, spare);
  return used < 0 ? -1 : addStrays<K, M>(bins, used, spare, records, load<i32>(RESULT), depth);
}

/** Through the bitmap. Returns −1, with the records as they were, if they are too many or too clustered. */
function binSpread<K, M>(records: usize, spare: usize, count: i32, lowest: K, span: K, bins: usize, depth: i32): i32 {
  const shift = max(0, bitLength<K>(span) - min(BITMAP_BITS, bitLength<u32>(count) + SPARSITY_BITS));
  if (count > manyRecords<M>() && (shift > 0 || isFloat<M>())) return -1;
  const end = records + <usize>count * recordBytes<K, M>();
  const used = markCells<K, M>(records, end, lowest, span, shift);
  memory.fill(bins, 0, <usize>used * binBytes<K, M>());
  if (shift == 0) {
    tallyKeys<K, M>(records, end, lowest, bins);
    return used;
  }
  const strays = tallyCells<K, M>(records, end, lowest, shift, bins, spare, count >> 2);
  return strays < 0 ? -1 : addStrays<K, M>(bins, used, spare, records, strays, depth);
}

/** Bins the records whose cell belonged to another key, and merges their bins into the others from the back. */
function addStrays<K, M>(bins: usize, used: i32, strays: usize, spare: usize, count: i32, depth: i32): i32 {
  const size = binBytes<K, M>();
  const extras = bins + <usize>(used + count) * size;
  const extraCount = bin<K, M>(strays, spare, count, extras, depth);
  let from = bins + <usize>used * size;
  let to = from + <usize>extraCount * size;
  for (let extra = extras + <usize>extraCount * size; extra > extras; ) {
    extra -= size;
    const key = load<K>(extra);
    while (from > bins && load<K>(from - size) > key) copyBin<K, M>((to -= size), (from -= size));
    copyBin<K, M>((to -= size), extra);
  }
  return used + extraCount;
}

function binEqual<K, M>(records: usize, count: i32, bins: usize): i32 {
  v128.store(RESULT, f64x2.splat(0));
  // Summing in blocks keeps the digits of a long run of equal weights.
  for (let from = 0; from < count; from += 2048) {
    addWeights<K, M>(records + <usize>from * recordBytes<K, M>(), min(2048, count - from), RESULT);
  }
  setBin<K, M>(bins, keyAt<K, M>(records), <M>load<f64>(RESULT), <M>load<f64>(RESULT, 8));
  return 1;
}

/** A record's place is the number of lower keys. Counting them needs no branch that depends on the data. */
function binFew<K, M>(records: usize, count: i32, bins: usize): i32 {
  const size = binBytes<K, M>();
  const keysEnd = <usize>count * sizeof<K>();
  // Vectors compare 64 bits only with a sign, so the keys' top bit is turned. The highest key fills up the last two.
  const top = <K>1 << <K>(sizeof<K>() * 8 - 1);
  for (let row: usize = 0; row < <usize>count; row++) {
    store<K>(row * sizeof<K>(), keyAt<K, M>(records + row * recordBytes<K, M>()) ^ top, ROW_SCORES);
    setBin<K, M>(bins + row * size, 0, <M>0, <M>0);
  }
  v128.store(keysEnd, v128.splat<K>(~top), ROW_SCORES);
  v128.store(keysEnd, v128.splat<K>(~top), ROW_SCORES + 16);
  let places: u32 = 0;
  for (let at = records, end = records + <usize>count * recordBytes<K, M>(); at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    const place = countLower<K>(v128.splat<K>(key ^ top), keysEnd);
    places |= 1 << place;
    addRecord<K, M>(bins + <usize>place * size, at);
    store<K>(bins + <usize>place * size, key);
  }
  // Tied records share a place, so some places are empty and are closed up.
  const used = <i32>popcnt<u32>(places);
  if (used < count) {
    for (let to = bins; places != 0; places &= places - 1, to += size) copyBin<K, M>(to, bins + <usize>ctz<u32>(places) * size);
  }
  return used;
}

@inline function countLower<K>(keys: v128, end: usize): u32 {
  let lower = i32x4.splat(0);
  let at: usize = 0;
  do {
    const first = v128.load(at, ROW_SCORES);
    const second = v128.load(at, ROW_SCORES + 16);
    if (sizeof<K>() == 4) lower = i32x4.sub(lower, i32x4.add(i32x4.lt_s(first, keys), i32x4.lt_s(second, keys)));
    else lower = i64x2.sub(lower, i64x2.add(i64x2.lt_s(first, keys), i64x2.lt_s(second, keys)));
    at += 32;
  } while (at < end);
  lower = i32x4.add(lower, i32x4.shuffle(lower, lower, 2, 3, 0, 1));
  return i32x4.extract_lane(lower, 0) + i32x4.extract_lane(lower, 1);
}
