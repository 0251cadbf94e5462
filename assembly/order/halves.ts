// Half-samples of the folds, for metrics that jump. Sweeping every score once for each half would cost far more than
// the sort, so neighbouring scores are first pooled into cells that are small beside the sampling noise. A cell holds
// its lowest key, and a vector of weights for each group of folds. A vector is always negative, then positive.
import { binBytes } from '../sort/records';
import { ENTRY_BYTES, ENTRY_FOLD, ENTRY_WEIGHTS, ENTRY_OPENS } from './entries';
import { BINS, CELL_BYTES, CELLS, ENTRIES, FOLD_GROUPS, MOST_CELLS, POOLING } from './memory';

// The state at POOLING, which lasts from one window to the next.
const TOTALS: usize = POOLING;
const GRAIN: usize = POOLING + 16;
/** The weights above the next entry, and those past which the open cell ends. */
const ABOVE: usize = POOLING + 32;
const LIMITS: usize = POOLING + 48;
/** The number of closed cells. The open one follows them. */
const CLOSED: usize = POOLING + 64;
const CELL_KEY: usize = FOLD_GROUPS * 16;

/** A cell takes the share grain × √(q (1 − q)) of a class, where the share q of that class lies above it. */
export function startPooling(negative: f64, positive: f64, negativeGrain: f64, positiveGrain: f64): void {
  memory.fill(POOLING, 0, 80);
  v128.store(TOTALS, f64x2(negative, positive));
  v128.store(GRAIN, f64x2(negativeGrain, positiveGrain));
  clearCells();
}

/** Forgets the closed cells. It may only be called between two cells. */
export function clearCells(): void {
  store<u32>(CLOSED, 0);
  memory.fill(CELLS, 0, CELL_BYTES);
}

/** Pools the window's entries from `from` on. Returns where it stopped, which is before `count` if the cells are full. */
export function pool(from: i32, count: i32): i32 {
  const end = ENTRIES + <usize>count * ENTRY_BYTES;
  store<u32>(end, 1, ENTRY_OPENS);
  let above = v128.load(ABOVE);
  let limits = v128.load(LIMITS);
  let cell = CELLS + <usize>load<u32>(CLOSED) * CELL_BYTES;
  let entry = ENTRIES + <usize>from * ENTRY_BYTES;
  for (; entry < end && cell < CELLS + MOST_CELLS * CELL_BYTES; entry += ENTRY_BYTES) {
    const weights = v128.load(entry, ENTRY_WEIGHTS);
    const group = cell + ((load<usize>(entry, ENTRY_FOLD) & (FOLD_GROUPS - 1)) << 4);
    v128.store(group, f64x2.add(v128.load(group), weights));
    store<u64>(cell, load<u64>(entry), CELL_KEY);
    above = f64x2.add(above, weights);
    // A cell ends only with a score's last entry.
    if (!(<u32>v128.any_true(f64x2.gt(above, limits)) & load<u32>(entry, ENTRY_BYTES + ENTRY_OPENS))) continue;
    const below = f64x2.pmax(f64x2.splat(0), f64x2.sub(v128.load(TOTALS), above));
    limits = f64x2.add(above, f64x2.mul(v128.load(GRAIN), f64x2.mul(f64x2.sqrt(above), f64x2.sqrt(below))));
    cell += CELL_BYTES;
    memory.fill(cell, 0, CELL_BYTES);
  }
  v128.store(ABOVE, above);
  v128.store(LIMITS, limits);
  store<u32>(CLOSED, <u32>((cell - CELLS) / CELL_BYTES));
  return <i32>((entry - ENTRIES) / ENTRY_BYTES);
}

/** Makes a bin of each cell, from the groups whose bits are set, with their weights times `factor`. Returns their number. */
export function binsOfGroups(groups: u32, factor: f64): i32 {
  let bin = BINS;
  for (let cell = CELLS, last = CELLS + <usize>load<u32>(CLOSED) * CELL_BYTES; cell <= last; cell += CELL_BYTES) {
    let weights = f64x2.splat(0);
    for (let rest = groups; rest != 0; rest &= rest - 1) weights = f64x2.add(weights, v128.load(cell + (<usize>ctz(rest) << 4)));
    store<u64>(bin, load<u64>(cell, CELL_KEY));
    v128.store(bin, f64x2.mul(weights, f64x2.splat(factor)), 8);
    // A bin without weight is overwritten by the next.
    bin += binBytes<u64, f64>() * <usize>v128.any_true(weights);
  }
  return <i32>((bin - BINS) / binBytes<u64, f64>());
}
