import { RanksumError } from '../../errors.js';
import { bytesOf, type Extent, sliceOf } from './extent.js';

const WINDOW_BYTES = 2 ** 20;
const LENGTH_BYTES = 4;

/**
 * Refuses Parquet or Arrow files that were put end to end, as `cat` does. The last one's footer counts from its own
 * start, so it leaves at least as many bytes unexplained as the other files have, and a seam lies within that many of the
 * start. A seam is a footer's length, the `magic` that ends a file, and the one that begins the next.
 */
export function checkOneFile(file: Extent, unexplained: number, magic: string): void {
  const seamBytes = LENGTH_BYTES + 2 * magic.length;
  for (let end = Math.min(file.length, unexplained + magic.length); end > seamBytes; end -= WINDOW_BYTES) {
    const start = Math.max(0, end - WINDOW_BYTES - seamBytes);
    const bytes = bytesOf(sliceOf(file, start, end - start));
    const at = bytes.lastIndexOf(magic + magic);
    if (at >= LENGTH_BYTES && bytes.readUInt32LE(at - LENGTH_BYTES) < start + at)
      throw new RanksumError('INVALID_FILE', 'it is several files end to end: give each by its own path');
  }
}
