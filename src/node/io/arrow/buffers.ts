import type { TypedArray } from '../../../arrays.js';
import { spreadBits } from '../../../kernel/parquet/arrow.js';
import { blank, type NumberType, numbersIn } from '../columnar/arrays.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';
import {
  bytesToUnpack,
  checkBatchBytes,
  packedBuffer,
  type StoredBatch,
  storedBuffer,
  tooShort,
  unpackInto,
} from './stored.js';

/** What the batches of one split share. */
export interface BufferContext {
  memoryLimit: number | undefined;
  /** The bytes of the buffers that are unpacked. */
  held: number;
}

/** Reads ranges of a batch's buffers. A compressed one is unpacked whole, and kept until `close`. */
export class Buffers {
  private readonly unpacked = new Map<number, Uint8Array>();

  constructor(
    readonly batch: StoredBatch,
    private readonly reading: BufferContext,
  ) {}

  close(): void {
    for (const { length } of this.unpacked.values()) this.reading.held -= length;
    this.unpacked.clear();
  }

  /** Throws if this many more bytes may not be held. */
  check(bytes: number): void {
    checkBatchBytes(this.reading.held + bytes, this.reading.memoryLimit);
  }

  private extentOf(buffer: number): Extent {
    if (this.batch.codec === undefined) return storedBuffer(this.batch, buffer);
    let bytes = this.unpacked.get(buffer);
    if (bytes === undefined) {
      const packed = packedBuffer(this.batch, buffer);
      this.check(packed[0] + bytesToUnpack(packed));
      bytes = unpackInto(blank(Uint8Array, packed[0]), packed);
      this.unpacked.set(buffer, bytes);
      this.reading.held += bytes.length;
    }
    return bytes;
  }

  /** They are never in shared memory, which a decoder of text does not take. */
  bytes(buffer: number, start: number, length: number): Uint8Array {
    if (length === 0) return new Uint8Array(0);
    const extent = this.extentOf(buffer);
    if (!(start >= 0 && length > 0 && start + length <= extent.length)) throw tooShort();
    if (!(extent instanceof Uint8Array)) this.check(length);
    const bytes = bytesOf(sliceOf(extent, start, length));
    return bytes.buffer instanceof SharedArrayBuffer
      ? new Uint8Array(bytes)
      : new Uint8Array(bytes.buffer, bytes.byteOffset, length);
  }

  numbers(
    buffer: number,
    { type, size }: { type: NumberType; size: number },
    start: number,
    count: number,
  ): TypedArray {
    return numbersIn(this.bytes(buffer, start * size, count * size), type);
  }

  /** Each bit as 0 or 1. */
  bits(buffer: number, start: number, count: number): Int32Array {
    const skipped = start % 8;
    const bytes = this.bytes(buffer, (start - skipped) / 8, Math.ceil((skipped + count) / 8));
    return spreadBits(bytes, skipped, blank(Int32Array, count));
  }
}
