/** Where the last number that was read ends. */
export let varintEnd: usize = 0;

/** An unsigned LEB128 number. It reads ten bytes at most, and the caller checks `varintEnd` against its own end. */
export function readVarint(at: usize): u64 {
  let value: u64 = 0;
  let shift: u64 = 0;
  let byte: u64;
  do {
    byte = load<u8>(at++);
    value |= (byte & 127) << shift;
    shift += 7;
  } while (byte > 127 && shift < 70);
  varintEnd = at;
  return value;
}
