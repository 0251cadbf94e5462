// The weighted mean of each code's values, and the squares around it, in two passes over the rows as they lie.
// Codes are u32, and `weights` may be 0.

/** src/kernel/sums/moments.ts has the same fields in the same order. Each error is what rounding took from its sum. */
@unmanaged
class Entry {
  weight: f64;
  /** Σ weight × (value − pivot). For the second pass it has been divided by the weight. */
  offset: f64;
  weightError: f64;
  offsetError: f64;
  pivot: f64;
  squares: f64;
  squaresError: f64;
}

/** A cache line, since a vector that straddles two is slow to read back. */
const ENTRY_BYTES: usize = 64;

@inline
function findEntry(table: usize, codes: usize, row: usize): Entry {
  return changetype<Entry>(table + ENTRY_BYTES * load<u32>(codes + 4 * row));
}

/** What rounding took from each lane of `before + added`, by Knuth's TwoSum. */
@inline
function lost(before: v128, added: v128, after: v128): v128 {
  const taken = f64x2.sub(after, before);
  return f64x2.add(f64x2.sub(before, f64x2.sub(after, taken)), f64x2.sub(added, taken));
}

/** The first pass. A code's pivot is its first value with weight, so that equal values give exactly no spread. */
export function addOffsetsByCode(values: usize, weights: usize, codes: usize, count: usize, table: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const entry = findEntry(table, codes, row);
    const value = load<f64>(values + 8 * row);
    const weight = weights ? load<f64>(weights + 8 * row) : 1;
    if (weight == 0) continue;
    // The weight and the offset share a vector, and so do their errors.
    const at = changetype<usize>(entry);
    const before = v128.load(at);
    if (f64x2.extract_lane(before, 0) == 0) entry.pivot = value;
    const added = f64x2.replace_lane(f64x2.splat(weight), 1, weight * (value - entry.pivot));
    const after = f64x2.add(before, added);
    v128.store(at, after);
    v128.store(at, f64x2.add(v128.load(at, 16), lost(before, added, after)), 16);
  }
}

/** The second pass. */
export function addSquaresByCode(values: usize, weights: usize, codes: usize, count: usize, table: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const entry = findEntry(table, codes, row);
    const weight = weights ? load<f64>(weights + 8 * row) : 1;
    if (weight == 0) continue;
    const gap = load<f64>(values + 8 * row) - entry.pivot - entry.offset;
    const added = f64x2.splat(gap * gap * weight);
    const before = f64x2.splat(entry.squares);
    const after = f64x2.add(before, added);
    entry.squares = f64x2.extract_lane(after, 0);
    entry.squaresError += f64x2.extract_lane(lost(before, added, after), 0);
  }
}
