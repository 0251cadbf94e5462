/**
 * Gives each f64 value the number of edges at or below it, and `missing` for NaN. The ascending edges are
 * padded with NaN to `span`, a power of two. Four values are searched side by side, so that their loads overlap, and up to
 * three past `count` are read and written.
 */
function findBinsAs<T>(values: usize, count: usize, edges: usize, span: u32, missing: u32, out: usize): void {
  for (let row: usize = 0; row < count; row += 4) {
    const at = values + 8 * row;
    const a = load<f64>(at);
    const b = load<f64>(at, 8);
    const c = load<f64>(at, 16);
    const d = load<f64>(at, 24);
    let binA: u32 = 0;
    let binB: u32 = 0;
    let binC: u32 = 0;
    let binD: u32 = 0;
    for (let step = span >> 1; step > 0; step >>= 1) {
      const probe = edges + 8 * (step - 1);
      binA += step * <u32>(load<f64>(probe + 8 * binA) <= a);
      binB += step * <u32>(load<f64>(probe + 8 * binB) <= b);
      binC += step * <u32>(load<f64>(probe + 8 * binC) <= c);
      binD += step * <u32>(load<f64>(probe + 8 * binD) <= d);
    }
    store<T>(out + sizeof<T>() * row, a == a ? binA : missing);
    store<T>(out + sizeof<T>() * row, b == b ? binB : missing, sizeof<T>());
    store<T>(out + sizeof<T>() * row, c == c ? binC : missing, 2 * sizeof<T>());
    store<T>(out + sizeof<T>() * row, d == d ? binD : missing, 3 * sizeof<T>());
  }
}

/** A bin takes 2 or 4 `bytes`. */
export function findBins(values: usize, count: usize, edges: usize, span: u32, missing: u32, bytes: usize, out: usize): void {
  if (bytes == 2) findBinsAs<u16>(values, count, edges, span, missing, out);
  else findBinsAs<u32>(values, count, edges, span, missing, out);
}
