// Turns unsorted records into sorted bins, one per distinct key.
//
// No record is compared or moved. The keys' range is cut into many more cells than there are records, and a bitmap
// marks the cells in use. The number of marks before a record's cell is then the index of its bin.
import { BITMAP, BITMAP_BITS, RESULT, SPLIT_ENDS, SPLIT_LEVEL_BYTES } from './memory';
import { addMasses, addRecord, binBytes, copyBin, copyRecord, keyAt, recordBytes, setBin } from './records';

const FEW_RECORDS = 32;
/** The bitmap has 2^5 to 2^6 cells a record, so that few records meet another key in their cell. */
const SPARSITY_BITS = 5;
/** Past this many records the bins leave the cache, and a plain running sum of weights loses digits. */
const MANY_RECORDS = 32768;

@inline function bitLength<K>(value: K): i32 {
  return <i32>sizeof<K>() * 8 - <i32>clz<K>(value);
}

/**
 * Writes the bins of `count` records to `bins`, and returns their number. Overwrites the records, and as many at
 * `spare`. `bins` needs room for 2 × count bins. `depth` is the number of splits above this call.
 */
export function bin<K, M>(records: usize, spare: usize, count: i32, bins: usize, depth: i32): i32 {
  if (count <= FEW_RECORDS) return binFew<K, M>(records, count, bins);
  const end = records + <usize>count * recordBytes<K, M>();
  findRange<K, M>(records, end);
  const lowest = load<K>(RESULT);
  const span = load<K>(RESULT, 8) - lowest;
  if (span == 0) return binEqual<K, M>(records, count, bins);

  const shift = max(0, bitLength<K>(span) - min(BITMAP_BITS, bitLength<u32>(count) + SPARSITY_BITS));
  if (count <= MANY_RECORDS || (shift == 0 && !isFloat<M>())) {
    const used = markCells<K, M>(records, end, lowest, span, shift);
    memory.fill(bins, 0, <usize>used * binBytes<K, M>());
    if (shift == 0) {
      tallyKeys<K, M>(records, end, lowest, bins);
      return used;
    }
    const strays = tallyCells<K, M>(records, end, lowest, shift, bins, spare, count >> 2);
    if (strays == 0) return used;
    if (strays > 0) {
      const strayBins = bins + <usize>(used + strays) * binBytes<K, M>();
      return insertBins<K, M>(bins, used, strayBins, bin<K, M>(spare, records, strays, strayBins, depth));
    }
  }
  return split<K, M>(records, spare, count, lowest, span, bins, depth);
}

/** Leaves the lowest and the highest key at RESULT and RESULT + 8. */
function findRange<K, M>(records: usize, end: usize): void {
  let lowest = <K>-1;
  let highest = <K>0;
  let at = records;
  if (sizeof<K>() == 4 && !isFloat<M>()) {
    let lows = i32x4.splat(-1);
    let highs = i32x4.splat(0);
    for (; at + 16 <= end; at += 16) {
      lows = i32x4.min_u(lows, v128.load(at));
      highs = i32x4.max_u(highs, v128.load(at));
    }
    v128.store(RESULT, lows);
    v128.store(RESULT, highs, 16);
    for (let lane: usize = 0; lane < 16; lane += 4) {
      lowest = min<K>(lowest, keyAt<K, M>(RESULT + lane));
      highest = max<K>(highest, keyAt<K, M>(RESULT + 16 + lane));
    }
  }
  for (; at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    lowest = min<K>(lowest, key);
    highest = max<K>(highest, key);
  }
  store<K>(RESULT, lowest);
  store<K>(RESULT, highest, 8);
}

/** A word of the bitmap is 32 marks, then the number of marks before them. Returns the number of marks. */
function markCells<K, M>(records: usize, end: usize, lowest: K, span: K, shift: i32): i32 {
  const bytes = ((<usize>(span >> <K>shift) >> 5) + 1) << 3;
  memory.fill(BITMAP, 0, bytes);
  for (let at = records; at < end; at += recordBytes<K, M>()) {
    const cell = <u32>((keyAt<K, M>(at) - lowest) >> <K>shift);
    const word = <usize>(cell >> 5) << 3;
    store<u32>(word, load<u32>(word, BITMAP) | (1 << cell), BITMAP);
  }
  let used: u32 = 0;
  for (let word: usize = 0; word < bytes; word += 8) {
    store<u32>(word, used, BITMAP + 4);
    used += popcnt<u32>(load<u32>(word, BITMAP));
  }
  return used;
}

@inline function binOfCell<K, M>(bins: usize, cell: u32): usize {
  const word = <usize>(cell >> 5) << 3;
  const index = load<u32>(word, BITMAP + 4) + popcnt<u32>(load<u32>(word, BITMAP) & ((1 << cell) - 1));
  return bins + <usize>index * binBytes<K, M>();
}

/** For cells one key wide. */
function tallyKeys<K, M>(records: usize, end: usize, lowest: K, bins: usize): void {
  for (let at = records; at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    const bin = binOfCell<K, M>(bins, <u32>(key - lowest));
    addRecord<K, M>(bin, at);
    store<K>(bin, key);
  }
}

/**
 * For wider cells. The first key to arrive owns the bin, and records with another go to `strays`.
 * Returns their number, or −1 once it passes `limit`: the keys are then too clustered for this method.
 */
function tallyCells<K, M>(records: usize, end: usize, lowest: K, shift: i32, bins: usize, strays: usize, limit: i32): i32 {
  let count = 0;
  for (let at = records; at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    const bin = binOfCell<K, M>(bins, <u32>((key - lowest) >> <K>shift));
    // No record has zero mass, so a bin without mass has no owner.
    const mass = load<u64>(bin, sizeof<K>()) | (isFloat<M>() ? load<u64>(bin, sizeof<K>() + 8) : 0);
    if (select<K>(load<K>(bin), key, mass != 0) == key) {
      addRecord<K, M>(bin, at);
      store<K>(bin, key);
    } else {
      if (count == limit) return -1;
      copyRecord<K, M>(strays + <usize>count * recordBytes<K, M>(), at);
      count++;
    }
  }
  return count;
}

/** Merges two sorted lists of bins that share no key into the first, from the back. */
function insertBins<K, M>(bins: usize, count: i32, extras: usize, extraCount: i32): i32 {
  const size = binBytes<K, M>();
  let from = bins + <usize>count * size;
  let to = from + <usize>extraCount * size;
  for (let extra = extras + <usize>extraCount * size; extra > extras; ) {
    extra -= size;
    const key = load<K>(extra);
    while (from > bins && load<K>(from - size) > key) copyBin<K, M>((to -= size), (from -= size));
    copyBin<K, M>((to -= size), extra);
  }
  return count + extraCount;
}

/** One radix pass on the top bits of the range, then each part on its own. */
function split<K, M>(records: usize, spare: usize, count: i32, lowest: K, span: K, bins: usize, depth: i32): i32 {
  const size = recordBytes<K, M>();
  const end = records + <usize>count * size;
  const shift = <K>max(0, bitLength<K>(span) - min(8, max(4, bitLength<u32>(count) - 6)));
  const ends = SPLIT_ENDS + <usize>depth * SPLIT_LEVEL_BYTES;
  const last = ends + (<usize>(span >> shift) << 2);
  memory.fill(ends, 0, last + 4 - ends);
  for (let at = records; at < end; at += size) {
    const part = ends + (<usize>((keyAt<K, M>(at) - lowest) >> shift) << 2);
    store<usize>(part, load<usize>(part) + size);
  }
  for (let part = ends, start = spare; part <= last; part += 4) {
    const bytes = load<usize>(part);
    store<usize>(part, start);
    start += bytes;
  }
  for (let at = records; at < end; at += size) {
    const part = ends + (<usize>((keyAt<K, M>(at) - lowest) >> shift) << 2);
    const to = load<usize>(part);
    store<usize>(part, to + size);
    copyRecord<K, M>(to, at);
  }
  let used = 0;
  for (let part = ends, start = spare; part <= last; start = load<usize>(part), part += 4) {
    const partCount = <i32>((load<usize>(part) - start) / size);
    used += bin<K, M>(start, records, partCount, bins + <usize>used * binBytes<K, M>(), depth + 1);
  }
  return used;
}

function binEqual<K, M>(records: usize, count: i32, bins: usize): i32 {
  v128.store(RESULT, f64x2.splat(0));
  // Summing in blocks keeps the digits of a long run of equal weights.
  for (let from = 0; from < count; from += 2048) {
    addMasses<K, M>(records + <usize>from * recordBytes<K, M>(), min(2048, count - from), RESULT);
  }
  setBin<K, M>(bins, keyAt<K, M>(records), <M>load<f64>(RESULT), <M>load<f64>(RESULT, 8));
  return 1;
}

/** A record's place is the number of lower keys. Counting them needs no branch that depends on the data. */
function binFew<K, M>(records: usize, count: i32, bins: usize): i32 {
  const end = records + <usize>count * recordBytes<K, M>();
  const size = binBytes<K, M>();
  let places: u32 = 0;
  for (let at = bins, last = bins + <usize>count * size; at < last; at += size) setBin<K, M>(at, 0, <M>0, <M>0);
  for (let at = records; at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    let place: u32 = 0;
    for (let other = records; other < end; other += recordBytes<K, M>()) place += u32(keyAt<K, M>(other) < key);
    places |= 1 << place;
    addRecord<K, M>(bins + <usize>place * size, at);
    store<K>(bins + <usize>place * size, key);
  }
  // Ties leave gaps.
  const used = <i32>popcnt<u32>(places);
  if (used < count) {
    for (let to = bins; places != 0; places &= places - 1, to += size) copyBin<K, M>(to, bins + <usize>ctz<u32>(places) * size);
  }
  return used;
}
