/**
 * Named sums, each with what rounding has taken from it, so that the order of additions does not show.
 * Stored partials hold these names.
 */
export type Sums = Map<string, [value: number, lost: number]>;

export function addSum(sums: Sums, name: string, value: number, lost = 0): void {
  const sum = sums.get(name);
  if (!sum) {
    sums.set(name, [value, lost]);
    return;
  }
  const total = sum[0] + value;
  // Neumaier's correction. An infinite total has none.
  const rounding = Math.abs(sum[0]) >= Math.abs(value) ? sum[0] - total + value : value - total + sum[0];
  sum[1] += lost + (Number.isFinite(total) ? rounding : 0);
  sum[0] = total;
}

export function sumOf(sums: Sums, name: string): number {
  const [value, lost] = sums.get(name) ?? [0, 0];
  return value + lost;
}
