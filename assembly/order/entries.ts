// A window of entries, made of sorted records that are tagged with their fold and label. An entry is a key, a fold, and
// the negative and positive weight of that fold's rows with that key. Ties come at random, so no loop branches on them.
import { RESULT, STEP_FP, STEP_NEGATIVES, STEP_POSITIVES, STEP_SCORES, WINDOW_BINS } from '../sort/memory';
import { binBytes, flip } from '../sort/records';
import { BINS, ENTRIES, FOLD_ENTRIES, FOLD_ERRORS } from './memory';
import { addCompensated, weightsAt, recordBytes, tagAt } from './records';

export const ENTRY_BYTES: usize = 32;
export const ENTRY_FOLD: usize = 8;
/** 1 for the first entry of its key, and otherwise 0. */
export const ENTRY_OPENS: usize = 12;
export const ENTRY_WEIGHTS: usize = 16;

/** Fills the window from the first of the records on. Returns the number of entries, and leaves the next record at RESULT. */
export function gather<M>(records: usize, end: usize): i32 {
  // FOLD_ENTRIES has each fold's latest entry. That has the present key unless it is before `first`, the key's first.
  let first = ENTRIES;
  let free = ENTRIES;
  let lastKey = ~load<u64>(records);
  let at = records;
  for (; at < end; at += recordBytes<M>()) {
    const key = load<u64>(at);
    if (free >= ENTRIES + <usize>WINDOW_BINS * ENTRY_BYTES && key != lastKey) break;
    first += (free - first) & (<usize>0 - <usize>(key != lastKey));
    lastKey = key;
    const fold = <usize>(tagAt(at) >> 1);
    const latest = load<usize>(fold * 4, FOLD_ENTRIES);
    const found = <usize>0 - <usize>(latest >= first);
    const entry = free + ((latest - free) & found);
    free += ENTRY_BYTES & ~found;
    store<usize>(fold * 4, entry, FOLD_ENTRIES);
    store<u64>(entry, key);
    store<u32>(entry, fold, ENTRY_FOLD);
    store<u32>(entry, <u32>(entry == first), ENTRY_OPENS);
    const mask = i32x4.splat(<i32>found);
    const before = v128.and(v128.load(entry, ENTRY_WEIGHTS), mask);
    const errorAt = FOLD_ERRORS + fold * 16;
    const weights = isFloat<M>()
      ? addCompensated(before, v128.and(v128.load(errorAt), mask), weightsAt<M>(at), errorAt)
      : f64x2.add(before, weightsAt<M>(at));
    v128.store(entry, weights, ENTRY_WEIGHTS);
  }
  for (let entry = ENTRIES; entry < free; entry += ENTRY_BYTES) store<usize>(load<usize>(entry, ENTRY_FOLD) * 4, 0, FOLD_ENTRIES);
  store<usize>(RESULT, at);
  return <i32>((free - ENTRIES) / ENTRY_BYTES);
}

/** Adds up the entries of all folds but one, which may be −1, into the sort module's weighted f64 bins. Returns their number. */
export function binsWithout(entries: i32, fold: i32): i32 {
  const size = binBytes<u64, f64>();
  let bin = BINS - size;
  let weights = f64x2.splat(0);
  // All ones while the bin at hand has weight. One that has none is overwritten by the next.
  let used: usize = -1;
  for (let entry = ENTRIES, end = ENTRIES + <usize>entries * ENTRY_BYTES; entry < end; entry += ENTRY_BYTES) {
    const goesOn = load<usize>(entry, ENTRY_OPENS) - 1;
    const counts = <usize>0 - <usize>(load<i32>(entry, ENTRY_FOLD) != fold);
    bin += size & used & ~goesOn;
    used = (used & goesOn) | counts;
    const more = v128.and(v128.load(entry, ENTRY_WEIGHTS), i32x4.splat(<i32>counts));
    weights = f64x2.add(v128.and(weights, i32x4.splat(<i32>goesOn)), more);
    store<u64>(bin, load<u64>(entry));
    v128.store(bin, weights, 8);
  }
  return <i32>((bin + (size & used) - BINS) / size);
}

/** Spreads at most a window of entries over the STEP columns, with their folds in place of the false positives. */
export function spreadEntries(from: i32, count: i32): void {
  for (let at: usize = 0, entry = ENTRIES + <usize>from * ENTRY_BYTES; at < <usize>count * 8; at += 8, entry += ENTRY_BYTES) {
    store<u64>(at, flip<u64>(load<u64>(entry)), STEP_SCORES);
    store<f64>(at, load<f64>(entry, ENTRY_WEIGHTS), STEP_NEGATIVES);
    store<f64>(at, load<f64>(entry, ENTRY_WEIGHTS + 8), STEP_POSITIVES);
    store<f64>(at, <f64>load<i32>(entry, ENTRY_FOLD), STEP_FP);
  }
}
