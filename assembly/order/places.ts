// The rows' places for DeLong's paired test. A place is twice the other class's weight above a row, a tie counting half,
// so it is a whole number. A tag is twice the row's number, plus its label. A vector's lanes are the two classes.
import { RESULT } from '../sort/memory';
import { addCompensated, endOfTie, recordBytes, tagOfRecord, weightsAt } from './records';

const RUN_RECORDS: usize = 256;

@inline function laneOf<M>(record: usize): usize {
  return <usize>(tagOfRecord<M>(record) & 1) << 3;
}

/**
 * Writes each record's place to `places`, as an f64, and gives the weighted sum of the negatives' places. `fp` and `tp`
 * are the weights above the records. Those at their end are left at RESULT.
 */
export function findPlaces<M>(records: usize, end: usize, places: usize, fp: f64, tp: f64): f64 {
  const size = recordBytes<M>();
  let above = f64x2(fp, tp);
  let sums = f64x2.splat(0);
  for (let at = records; at < end; ) {
    const tieEnd = endOfTie<M>(at, end);
    let tied = f64x2.splat(0);
    for (let own = at; own < tieEnd; own += size) tied = f64x2.add(tied, weightsAt<M>(own));
    const twice = f64x2.add(f64x2.add(above, above), tied);
    const ofOtherClass = f64x2.shuffle(twice, twice, 1, 0);
    v128.store(RESULT, ofOtherClass);
    for (; at < tieEnd; at += size, places += 8) store<f64>(places, load<f64>(laneOf<M>(at), RESULT));
    sums = f64x2.add(sums, f64x2.mul(tied, ofOtherClass));
    above = f64x2.add(above, tied);
  }
  v128.store(RESULT, above);
  return f64x2.extract_lane(sums, 0);
}

/**
 * Stores the places by row at `kept` or, with `subtracts`, takes those stored from them. The loop is kept short, so that
 * its misses of the cache overlap. Without weights, a place fits 32 bits.
 */
export function exchangePlaces<M>(records: usize, end: usize, places: usize, kept: usize, subtracts: bool): void {
  for (let at = records; at < end; at += recordBytes<M>(), places += 8) {
    const row = <usize>(tagOfRecord<M>(at) >> 1);
    const place = load<f64>(places);
    if (subtracts) store<f64>(places, place - (isFloat<M>() ? load<f64>(kept + 8 * row) : <f64>load<i32>(kept + 4 * row)));
    else if (isFloat<M>()) store<f64>(kept + 8 * row, place);
    else store<i32>(kept + 4 * row, <i32>place);
  }
}

/** Leaves four vectors at RESULT: the weight, a pivot, the mean's offset from that, and the squares around the mean. */
export function measureChanges<M>(records: usize, end: usize, changes: usize): void {
  const size = recordBytes<M>();
  const zero = f64x2.splat(0);
  // A pivot that is one of the class's changes makes equal ones give exactly no spread.
  v128.store(RESULT, zero, 16);
  for (let at = records, change = changes, lanes = 0; at < end && lanes != 0x101; at += size, change += 8) {
    store<f64>(laneOf<M>(at) + 16, load<f64>(change), RESULT);
    lanes |= 1 << <i32>laneOf<M>(at);
  }
  const pivot = v128.load(RESULT, 16);
  let weight = zero;
  let sum = zero;
  for (let at = records, change = changes; at < end; at += size, change += 8) {
    weight = f64x2.add(weight, weightsAt<M>(at));
    sum = f64x2.add(sum, f64x2.mul(weightsAt<M>(at), f64x2.sub(v128.load64_splat(change), pivot)));
  }
  const offset = f64x2.div(sum, f64x2.max(weight, f64x2.splat(1)));
  let squares = zero;
  v128.store(RESULT, zero);
  for (let at = records, change = changes; at < end; ) {
    // Short runs are summed on their own, which keeps the rounding of a long tie small.
    let run = zero;
    for (const runEnd = min(end, at + RUN_RECORDS * size); at < runEnd; at += size, change += 8) {
      const gap = f64x2.sub(f64x2.sub(v128.load64_splat(change), pivot), offset);
      run = f64x2.add(run, f64x2.mul(weightsAt<M>(at), f64x2.mul(gap, gap)));
    }
    squares = addCompensated(squares, v128.load(RESULT), run, RESULT);
  }
  v128.store(RESULT, weight);
  v128.store(RESULT, offset, 32);
  v128.store(RESULT, squares, 48);
}
