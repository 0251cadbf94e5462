// zlib's CRC-32, which the portable core cannot import. It takes eight bytes a step, by Kounavis and Berry's tables.

let tables: Int32Array | undefined;

/** Table t gives the effect of a byte that is followed by t more. */
function makeTables(): Int32Array {
  const made = new Int32Array(8 * 256);
  for (let byte = 0; byte < 256; byte++) {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (0xedb88320 & -(remainder & 1));
    made[byte] = remainder;
  }
  for (let at = 256; at < made.length; at++) made[at] = (made[at - 256] >>> 8) ^ made[made[at - 256] & 255];
  return made;
}

/** The checksum of the bytes, going on from that of those before them. */
export function crc32(bytes: Uint8Array, before = 0): number {
  tables ??= makeTables();
  const table = tables;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~before;
  let at = 0;
  for (const end = bytes.length - 8; at <= end; at += 8) {
    const low = crc ^ view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    crc = table[1792 + (low & 255)] ^ table[1536 + ((low >>> 8) & 255)];
    crc ^= table[1280 + ((low >>> 16) & 255)] ^ table[1024 + (low >>> 24)];
    crc ^= table[768 + (high & 255)] ^ table[512 + ((high >>> 8) & 255)];
    crc ^= table[256 + ((high >>> 16) & 255)] ^ table[high >>> 24];
  }
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ table[(crc ^ bytes[at]) & 255];
  return ~crc >>> 0;
}
