// The first touch of fresh memory costs several times as much as filling it, and its garbage sets off collections.

/** A batch that needs more than this takes the rest afresh, so that a thread never holds on to much. */
const MOST_BYTES = 2 ** 25;

/** One buffer that is lent out in parts. Batch after batch may use it for keys, which no state keeps as they were read. */
export class Scratch {
  #buffer: ArrayBuffer;
  /** What this batch has asked for, which may be more than the buffer had. */
  #used = 0;

  constructor(bytes = 0) {
    this.#buffer = blankBytes(bytes).buffer;
  }

  /** Takes back all that has been lent, and makes room for as much again. */
  reset(): void {
    if (Math.min(this.#used, MOST_BYTES) > this.#buffer.byteLength)
      this.#buffer = blankBytes(Math.min(Math.ceil(1.25 * this.#used), MOST_BYTES)).buffer;
    this.#used = 0;
  }

  lend(length: number): Uint8Array<ArrayBuffer> {
    const start = this.#used;
    this.#used += 8 * Math.ceil(length / 8);
    return this.#used <= this.#buffer.byteLength ? new Uint8Array(this.#buffer, start, length) : blankBytes(length);
  }
}

/** Bytes that the caller fills, at a multiple of 8 in their buffer. Zeroing them would cost more than filling them. */
export function blankBytes(length: number, scratch?: Scratch): Uint8Array<ArrayBuffer> {
  return scratch ? scratch.lend(length) : new Uint8Array(Buffer.allocUnsafeSlow(length).buffer, 0, length);
}
