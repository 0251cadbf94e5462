// Parquet and Arrow files end alike: with a footer, its length, and the magic bytes that they also begin with.
import { RanksumError, truncated } from '../../../errors.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';

const WINDOW_BYTES = 2 ** 20;
const LENGTH_BYTES = 4;

/** `kind` is what a message calls such a file. */
export function readFooterBytes(file: Extent, magic: string, kind: string): [footer: Buffer, start: number] {
  const end = file.length - LENGTH_BYTES - magic.length;
  const trailer = bytesOf(sliceOf(file, end, file.length - end));
  const [length, found] = [trailer.readUInt32LE(), trailer.toString('latin1', LENGTH_BYTES)];
  if (found === 'PARE') throw new RanksumError('INVALID_FILE', 'encrypted Parquet cannot be read');
  if (found !== magic) throw truncated(`it does not end as ${kind} does`);
  return [bytesOf(sliceOf(file, end - length, length)), end - length];
}

/**
 * Refuses files that were put end to end, as `cat` does. The last one's footer counts from its own start, so it leaves at
 * least as many bytes unexplained as the other files have. Within that many, one file's end meets the next one's start.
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
