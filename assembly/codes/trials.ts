// Rows of counts as the positive and negative rows that they stand for.

/**
 * For each row of f64 counts, writes a positive and then a negative row: the number of its source row, of which the
 * first has `first`, its label and its repeats. Returns how many it wrote or, for a bad count, −1 − that row's place.
 */
export function expandCounts(positives: usize, trials: usize, count: u32, first: u32, rows: usize, labels: usize, repeats: usize): i32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const hits = load<f64>(positives + 8 * row);
    const all = load<f64>(trials + 8 * row);
    const areCounts = hits >= 0 && hits <= all && all <= f64.MAX_SAFE_INTEGER && floor(hits) == hits && floor(all) == all;
    if (!areCounts) return -1 - <i32>row;
    // A row that would stand for none is overwritten by the next, so there is no branch to mispredict.
    store<u32>(rows + 4 * found, first + row);
    store<u8>(labels + found, 1);
    store<f64>(repeats + 8 * found, hits);
    found += <u32>(hits > 0);
    store<u32>(rows + 4 * found, first + row);
    store<u8>(labels + found, 0);
    store<f64>(repeats + 8 * found, all - hits);
    found += <u32>(all > hits);
  }
  return <i32>found;
}
