/**
 * Gives each f64 value, as a u16, the number of edges at or below it, and `missing` for NaN. The ascending edges are
 * padded with NaN to `span`, a power of two. Four values are searched side by side, so that their loads overlap, and up to
 * three past `count` are read and written.
 */
export function findBins(values: usize, count: usize, edges: usize, span: u32, missing: u32, out: usize): void {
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
    store<u16>(out + 2 * row, a == a ? binA : missing);
    store<u16>(out + 2 * row, b == b ? binB : missing, 2);
    store<u16>(out + 2 * row, c == c ? binC : missing, 4);
    store<u16>(out + 2 * row, d == d ? binD : missing, 6);
  }
}
