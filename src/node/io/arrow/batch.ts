// The buffers of a record batch or a dictionary batch: which belong to a field, and how they are kept and unpacked.
import { bytesIn } from '../../../arrays.js';
import { type ArrowArray, tooShort } from '../../../columns/arrow/decode.js';
import type { Vector } from '../../../columns/vector.js';
import { truncated } from '../../../errors.js';
import { withBlock } from '../../../kernel/parquet/memory.js';
import { lendBytes, sharedBytes } from '../columnar/bytes.js';
import { type Codec, checkLengths, unpack } from '../columnar/codecs.js';
import type { ReadRoom } from '../columnar/sizes.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';
import { blankBytes } from '../scratch.js';
import type { BatchMessage, BatchMetadata } from './messages.js';
import type { ArrowField } from './schema.js';

/** What a job needs of a batch, for any thread to read. */
export interface StoredBatch {
  rows: number;
  codec: Codec | undefined;
  buffers: Extent[];
  /** By a field's node. Its buffers go by their positions among those above. */
  arrays: Record<number, { length: number; nulls: number; own: number[] }>;
}

/** A compressed buffer begins with its plain length, or with −1 where compression did not pay. */
const LENGTH_BYTES = 8;
const ALIGNMENT = 8;

/** Where a field's own buffers are in the body. */
function listRanges({ dataBuffersBefore, ranges }: BatchMetadata, { before, buffers, layout }: ArrowField) {
  const first = before.buffers + dataBuffersBefore[before.views];
  const end = before.buffers + buffers + dataBuffersBefore[before.views + Number(layout.as === 'views')];
  if (!(2 * end <= ranges.length)) throw truncated('a batch has fewer buffers than its columns need');
  const own: { start: number; length: number }[] = [];
  for (let buffer = first; buffer < end; buffer++)
    own.push({ start: ranges[2 * buffer], length: ranges[2 * buffer + 1] });
  return own;
}

/** Aligned arrays of these lengths in one buffer, while so many more bytes are `passing` through. */
function allocate(parts: { length: number }[], isShared: boolean, room: ReadRoom, passing = 0): Uint8Array[] {
  const starts = [0];
  for (const [at, { length }] of parts.entries()) starts.push(starts[at] + Math.ceil(length / ALIGNMENT) * ALIGNMENT);
  const total = starts[parts.length];
  room.check(total + passing);
  const all = isShared ? sharedBytes(total) : new Uint8Array(total);
  return parts.map(({ length }, at) => all.subarray(starts[at], starts[at] + length));
}

/** Of a body that is not in a file, these fields' buffers are copied. */
export async function keepBatch(
  { batch, body }: BatchMessage,
  fields: ArrowField[],
  isShared: boolean,
  room: ReadRoom,
) {
  const kept: StoredBatch = { rows: batch.rows, codec: batch.codec, buffers: [], arrays: {} };
  const wanted: ReturnType<typeof listRanges> = [];
  for (const field of fields) {
    const node = field.before.nodes;
    const [length, nulls] = [batch.nodes[2 * node], batch.nodes[2 * node + 1]];
    kept.arrays[node] ??= { length, nulls, own: listRanges(batch, field).map((range) => wanted.push(range) - 1) };
  }
  if ('file' in body) return { ...kept, buffers: wanted.map(({ start, length }) => sliceOf(body, start, length)) };
  if (wanted.some(({ start, length }) => start < 0 || length < 0 || start + length > body.length))
    throw truncated('it points past its own end');
  const buffers = allocate(wanted, isShared, room);
  let passed = 0;
  for await (const piece of 'pieces' in body ? body.pieces : [body]) {
    for (const [at, { start, length }] of wanted.entries()) {
      const [from, to] = [Math.max(start, passed), Math.min(start + length, passed + piece.length)];
      if (from < to) buffers[at].set(piece.subarray(from - passed, to - passed), from - start);
    }
    passed += piece.length;
  }
  return { ...kept, buffers };
}

/** A compressed buffer's plain length, the bytes that the codecs hold while they unpack it, and the way to do so. */
function openPacked(stored: Extent, batchCodec: Codec) {
  const prefix = stored.length === 0 ? 0 : LENGTH_BYTES;
  const stated = prefix && Number(Buffer.from(lendBytes(sliceOf(stored, 0, prefix))).readBigInt64LE());
  const packed = sliceOf(stored, prefix, stored.length - prefix);
  const [length, codec] = stated === -1 ? [packed.length, 'UNCOMPRESSED' as const] : [stated, batchCodec];
  checkLengths(codec, packed.length, length);
  const unpackInto = (target: Uint8Array): Uint8Array => {
    withBlock(unpack(codec, lendBytes(packed), length), (block) => target.set(block.lend()));
    return target;
  };
  return { length, passing: 2 * (length + packed.length), unpackInto };
}

/** A compressed batch unpacked, in memory that all threads share. */
export function unpackBatch(batch: StoredBatch, room: ReadRoom): StoredBatch {
  const packed = batch.buffers.map((buffer) => openPacked(buffer, batch.codec as Codec));
  const passing = packed.reduce((most, { passing }) => Math.max(most, passing), 0);
  const buffers = allocate(packed, true, room, passing).map((target, at) => packed[at].unpackInto(target));
  return { ...batch, buffers, codec: undefined };
}

/** Reads ranges of a field's buffers. A compressed one is unpacked whole, and kept until `close`. */
export function openArray(
  { codec, buffers, arrays }: StoredBatch,
  root: ArrowField,
  room: ReadRoom,
  readDictionary: (field: ArrowField) => Vector,
): { array: ArrowArray; close(): void } {
  const unpacked = new Map<number, Uint8Array>();

  function unpackOnce(buffer: number): Extent {
    const known = codec ? unpacked.get(buffer) : buffers[buffer];
    if (known) return known;
    const { length, passing, unpackInto } = openPacked(buffers[buffer], codec as Codec);
    room.check(length + passing);
    const bytes = unpackInto(blankBytes(length));
    unpacked.set(buffer, bytes);
    room.held += length;
    return bytes;
  }

  /** They are never in shared memory, which a decoder of text does not take. */
  function read(buffer: number, start: number, length: number): Uint8Array {
    if (length === 0) return new Uint8Array(0);
    const extent = unpackOnce(buffer);
    if (!(start >= 0 && length > 0 && start + length <= extent.length)) throw tooShort();
    if ('file' in extent) room.check(length);
    const bytes = bytesIn(bytesOf(sliceOf(extent, start, length)));
    return bytes.buffer instanceof SharedArrayBuffer ? bytes.slice() : bytes;
  }

  function toArray(field: ArrowField): ArrowArray {
    const { length, nulls, own } = arrays[field.before.nodes];
    return {
      layout: field.layout,
      // A count of −1 means that the nulls were not counted.
      mayHaveNulls: nulls > 0 || (nulls < 0 && buffers[own[0]]?.length > 0),
      firstBit: 0,
      buffers: own.length,
      bytes: (buffer, start, length) => read(own[buffer], start, length),
      names: field.children.map(({ name }) => name),
      child: (index) => toArray(field.children[index]),
      dictionary: () => readDictionary(field),
      check(rows, bytes) {
        if (!(rows <= length)) throw tooShort();
        room.check(bytes);
      },
    };
  }

  function close(): void {
    for (const { length } of unpacked.values()) room.held -= length;
    unpacked.clear();
  }

  return { array: toArray(root), close };
}
