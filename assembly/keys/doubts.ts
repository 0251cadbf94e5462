// Finds the texts that may have another spelling as keys, so that JavaScript reads only those.

/** Whether the text could be a float or a time. `at` is its first byte that is no digit. */
function mayBeRespelled(start: usize, at: usize, end: usize): bool {
  const byte = <u32>load<u8>(at);
  if (byte == 0x3a) return at == start + 2; // 09:30:00.0
  if (byte == 0x2d) return at == start + 4 && end > start + 13 && load<u8>(start, 13) == 0x3a; // 2026-03-01 09:30:00
  if ((byte | 32) == 0x65) return at <= start + 2 && load<u8>(at, 1) < 0x30; // 1e-05
  if (byte != 0x2e) return false;
  if (end == at + 2) return load<u8>(at, 1) == 0x30; // 7.0
  while (++at < end) if ((load<u8>(at) | 32) == 0x65) return true; // 1.0E7
  return false;
}

/** Whether eight bytes hold a letter, and no punctuation of a number or a time. Hashed ids do, wherever their digits end. */
@inline function beginsLikeId(start: usize): bool {
  const bytes = v128.load64_splat(start);
  const punctuation = v128.or(i8x16.lt_u(bytes, i8x16.splat(0x30)), i8x16.eq(bytes, i8x16.splat(0x3a)));
  return <bool>(<u32>v128.any_true(i8x16.gt_u(bytes, i8x16.splat(0x40))) & <u32>!v128.any_true(punctuation));
}

/** Whether src/columns/key-text.ts might change an ASCII text, or call it missing. It errs towards yes. */
function isDoubtful(start: usize, end: usize): bool {
  const first = <u32>load<u8>(start);
  if (start == end || first <= 32 || load<u8>(end - 1) <= 32) return true;
  if (end - start >= 8 && beginsLikeId(start)) return false;
  if (first - 0x30 > 9 && first != 0x2d) {
    // The nulls and the booleans are short, and begin with n, t, f or a backslash.
    const letter = first | 32;
    return end - start <= 5 && (letter == 0x6e || letter == 0x74 || letter == 0x66 || first == 0x5c);
  }
  let at = start + 1;
  while (at < end && <u32>load<u8>(at) - 0x30 <= 9) at++;
  return at < end && mayBeRespelled(start, at, end);
}

/** Writes the numbers of the doubtful entries, of which the first entry has `first`. Returns how many there are. */
export function findDoubtful(text: usize, offsets: usize, count: u32, first: u32, out: usize): u32 {
  const base = text - load<u32>(offsets);
  let found: u32 = 0;
  for (let entry: u32 = 0; entry < count; entry++) {
    const at = offsets + 4 * entry;
    if (isDoubtful(base + load<u32>(at), base + load<u32>(at, 4))) store<u32>(out + 4 * found++, first + entry);
  }
  return found;
}

export function isAscii(text: usize, size: usize): bool {
  let bits = i8x16.splat(0);
  v128.store(text + size, bits);
  for (let at = text; at < text + size; at += 16) bits = v128.or(bits, v128.load(at));
  return i8x16.bitmask(bits) == 0;
}
