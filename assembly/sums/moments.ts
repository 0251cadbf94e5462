// Sums of the rows' distances from a pivot, for each code, from which a mean and the squares around it follow.
// Codes are u32, and `weights` may be 0.
import { addLanes } from './codes';

// An entry fills a cache line: three compensated sums, and the pivot. src/kernel/sums/moments.ts reads them.
const ENTRY_BYTES: usize = 64;
const DISTANCES: usize = 0;
const SQUARES: usize = 16;
const WEIGHT: usize = 32;
const PIVOT: usize = 48;

/** Unless the pivots are given, each is its code's first value with weight, so that equal values give exactly no spread. */
export function addMomentsByCode(values: usize, weights: usize, codes: usize, count: usize, table: usize, hasPivots: bool): void {
  for (let row: usize = 0; row < count; row++) {
    const entry = table + ENTRY_BYTES * load<u32>(codes + 4 * row);
    const value = load<f64>(values + 8 * row);
    const weight = weights ? load<f64>(weights + 8 * row) : 1;
    if (weight == 0) continue;
    const before = load<f64>(entry, WEIGHT);
    if (before == 0 && !hasPivots) store<f64>(entry, value, PIVOT);
    const after = before + weight;
    store<f64>(entry, after, WEIGHT);
    if (weights) store<f64>(entry, load<f64>(entry, WEIGHT + 8) + (weight - (after - before)), WEIGHT + 8);
    const distance = value - load<f64>(entry, PIVOT);
    const weighted = weight * distance;
    addLanes(f64x2.replace_lane(f64x2.splat(weighted), 1, weighted * distance), entry + DISTANCES, entry + SQUARES);
  }
}
