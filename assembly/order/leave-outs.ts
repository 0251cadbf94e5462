// A window's part of the AUC and of average precision without each fold, in one pass for all folds. Each is found by
// taking the fold's share from the whole. That loses digits where one fold holds most of a class, so such a fold is
// marked, and its caller reads its bins instead. A vector of weights is always negative, then positive.
import { binBytes } from '../sort/records';
import { ENTRY_BYTES, ENTRY_FOLD, ENTRY_WEIGHTS, ENTRY_OPENS } from './entries';
import { BINS, ENTRIES, FOLD_INPUTS, FOLD_WEIGHTS, FOLD_PRECISIONS, FOLD_SUMS } from './memory';

/** A fold is marked once it holds this many times as much of a class as all the others so far. */
const DOMINANCE: f64 = 4;

/**
 * Takes the window's entries, the bins of all folds, their negative weight, and `rankSum`'s scales. FOLD_INPUTS holds the
 * other folds' weights above the window, and is overwritten. It leaves for each fold
 * - in FOLD_WEIGHTS, its own weights;
 * - in FOLD_SUMS, twice the window's rightly ordered pairs that have a row in it, times both scales, and then its mark;
 * - in FOLD_PRECISIONS, if `precisions` is set, Σ positive × precision without it.
 */
export function leaveOut(entries: i32, folds: i32, negatives: f64, negativeScale: f64, positiveScale: f64, precisions: bool): void {
  memory.fill(FOLD_WEIGHTS, 0, <usize>folds * 16);
  memory.fill(FOLD_SUMS, 0, <usize>folds * 16);
  memory.fill(FOLD_PRECISIONS, 0, <usize>folds * 8);
  const scales = f64x2(negativeScale, positiveScale);
  const end = ENTRIES + <usize>entries * ENTRY_BYTES;
  store<u32>(end, 1, ENTRY_OPENS);
  let bin = BINS - binBytes<u64, f64>();
  let through = f64x2.splat(0);
  for (let entry = ENTRIES; entry < end; entry += ENTRY_BYTES) {
    const opens = <usize>0 - load<usize>(entry, ENTRY_OPENS);
    bin += binBytes<u64, f64>() & opens;
    const tied = v128.load(bin, 8);
    through = f64x2.add(through, v128.and(tied, i32x4.splat(<i32>opens)));

    const fold = load<usize>(entry, ENTRY_FOLD) << 4;
    const weights = v128.load(entry, ENTRY_WEIGHTS);
    const own = f64x2.add(v128.load(fold, FOLD_WEIGHTS), weights);
    v128.store(fold, own, FOLD_WEIGHTS);
    // With `through` added, this is the other folds' weight at or above the score.
    const rest = f64x2.sub(v128.load(fold, FOLD_INPUTS), weights);
    v128.store(fold, rest, FOLD_INPUTS);
    if (v128.any_true(f64x2.gt(own, f64x2.mul(f64x2.add(rest, through), f64x2.splat(DOMINANCE))))) store<f64>(fold, 1, FOLD_SUMS + 8);

    // Its positives pair with every negative below, and its negatives with the other folds' positives above, so that a
    // pair with both rows in the fold counts once. A tie counts half.
    const below = f64x2.sub(f64x2.splat(negatives), through);
    const partners = f64x2.mul(f64x2.shuffle(below, f64x2.sub(through, own), 0, 3), scales);
    const halves = f64x2.mul(f64x2.shuffle(tied, f64x2.sub(weights, tied), 0, 3), scales);
    const scaled = f64x2.mul(weights, scales);
    const pairs = f64x2.mul(f64x2.shuffle(scaled, scaled, 1, 0), f64x2.add(f64x2.add(partners, partners), halves));
    store<f64>(fold, load<f64>(fold, FOLD_SUMS) + (f64x2.extract_lane(pairs, 0) + f64x2.extract_lane(pairs, 1)), FOLD_SUMS);

    const closes = load<u32>(entry, ENTRY_BYTES + ENTRY_OPENS);
    if (closes & <u32>precisions & <u32>(load<f64>(bin, 16) > 0)) addPrecisions(entry, folds, through, load<f64>(bin, 16));
  }
}

/** The precision without each of two folds. Where they leave nothing above the score, 0/0 becomes 0. */
@inline function precisionsOf(first: usize, second: usize, through: v128): v128 {
  const a = f64x2.add(v128.load(first, FOLD_INPUTS), through);
  const b = f64x2.add(v128.load(second, FOLD_INPUTS), through);
  const tp = f64x2.shuffle(a, b, 1, 3);
  return f64x2.pmax(f64x2.splat(0), f64x2.div(tp, f64x2.add(tp, f64x2.shuffle(a, b, 0, 2))));
}

/** Credits a score's positives to every fold, and then takes each fold's own back. `last` is the score's last entry. */
@inline function addPrecisions(last: usize, folds: i32, through: v128, positives: f64): void {
  for (let at: usize = 0; at < <usize>folds * 8; at += 16) {
    const terms = f64x2.mul(f64x2.splat(positives), precisionsOf(2 * at, 2 * at + 16, through));
    v128.store(at, f64x2.add(v128.load(at, FOLD_PRECISIONS), terms), FOLD_PRECISIONS);
  }
  for (let entry = last; ; entry -= ENTRY_BYTES) {
    const at = load<usize>(entry, ENTRY_FOLD) << 3;
    const term = load<f64>(entry, ENTRY_WEIGHTS + 8) * f64x2.extract_lane(precisionsOf(2 * at, 2 * at, through), 0);
    store<f64>(at, load<f64>(at, FOLD_PRECISIONS) - term, FOLD_PRECISIONS);
    if (load<u32>(entry, ENTRY_OPENS)) break;
  }
}
