// Labels and slices are mostly a few short words. Each fits one vector, so it is found without being packed first.

/** A slot is a key of 16 bytes, and then its number plus 1, or 0 if the slot is free. */
const SLOT_BYTES: usize = 32;
const SLOT_BITS: u64 = 12;
/** Past this many steps the table gives up, so no choice of keys can make it slow. */
const MOST_PROBES = 24;

/**
 * Writes each text's number, in order of first appearance, to `codes`. The table has 2^12 slots and a few to run over
 * into, and `known` keys. `firsts` gets the row of each new key. Returns how many are new, or −1 if a text is longer
 * than 15 bytes or the table is crowded.
 */
export function numberShortTexts(
  text: usize,
  offsets: usize,
  count: usize,
  firstRow: u32,
  table: usize,
  known: u32,
  codes: usize,
  firsts: usize,
): i32 {
  const base = text - load<u32>(offsets);
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let added: u32 = 0;
  let row: usize = 0;
  do {
    const start = load<u32>(offsets + 4 * row);
    const length = load<u32>(offsets + 4 * row, 4) - start;
    if (length > 15) return -1;
    // The bytes past the text's end all become its length, so the last one tells texts of different lengths apart.
    const lengths = i8x16.splat(<i8>length);
    const key = v128.bitselect(v128.load(base + start), lengths, i8x16.lt_s(places, lengths));
    const hash = <u64>i64x2.extract_lane(key, 0) * 0x9e3779b97f4a7c15 + <u64>i64x2.extract_lane(key, 1) * 0xbf58476d1ce4e5b9;
    let slot = table + SLOT_BYTES * <usize>(hash >> (64 - SLOT_BITS));
    let mark = load<u32>(slot, 16);
    for (let probes = 0; mark != 0 && v128.any_true(v128.xor(key, v128.load(slot))); mark = load<u32>(slot, 16)) {
      if (++probes > MOST_PROBES) return -1;
      slot += SLOT_BYTES;
    }
    if (mark == 0) {
      store<u32>(firsts + 4 * added, firstRow + <u32>row);
      mark = known + ++added;
      v128.store(slot, key);
      store<u32>(slot, mark, 16);
    }
    store<u32>(codes + 4 * row, mark - 1);
  } while (++row < count);
  return <i32>added;
}
