// A record batch or a dictionary batch as it is stored: its buffers, and which of them belong to a field.
import { truncated } from '../../../errors.js';
import { withBlock } from '../../../kernel/parquet/memory.js';
import { sharedBytes } from '../columnar/bytes.js';
import { type Codec, checkLengths, unpack } from '../columnar/codecs.js';
import { checkHeld } from '../columnar/sizes.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';
import type { BatchMessage } from './messages.js';
import type { ArrowField } from './schema.js';

export interface StoredBatch {
  rows: number;
  body: Extent;
  codec: Codec | undefined;
  /** The length and the number of nulls of each field. */
  nodes: Float64Array;
  /** The start and the length of each buffer in the body. */
  ranges: Float64Array;
  /** For each field of views, and one more, how many data buffers those before it have. */
  dataBuffersBefore: number[];
}

type Metadata = Omit<StoredBatch, 'body'>;

const BATCH = { rows: 0, nodes: 1, buffers: 2, compression: 3, dataBuffers: 4 };
const CODECS = ['LZ4_FRAME', 'ZSTD'] as const;
/** A compressed buffer begins with its plain length, or with −1 where compression did not pay. */
const LENGTH_BYTES = 8;
const ALIGNMENT = 8;

export const tooShort = () => truncated('a column has fewer values than rows');

export function checkBatchBytes(bytes: number, memoryLimit: number | undefined): void {
  checkHeld(bytes, memoryLimit, 'write it in smaller record batches, or as a plain file without compression');
}

export function metadataOf({ batch, body }: BatchMessage): Metadata {
  const compression = batch.table(BATCH.compression);
  const codec = compression && CODECS[compression.integer(0, 1)];
  const [nodes, ranges] = [batch.integers(BATCH.nodes, [8, 8]), batch.integers(BATCH.buffers, [8, 8])];
  const rows = batch.integer(BATCH.rows, 8);
  const dataBuffersBefore = [0];
  for (const count of batch.integers(BATCH.dataBuffers, [8])) {
    if (count < 0 || count > ranges.length) throw truncated('its Arrow metadata lists more than it holds');
    dataBuffersBefore.push((dataBuffersBefore.at(-1) as number) + count);
  }
  if (compression && codec === undefined) throw truncated('its compression is unknown');
  if (nodes[0] !== rows || !Number.isSafeInteger(rows) || nodes.some((count, at) => at % 2 === 0 && count < 0)) {
    throw truncated('its row counts disagree');
  }
  if (body.length < 0) throw truncated('it points past its own end');
  return { rows, codec, nodes, ranges, dataBuffersBefore };
}

/** The positions of a field's own buffers. */
export function buffersOf(
  { ranges, dataBuffersBefore }: Metadata,
  { buffer, buffers, viewsBefore, layout }: ArrowField,
): number[] {
  const first = buffer + dataBuffersBefore[viewsBefore];
  const end = buffer + buffers + dataBuffersBefore[viewsBefore + Number(layout.as === 'views')];
  if (!(2 * end <= ranges.length)) throw truncated('a batch has fewer buffers than its columns need');
  return Array.from({ length: end - first }, (_, index) => first + index);
}

export function storedBuffer({ body, ranges }: StoredBatch, buffer: number): Extent {
  return sliceOf(body, ranges[2 * buffer], ranges[2 * buffer + 1]);
}

/** The length of a compressed buffer once it is unpacked, and the codec and the bytes to unpack. */
export function packedBuffer(batch: StoredBatch, buffer: number): [length: number, Codec, Extent] {
  const stored = storedBuffer(batch, buffer);
  if (stored.length === 0) return [0, 'UNCOMPRESSED', stored];
  const length = Number(bytesOf(sliceOf(stored, 0, LENGTH_BYTES)).readBigInt64LE());
  const packed = sliceOf(stored, LENGTH_BYTES, stored.length - LENGTH_BYTES);
  if (length === -1) return [packed.length, 'UNCOMPRESSED', packed];
  checkLengths(batch.codec as Codec, packed.length, length);
  return [length, batch.codec as Codec, packed];
}

/** While it is unpacked, a buffer is also held in the codec's memory and in the decoders', and so are its stored bytes. */
export const bytesToUnpack = ([length, , packed]: ReturnType<typeof packedBuffer>) => 2 * (length + packed.length);

/** Most stored buffers pass through this, since fresh memory is slow to touch. */
let space: Buffer | undefined;
const SPACE_BYTES = 2 ** 22;

export function unpackInto(target: Uint8Array, [length, codec, packed]: ReturnType<typeof packedBuffer>): Uint8Array {
  space ??= Buffer.allocUnsafeSlow(SPACE_BYTES);
  withBlock(unpack(codec, bytesOf(packed, space), length), (block) => target.set(block.lend()));
  return target;
}

/** The ranges of a new body that has only these buffers, and its length. */
function rangesFor({ ranges: all }: Metadata, buffers: number[], lengths: number[]): [Float64Array, length: number] {
  const ranges = new Float64Array(all.length);
  let length = 0;
  for (const [index, buffer] of buffers.entries()) {
    ranges.set([length, lengths[index]], 2 * buffer);
    length += Math.ceil(lengths[index] / ALIGNMENT) * ALIGNMENT;
  }
  return [ranges, length];
}

/** The batch with these buffers unpacked, in memory that all threads share. */
export function unpacked(batch: StoredBatch, buffers: number[], memoryLimit: number | undefined): StoredBatch {
  const packed = buffers.map((buffer) => packedBuffer(batch, buffer));
  const [ranges, length] = rangesFor(
    batch,
    buffers,
    packed.map(([length]) => length),
  );
  checkBatchBytes(length + packed.reduce((most, buffer) => Math.max(most, bytesToUnpack(buffer)), 0), memoryLimit);
  const body = sharedBytes(length);
  for (const [index, buffer] of buffers.entries()) unpackInto(body.subarray(ranges[2 * buffer]), packed[index]);
  return { ...batch, body, ranges, codec: undefined };
}

/** The batch with a body that any thread can read. Of a body that passes by, only these buffers are kept. */
export async function keep(
  metadata: Metadata,
  { body }: BatchMessage,
  buffers: number[],
  isShared: boolean,
  memoryLimit: number | undefined,
): Promise<StoredBatch> {
  if (!('pieces' in body)) return { ...metadata, body };
  const wanted = buffers.map((buffer) => [metadata.ranges[2 * buffer], metadata.ranges[2 * buffer + 1]]);
  if (wanted.some(([start, length]) => start < 0 || length < 0 || start + length > body.length)) {
    throw truncated('it points past its own end');
  }
  const [ranges, length] = rangesFor(
    metadata,
    buffers,
    wanted.map(([, length]) => length),
  );
  checkBatchBytes(length, memoryLimit);
  const kept = isShared ? sharedBytes(length) : new Uint8Array(length);
  let passed = 0;
  for await (const piece of body.pieces) {
    for (const [index, [start, length]] of wanted.entries()) {
      const [from, to] = [Math.max(start, passed), Math.min(start + length, passed + piece.length)];
      if (from < to) kept.set(piece.subarray(from - passed, to - passed), ranges[2 * buffers[index]] + from - start);
    }
    passed += piece.length;
  }
  return { ...metadata, body: kept, ranges };
}
