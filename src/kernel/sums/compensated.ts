// A compensated sum is two numbers side by side: its value, and what rounding has taken from it. With them, the order
// of the additions does not show.

/** Adds to the sum at an index, by Knuth's TwoSum, which finds the rounding error without a branch. */
export function addTo(sums: Float64Array | number[], at: number, value: number): void {
  const before = sums[at];
  const after = before + value;
  const taken = after - before;
  sums[at] = after;
  sums[at + 1] += before - (after - taken) + (value - taken);
}

/** Adds one compensated sum to another. */
export function addSum(sums: Float64Array | number[], at: number, others: ArrayLike<number>, from: number): void {
  addTo(sums, at, others[from]);
  sums[at + 1] += others[from + 1];
}

export function sumAt(sums: ArrayLike<number>, at: number): number {
  // Past infinity, the rounding error is NaN.
  return Number.isFinite(sums[at]) ? sums[at] + sums[at + 1] : sums[at];
}
