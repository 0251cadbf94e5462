// The first touch of fresh memory costs several times as much as filling it, and its garbage sets off collections.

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
