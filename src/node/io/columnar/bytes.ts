import { Spares } from '../../../kernel/spares.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';

/** A read takes more than was asked for, to hold the next page's header, and more again while reads follow on. */
const MIN_AHEAD_BYTES = 2 ** 14;
const MAX_AHEAD_BYTES = 2 ** 19;
const MAX_KEPT_BYTES = 2 ** 22;

const NO_BYTES = Buffer.alloc(0);
const spaces = new Spares<Buffer>(() => NO_BYTES);

/** Reads ranges of one extent after another through one buffer. */
export class RangeReader {
  private space = spaces.take();
  private held: Buffer = NO_BYTES;
  private start = 0;
  private aheadBytes = MIN_AHEAD_BYTES;

  constructor(private extent: Extent) {}

  /** Leaves its buffer to the next reader. */
  close(): void {
    spaces.give([this.space]);
    this.space = this.held = NO_BYTES;
  }

  moveTo(extent: Extent): void {
    if (extent === this.extent) return;
    this.extent = extent;
    this.held = this.space.subarray(0, 0);
    this.start = -1;
  }

  /** Lends bytes until the next call. */
  lend(start: number, length: number): Uint8Array {
    const { extent } = this;
    const range = sliceOf(extent, start, length);
    if (range instanceof Uint8Array) return range;
    if (length > MAX_KEPT_BYTES) return bytesOf(range);
    if (start < this.start || start + length > this.start + this.held.length) {
      const followsOn = start >= this.start && start <= this.start + this.held.length;
      this.aheadBytes = followsOn ? Math.min(2 * this.aheadBytes, MAX_AHEAD_BYTES) : MIN_AHEAD_BYTES;
      const ahead = Math.min(length + this.aheadBytes, extent.length - start);
      if (ahead > this.space.length) this.space = Buffer.allocUnsafeSlow(Math.ceil(1.5 * ahead));
      this.held = bytesOf(sliceOf(extent, start, ahead), this.space);
      this.start = start;
    }
    return new Uint8Array(this.held.buffer, this.held.byteOffset + start - this.start, length);
  }
}

/** Bytes that are posted to a worker without being copied. */
export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(length));
}
