/**
 * Writes, as u32, `base` plus the number of each row whose u16 code is from `first` to `first + span`, and gives how many
 * there are. Only the bits of `mask` count. It may read up to seven codes past `count`.
 */
export function findRows(codes: usize, count: u32, mask: u16, first: u16, span: u16, base: u32, out: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row += 8) {
    // A code below `first` wraps round to a large one, so one comparison tests both ends.
    const offsets = i16x8.sub(v128.and(v128.load(codes + 2 * row), i16x8.splat(mask)), i16x8.splat(first));
    const hits = i16x8.bitmask(i16x8.le_u(offsets, i16x8.splat(span))) & ((1 << min(8, count - row)) - 1);
    if (hits == 0) continue;
    // Every row is written, and the next one writes over it unless it was a hit. That leaves no branch to mispredict.
    for (let lane: u32 = 0; lane < 8; lane++) {
      store<u32>(out + 4 * found, base + row + lane);
      found += (hits >> lane) & 1;
    }
  }
  return found;
}
