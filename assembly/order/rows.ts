// Writes what sorted records show back to their rows. A tag is twice the row's number, plus its label.
import { RESULT } from '../sort/memory';
import { endOfTie, massesAt, recordBytes, tagAt } from './records';

/**
 * Adds to each row's f64 at `places` the factor times twice the other class's mass above it, a tie counting half.
 * `fp` and `tp` are the masses above the records. Those at their end are left at RESULT.
 */
export function addPlaces<M>(records: usize, end: usize, places: usize, factor: f64, fp: f64, tp: f64): void {
  const size = recordBytes<M>();
  let above = f64x2(fp, tp);
  // Each record's key gives way to its term first, so that the misses of the scattered writes overlap.
  for (let at = records; at < end; ) {
    const tieEnd = endOfTie<M>(at, end);
    let through = above;
    for (let tied = at; tied < tieEnd; tied += size) through = f64x2.add(through, massesAt<M>(tied));
    v128.store(RESULT, f64x2.mul(f64x2.add(above, through), f64x2.splat(factor)));
    for (; at < tieEnd; at += size) store<f64>(at, load<f64>(<usize>(~tagAt(at) & 1) << 3, RESULT));
    above = through;
  }
  for (let at = records; at < end; at += size) {
    const place = places + (<usize>(tagAt(at) >> 1) << 3);
    store<f64>(place, load<f64>(place) + load<f64>(at));
  }
  v128.store(RESULT, above);
}

/** Writes to each row's u32 at `ranks` the number of distinct scores above it. Takes and returns their number so far. */
export function writeRanks(records: usize, end: usize, ranks: usize, distinct: u32): u32 {
  let lastKey = ~load<u64>(records);
  for (let at = records; at < end; at += recordBytes<u32>()) {
    distinct += <u32>(load<u64>(at) != lastKey);
    lastKey = load<u64>(at);
    store<u32>(ranks + (<usize>(tagAt(at) >> 1) << 2), distinct - 1);
  }
  return distinct;
}
