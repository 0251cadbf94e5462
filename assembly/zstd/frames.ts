// Zstandard (RFC 8878), for data whose whole output has room. It is a part of the parquet module. The reference library,
// built for WASM, reads its streams 32 bits at a time, and has a memory of its own that each page must be copied through.
import { xxHash64 } from './checksum';
import { decodeFourStreams, decodeStream, readCode } from './huffman';
import { readTables, resetSequences, runSequences } from './sequences';

const MAGIC: u32 = 0xfd2fb528;
const SKIPPABLE_MAGIC: u32 = 0x184d2a50;
const MAX_BLOCK: usize = 1 << 17;
const LITERALS = memory.data(<i32>MAX_BLOCK + 32, 16);

// The kinds of block, and of literals. The fourth kind of literals uses the last block's code.
const RAW: usize = 0;
const REPEATED: usize = 1;
const COMPRESSED: usize = 2;

let hasCode = false;

/** The low `count` bytes at an address, from 0 to 8. */
@inline
function bytesAt(at: usize, count: usize): u64 {
  return count == 8 ? load<u64>(at) : load<u64>(at) & (((<u64>1) << (8 * count)) - 1);
}

/** A compressed block. Returns where its output ends, or 0. A match may reach back to `start`. */
function decodeBlock(at: usize, atEnd: usize, start: usize, to: usize, end: usize): usize {
  const kind = <usize>load<u8>(at) & 3;
  const format = (<usize>load<u8>(at) >> 2) & 3;
  let count: usize;
  let stored: usize;
  if (kind < COMPRESSED) {
    const headerBytes: usize = format & 1 ? 2 + (format >> 1) : 1;
    count = <usize>(bytesAt(at, headerBytes) >> (3 + (format & 1)));
    stored = kind == RAW ? count : 1;
    at += headerBytes;
  } else {
    const headerBytes = max<usize>(3, format + 2);
    const width = <u64>(4 * headerBytes - 2);
    const sizes = bytesAt(at, headerBytes) >> 4;
    count = <usize>(sizes & (((<u64>1) << width) - 1));
    stored = <usize>(sizes >> width);
    at += headerBytes;
  }
  if (at > atEnd || stored >= atEnd - at || count > MAX_BLOCK || count > end - to) return 0;

  let next = at + stored;
  let sequences = <u32>load<u8>(next++);
  if (sequences == 255) {
    sequences = 0x7f00 + load<u16>(next);
    next += 2;
  } else if (sequences >= 128) {
    sequences = ((sequences - 128) << 8) + load<u8>(next++);
  }

  // Measured numbers often have no sequences, and their literals are then decoded in place.
  let literals = sequences == 0 ? to : LITERALS;
  if (kind == RAW) {
    if (sequences == 0) memory.copy(to, at, count);
    else literals = at;
  } else if (kind == REPEATED) {
    memory.fill(literals, load<u8>(at), count);
  } else {
    const streams = kind == COMPRESSED ? readCode(at, at + stored) : hasCode ? at : 0;
    if (streams == 0) return 0;
    hasCode = true;
    if (format == 0 && !decodeStream(streams, at + stored, literals, count)) return 0;
    if (format != 0 && !decodeFourStreams(streams, at + stored, literals, count)) return 0;
  }
  if (sequences == 0) return next == atEnd ? to + count : 0;
  next = readTables(next, atEnd);
  return next == 0 ? 0 : runSequences(next, atEnd, sequences, literals, literals + count, start, to, end);
}

/** Whether the input is sound frames that need no dictionary, and fills the output exactly. */
export function zstd(at: usize, atEnd: usize, to: usize, end: usize): bool {
  while (at < atEnd) {
    if ((load<u32>(at) & ~15) == SKIPPABLE_MAGIC) {
      if (<u64>load<u32>(at, 4) + 8 > <u64>(atEnd - at)) return false;
      at += load<u32>(at, 4) + 8;
      continue;
    }
    const flags = <usize>load<u8>(at, 4);
    if (load<u32>(at) != MAGIC || (flags & 8) != 0) return false;
    const isOneSegment = (flags >> 5) & 1;
    const dictionaryBytes: usize = (1 << (flags & 3)) >> 1;
    const sizeBytes: usize = flags >> 6 == 0 ? isOneSegment : 1 << (flags >> 6);
    at += 6 - isOneSegment;
    if (bytesAt(at, dictionaryBytes) != 0) return false;
    const size = bytesAt(at + dictionaryBytes, sizeBytes) + (sizeBytes == 2 ? 256 : 0);
    at += dictionaryBytes + sizeBytes;

    const start = to;
    hasCode = false;
    resetSequences();
    for (let isLast = false; !isLast; ) {
      const header = <usize>bytesAt(at, 3);
      const kind = (header >> 1) & 3;
      const length = header >> 3;
      const stored: usize = kind == REPEATED ? 1 : length;
      isLast = (header & 1) != 0;
      at += 3;
      if (at > atEnd || stored > atEnd - at) return false;
      if (kind == COMPRESSED) {
        to = decodeBlock(at, at + stored, start, to, end);
        if (to == 0) return false;
      } else {
        if (kind > COMPRESSED || length > end - to) return false;
        if (kind == RAW) memory.copy(to, at, length);
        else memory.fill(to, load<u8>(at), length);
        to += length;
      }
      at += stored;
    }
    if (sizeBytes != 0 && size != <u64>(to - start)) return false;
    if ((flags & 4) != 0) {
      if (load<u32>(at) != <u32>xxHash64(start, to - start)) return false;
      at += 4;
    }
  }
  return at == atEnd && to == end;
}
