// The first touch of fresh memory costs several times as much as filling it, and its garbage sets off collections.
import type { TypedArray } from '../../arrays.js';

/** A batch that needs more than this takes the rest afresh, so that a thread never holds on to much. */
const MOST_BYTES = 2 ** 25;
const LEAST_BLOCK_BYTES = 2 ** 20;

/** Buffers that are lent out in parts. Batch after batch may use them for keys, which no state keeps as they were read. */
export class Scratch {
  #blocks: { buffer: ArrayBuffer; used: number }[] = [];
  #bytes = 0;

  constructor(bytes = 0) {
    if (bytes > 0) this.#addBlock(bytes);
  }

  /** Takes back all that has been lent. Blocks that the last batch had no use for are let go. */
  reset(): void {
    this.#blocks = this.#blocks.filter(({ used }) => used > 0).map(({ buffer }) => ({ buffer, used: 0 }));
    this.#bytes = this.#blocks.reduce((bytes, { buffer }) => bytes + buffer.byteLength, 0);
  }

  #addBlock(bytes: number): { buffer: ArrayBuffer; used: number } {
    const block = { buffer: blankBytes(bytes).buffer, used: 0 };
    this.#blocks.push(block);
    this.#bytes += bytes;
    return block;
  }

  lend(length: number): Uint8Array<ArrayBuffer> {
    let block = this.#blocks.find(({ buffer, used }) => used + length <= buffer.byteLength);
    if (!block && this.#bytes + length > MOST_BYTES) return blankBytes(length);
    // A quarter more, since the next batch may be a little longer.
    block ??= this.#addBlock(Math.max(LEAST_BLOCK_BYTES, Math.ceil(1.25 * length)));
    const start = block.used;
    block.used += 8 * Math.ceil(length / 8);
    return new Uint8Array(block.buffer, start, length);
  }
}

/** Bytes that the caller fills, at a multiple of 8 in their buffer. Zeroing them would cost more than filling them. */
export function blankBytes(length: number, scratch?: Scratch): Uint8Array<ArrayBuffer> {
  return scratch ? scratch.lend(length) : new Uint8Array(Buffer.allocUnsafeSlow(length).buffer, 0, length);
}

interface ArrayType<Values> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Values;
  BYTES_PER_ELEMENT: number;
}

/** A bound on what the first rows may foretell, in case they are unusually long. */
const MOST_FORETOLD_BYTES = 2 ** 26;
const NO_BUFFER = new ArrayBuffer(0);

/** A typed array that is filled a part at a time, with the values of about `expectedRows`. */
export class GrowingArray<Values extends TypedArray> {
  length = 0;
  private room = new Uint8Array(NO_BUFFER);

  constructor(
    private readonly Type: ArrayType<Values>,
    private readonly expectedRows: number,
    private readonly scratch?: Scratch,
  ) {}

  view(from = 0): Values {
    const { Type, room } = this;
    return new Type(room.buffer, room.byteOffset + from * Type.BYTES_PER_ELEMENT, this.length - from);
  }

  /** Adds values for the caller to fill. The array then stands for so many `rows`, which foretell the room for the rest. */
  extend(count: number, rows = this.expectedRows): Values {
    const [used, size] = [this.length, this.Type.BYTES_PER_ELEMENT];
    this.length += count;
    const needed = this.length * size;
    if (needed > this.room.length) {
      const foretold = Math.min(
        (1.03 * needed * Math.max(0, this.expectedRows - rows)) / (rows || 1),
        MOST_FORETOLD_BYTES,
      );
      const longer = blankBytes(Math.ceil(Math.max(needed + foretold, 1.5 * this.room.length)), this.scratch);
      if (used > 0) longer.set(this.room.subarray(0, used * size));
      this.room = longer;
    }
    return this.view(used);
  }
}
