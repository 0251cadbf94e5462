// Snappy, Zstandard and LZ4, into a new block of the length that the file says.
import { truncated } from '../../errors.js';
import { filledBlock, heap, kernel, MemoryBlock, withBlock } from './memory.js';

type Unpack = (stored: Uint8Array, length: number) => MemoryBlock;

export const damagedPacking = () => truncated('its compressed data cannot be unpacked');

function unpacker(decode: (input: MemoryBlock, output: MemoryBlock) => boolean): Unpack {
  return (stored, length) =>
    withBlock(MemoryBlock.of(stored), (input) =>
      filledBlock(length, (output) => {
        if (!decode(input, output)) throw damagedPacking();
      }),
    );
}

export const unpackSnappy = unpacker((input, { at, end }) => kernel.snappy(input.at, input.end, at, end) === 1);
export const unpackZstd = unpacker((input, { at, end }) => kernel.zstd(input.at, input.end, at, end) === 1);

function lz4Block(input: MemoryBlock, { at, end }: MemoryBlock): boolean {
  return kernel.lz4(input.at, input.end, at, at, end) >>> 0 === end;
}

/** A block of Hadoop's is its plain length and then one or more chunks, each after its stored length. All are big-endian. */
function lz4Hadoop(input: MemoryBlock, output: MemoryBlock): boolean {
  const view = new DataView(heap.buffer);
  let [from, to] = [input.at, output.at];
  while (from + 4 <= input.end) {
    const blockEnd = to + view.getUint32(from);
    if (blockEnd > output.end) return false;
    for (from += 4; to < blockEnd; ) {
      const chunkEnd = from + 4 > input.end ? Infinity : from + 4 + view.getUint32(from);
      if (chunkEnd > input.end) return false;
      to = kernel.lz4(from + 4, chunkEnd, to, to, blockEnd) >>> 0;
      if (to === 0) return false;
      from = chunkEnd;
    }
  }
  return from === input.end && to === output.end;
}

const FRAME_MAGIC = 0x184d2204;
const FLAGS = { dictionary: 1, contentChecksum: 4, contentSize: 8, blockChecksums: 16 };
const UNCOMPRESSED = 2 ** 31;

/** One frame (lz4_Frame_format.md in lz4/lz4). */
function lz4Frame(input: MemoryBlock, output: MemoryBlock): boolean {
  const view = new DataView(heap.buffer);
  const hasChecksum = (at: number, start: number, end: number) =>
    view.getInt32(at, true) === kernel.xxHash32(start, end - start);
  const flags = heap[input.at + 4];
  if (view.getUint32(input.at, true) !== FRAME_MAGIC || flags & FLAGS.dictionary) return false;
  let from = input.at + (flags & FLAGS.contentSize ? 15 : 7);
  let to = output.at;
  while (from + 4 <= input.end && to !== 0) {
    const header = view.getUint32(from, true);
    from += 4;
    if (header === 0)
      return to === output.end && (!(flags & FLAGS.contentChecksum) || hasChecksum(from, output.at, to));
    const end = from + (header % UNCOMPRESSED);
    if (end > input.end || (flags & FLAGS.blockChecksums && !hasChecksum(end, from, end))) return false;
    if (header < UNCOMPRESSED) {
      to = kernel.lz4(from, end, output.at, to, output.end) >>> 0;
    } else {
      if (end - from > output.end - to) return false;
      heap.copyWithin(to, from, end);
      to += end - from;
    }
    from = end + (flags & FLAGS.blockChecksums ? 4 : 0);
  }
  return false;
}

export const unpackLz4Block = unpacker(lz4Block);
export const unpackLz4Frame = unpacker(lz4Frame);
/** Parquet's deprecated LZ4 was written both with Hadoop's lengths and without them. */
export const unpackLz4Legacy = unpacker((input, output) => lz4Hadoop(input, output) || lz4Block(input, output));
