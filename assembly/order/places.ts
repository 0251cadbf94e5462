// Finds the rows' places for DeLong's paired test. A tag is twice the row's number, plus its label.
import { RESULT } from '../sort/memory';
import { endOfTie, weightsAt, recordBytes, tagAt } from './records';

/**
 * Adds to each row's f64 at `places` the factor times twice the other class's weight above it, a tie counting half.
 * `fp` and `tp` are the weights above the records. Those at their end are left at RESULT.
 */
export function addPlaces<M>(records: usize, end: usize, places: usize, factor: f64, fp: f64, tp: f64): void {
  const size = recordBytes<M>();
  let above = f64x2(fp, tp);
  // Each record's key is first replaced by its term, so that the misses of the scattered writes overlap.
  for (let at = records; at < end; ) {
    const tieEnd = endOfTie<M>(at, end);
    let through = above;
    for (let tied = at; tied < tieEnd; tied += size) through = f64x2.add(through, weightsAt<M>(tied));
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
