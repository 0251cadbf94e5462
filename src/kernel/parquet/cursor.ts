import { truncated } from '../../errors.js';
import type { Texts } from '../keys/column.js';
import { filledBlock, heap, kernel, MemoryBlock, VALUES_AT, withBlock, words } from './memory.js';
import { Runs } from './runs.js';

/** Throws if this many bytes may not be held. */
type CheckSize = (bytes: number) => void;

const tooShort = () => truncated('a page has fewer values than it says');

/** A place in a page, from which its sections and its plain values are read in turn. */
export class PageCursor {
  constructor(
    private at: number,
    private readonly end: number,
  ) {}

  private pass(length: number): number {
    if (!(length >= 0 && length <= this.end - this.at)) throw tooShort();
    this.at += length;
    return this.at - length;
  }

  /** Runs of values up to `highest`. Without a length, it stands in the four bytes before them. */
  runs(highest: number, length = new DataView(heap.buffer).getUint32(this.pass(4), true)): Runs {
    return new Runs(this.pass(length), this.at, 32 - Math.clz32(highest));
  }

  /** The rest of the page as dictionary codes, which begin with their width. A page of nulls may have none. */
  codes(): Runs {
    const width = this.at < this.end ? heap[this.at] : 1;
    return width === 0 ? Runs.ofZeros() : new Runs(this.at + 1, this.end, width);
  }

  bits(): Runs {
    return Runs.ofBits(this.at, this.end);
  }

  /** Lends the next bytes, or all that are left. */
  bytes(length = this.end - this.at): Uint8Array {
    return heap.subarray(this.pass(length), this.at);
  }

  /** Lends the bytes of a window of numbers, at an address that a typed array can start at. */
  numbers(count: number, size: number): Uint8Array {
    const bytes = this.bytes(count * size);
    if (bytes.byteOffset % size === 0) return bytes;
    return heap.copyWithin(VALUES_AT, bytes.byteOffset, this.at).subarray(VALUES_AT, VALUES_AT + bytes.length);
  }

  /** Lends a window of texts. */
  texts(count: number): Texts {
    return withBlock(new MemoryBlock(this.end - this.at), ({ at }) => {
      this.at = kernel.readTexts(this.at, this.end, count, at, VALUES_AT) >>> 0;
      if (this.at === 0) throw tooShort();
      const offsets = words.subarray(VALUES_AT / 4, VALUES_AT / 4 + count + 1);
      return { bytes: heap.subarray(at, at + offsets[count]), offsets };
    });
  }

  // The other encodings are rewritten as the plain one, in a new block.

  undoDeltas(count: number, size: number, check: CheckSize): MemoryBlock {
    check(count * size);
    return filledBlock(count * size, ({ at }) => {
      this.at = kernel.undoDeltas(this.at, this.end, count, at, size) >>> 0;
      if (this.at === 0) throw tooShort();
    });
  }

  undoStreamSplit(count: number, size: number): MemoryBlock {
    const from = this.pass(count * size);
    if (this.at !== this.end) throw truncated('a page has more values than it says');
    return filledBlock(count * size, ({ at }) => kernel.undoStreamSplit(from, count, size, at));
  }

  /** `size` is that of every text, or 0 where they differ. */
  undoTextDeltas(count: number, size: number, hasPrefixes: boolean, check: CheckSize): MemoryBlock {
    const join = (prefixes?: MemoryBlock) =>
      withBlock(this.undoDeltas(count, 4, check), (suffixes) => {
        const suffixBytes = kernel.sumOfLengths(suffixes.at, count);
        const from = this.pass(suffixBytes);
        const length = suffixBytes + (prefixes ? kernel.sumOfLengths(prefixes.at, count) : 0) + (size ? 0 : 4 * count);
        check(length);
        return filledBlock(length, ({ at }) => {
          if (!kernel.joinTexts(prefixes?.at ?? 0, suffixes.at, count, from, at, size)) throw tooShort();
        });
      });
    return hasPrefixes ? withBlock(this.undoDeltas(count, 4, check), join) : join();
  }
}
