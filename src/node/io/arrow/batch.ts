// The buffers of a record batch or a dictionary batch: which belong to a field, and how they are kept and unpacked.
import { bytesIn } from '../../../arrays.js';
import { type ArrowArray, tooShort } from '../../../columns/arrow/decode.js';
import type { Vector } from '../../../columns/vector.js';
import { truncated } from '../../../errors.js';
import { withBlock } from '../../../kernel/parquet/memory.js';
import { sharedBytes } from '../columnar/bytes.js';
import { type Codec, checkLengths, unpack } from '../columnar/codecs.js';
import { checkHeld } from '../columnar/sizes.js';
import { bytesOf, sliceOf } from '../extent.js';
import { blankBytes } from '../scratch.js';
import type { BatchMessage, StoredBatch } from './messages.js';
import type { ArrowField } from './schema.js';

/** The bytes that a split holds unpacked, and the job's limit. */
export interface Holding {
  held: number;
  memoryLimit: number | undefined;
}

/** A compressed buffer begins with its plain length, or with −1 where compression did not pay. */
const LENGTH_BYTES = 8;
const ALIGNMENT = 8;

function checkRoom({ held, memoryLimit }: Holding, bytes: number): void {
  checkHeld(held + bytes, memoryLimit, 'write it in smaller record batches, or as a plain file without compression');
}

/** The positions of a field's own buffers. */
export function listBuffers(batch: BatchMessage['batch'], { before, buffers, layout }: ArrowField): number[] {
  const first = before.buffers + batch.dataBuffersBefore[before.views];
  const end = before.buffers + buffers + batch.dataBuffersBefore[before.views + Number(layout.as === 'views')];
  if (!(2 * end <= batch.ranges.length)) throw truncated('a batch has fewer buffers than its columns need');
  return Array.from({ length: end - first }, (_, index) => first + index);
}

const findBuffer = ({ body, ranges }: StoredBatch, buffer: number) =>
  sliceOf(body, ranges[2 * buffer], ranges[2 * buffer + 1]);

/** Most compressed buffers pass through this, since fresh memory is slow to touch. */
let space: Buffer | undefined;
const SPACE_BYTES = 2 ** 22;

/** A compressed buffer's plain length, the bytes that the codecs hold while they unpack it, and the way to do so. */
function openPacked(batch: StoredBatch, buffer: number) {
  const stored = findBuffer(batch, buffer);
  const prefix = stored.length === 0 ? 0 : LENGTH_BYTES;
  const stated = prefix && Number(bytesOf(sliceOf(stored, 0, prefix)).readBigInt64LE());
  const packed = sliceOf(stored, prefix, stored.length - prefix);
  const [length, codec] = stated === -1 ? [packed.length, 'UNCOMPRESSED' as const] : [stated, batch.codec as Codec];
  checkLengths(codec, packed.length, length);
  const unpackInto = (target: Uint8Array): void => {
    space ??= Buffer.allocUnsafeSlow(SPACE_BYTES);
    withBlock(unpack(codec, bytesOf(packed, space), length), (block) => target.set(block.lend()));
  };
  return { length, passing: 2 * (length + packed.length), unpackInto };
}

/** The ranges of a new body that has only these buffers, and its length. */
function arrange(all: Float64Array, buffers: number[], parts: { length: number }[]): [Float64Array, length: number] {
  const ranges = new Float64Array(all.length);
  let length = 0;
  for (const [index, buffer] of buffers.entries()) {
    ranges.set([length, parts[index].length], 2 * buffer);
    length += Math.ceil(parts[index].length / ALIGNMENT) * ALIGNMENT;
  }
  return [ranges, length];
}

/** The batch with these buffers unpacked, in memory that all threads share. */
export function unpackBatch(batch: StoredBatch, buffers: number[], holding: Holding): StoredBatch {
  const packed = buffers.map((buffer) => openPacked(batch, buffer));
  const [ranges, length] = arrange(batch.ranges, buffers, packed);
  checkRoom(holding, length + packed.reduce((most, { passing }) => Math.max(most, passing), 0));
  const body = sharedBytes(length);
  for (const [index, buffer] of buffers.entries()) packed[index].unpackInto(body.subarray(ranges[2 * buffer]));
  return { ...batch, body, ranges, codec: undefined };
}

/** The batch with a body that any thread can read. Of a body that is not in a file, only these buffers are kept. */
export async function keepBatch({ batch, body }: BatchMessage, buffers: number[], isShared: boolean, holding: Holding) {
  if ('file' in body) return { ...batch, body };
  const wanted = buffers.map((buffer) => ({ start: batch.ranges[2 * buffer], length: batch.ranges[2 * buffer + 1] }));
  if (wanted.some(({ start, length }) => start < 0 || length < 0 || start + length > body.length))
    throw truncated('it points past its own end');
  const [ranges, length] = arrange(batch.ranges, buffers, wanted);
  checkRoom(holding, length);
  const kept = isShared ? sharedBytes(length) : new Uint8Array(length);
  let passed = 0;
  for await (const piece of 'pieces' in body ? body.pieces : [body]) {
    for (const [index, { start, length }] of wanted.entries()) {
      const [from, to] = [Math.max(start, passed), Math.min(start + length, passed + piece.length)];
      if (from < to) kept.set(piece.subarray(from - passed, to - passed), ranges[2 * buffers[index]] + from - start);
    }
    passed += piece.length;
  }
  return { ...batch, body: kept, ranges };
}

/** Reads ranges of a batch's buffers. A compressed one is unpacked whole, and kept until `close`. */
export class OpenBatch {
  private readonly unpacked = new Map<number, Uint8Array>();

  constructor(
    private readonly batch: StoredBatch,
    private readonly holding: Holding,
    private readonly readDictionary: (field: ArrowField) => Vector,
  ) {}

  close(): void {
    for (const { length } of this.unpacked.values()) this.holding.held -= length;
  }

  private unpack(buffer: number): Uint8Array {
    const { length, passing, unpackInto } = openPacked(this.batch, buffer);
    checkRoom(this.holding, length + passing);
    const bytes = blankBytes(length);
    unpackInto(bytes);
    this.unpacked.set(buffer, bytes);
    this.holding.held += length;
    return bytes;
  }

  /** They are never in shared memory, which a decoder of text does not take. */
  private read(buffer: number, start: number, length: number): Uint8Array {
    if (length === 0) return new Uint8Array(0);
    const extent = this.batch.codec
      ? (this.unpacked.get(buffer) ?? this.unpack(buffer))
      : findBuffer(this.batch, buffer);
    if (!(start >= 0 && length > 0 && start + length <= extent.length)) throw tooShort();
    if ('file' in extent) checkRoom(this.holding, length);
    const bytes = bytesIn(bytesOf(sliceOf(extent, start, length)));
    return bytes.buffer instanceof SharedArrayBuffer ? bytes.slice() : bytes;
  }

  array(field: ArrowField): ArrowArray {
    const { layout, children, before } = field;
    const own = listBuffers(this.batch, field);
    const [length, nulls] = this.batch.nodes.subarray(2 * before.nodes);
    return {
      layout,
      // A count of −1 means that the nulls were not counted.
      mayHaveNulls: nulls > 0 || (nulls < 0 && this.batch.ranges[2 * own[0] + 1] > 0),
      firstBit: 0,
      buffers: own.length,
      bytes: (buffer, start, length) => this.read(own[buffer], start, length),
      names: children.map(({ name }) => name),
      child: (index) => this.array(children[index]),
      dictionary: () => this.readDictionary(field),
      check: (rows, bytes) => {
        if (!(rows <= length)) throw tooShort();
        checkRoom(this.holding, bytes);
      },
    };
  }
}
