import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { RanksumError, truncated } from '../../errors.js';
import { makeCopier } from '../../kernel/copy.js';

/** A file as it was when the job listed it. Its splits open it again and again, and must all find the same one. */
export interface StoredFile {
  path: string;
  inode: number;
  size: number;
  modified: number;
  /** Its last bytes, which tell a file that has been added to from one that has been written again. */
  tail?: string;
  /** A few bytes from further in. Files whose samples differ are no copies of each other. */
  sample?: string;
}

/** A run of bytes: its place in a file, for any thread to read, or the bytes themselves where they came from a stream. */
export type Extent = { file: StoredFile; start: number; length: number } | Uint8Array;

/** Fills `target` with the bytes of an extent from `start` on. */
export type ReadInto = (target: Uint8Array, start: number) => void;

/** Node aborts on a single read of 2 GiB. */
const MAX_READ = 2 ** 30;
const TAIL_BYTES = 256;
const SAMPLE_BYTES = 64;
/** This much at each end holds a file's signature and, as a rule, its header or footer. */
const END_BYTES = 2 ** 14;

/** The ends of the file that was opened last, from which planning it needs no more calls to the system. */
let ends: { file: StoredFile; blocks: [start: number, bytes: Buffer][] } | undefined;

export function storedFile(path: string, { ino, size, mtimeMs }: Stats): StoredFile {
  return { path, inode: ino, size, modified: mtimeMs };
}

function fillFrom(descriptor: number, target: Uint8Array, start: number): void {
  for (let filled = 0; filled < target.length; ) {
    const count = readSync(descriptor, target, filled, Math.min(target.length - filled, MAX_READ), start + filled);
    if (count === 0) throw truncated('it shrank while it was being read');
    filled += count;
  }
}

function tailOf(descriptor: number, size: number): string {
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  fillFrom(descriptor, tail, size - tail.length);
  return tail.toString('latin1');
}

/** A file that has only grown still holds the bytes that were listed. The first check notes its tail for later ones. */
function checkUnchanged(descriptor: number, file: StoredFile): void {
  const { ino, size, mtimeMs } = fstatSync(descriptor);
  if (ino === file.inode && size >= file.size) {
    file.tail ??= tailOf(descriptor, file.size);
    if (size === file.size ? mtimeMs === file.modified : tailOf(descriptor, file.size) === file.tail) return;
  }
  const reason = 'the file was replaced or rewritten while it was being read: run again when its writer has finished';
  throw new RanksumError('INVALID_FILE', reason);
}

/** Lends an extent's bytes to `use`. If its file has changed, that error takes the place of any result or other error. */
export function withExtent<Result>(extent: Extent, use: (fill: ReadInto) => Result): Result {
  if (extent instanceof Uint8Array) {
    const copy = makeCopier(extent);
    return use((target, start) => copy(start, start + target.length, target, 0));
  }
  const descriptor = openSync(extent.file.path, 'r');
  try {
    try {
      return use((target, start) => fillFrom(descriptor, target, extent.start + start));
    } finally {
      checkUnchanged(descriptor, extent.file);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function sliceOf(extent: Extent, start: number, length: number): Extent {
  if (!(start >= 0 && length >= 0 && start + length <= extent.length)) throw truncated('it points past its own end');
  if (extent instanceof Uint8Array) return extent.subarray(start, start + length);
  return { file: extent.file, start: extent.start + start, length };
}

/** Reads both ends of a file, and so all of a small one. */
export function readEnds(file: StoredFile): void {
  const { size } = file;
  // Arrow's numbers are read in place, so they must lie as aligned as they do in the file.
  const starts = size > 2 * END_BYTES ? [0, size - END_BYTES - (size % 64)] : [0];
  const blocks = withExtent({ file, start: 0, length: size }, (fill) =>
    starts.map((start): [number, Buffer] => {
      const bytes = Buffer.allocUnsafeSlow(start === starts.at(-1) ? size - start : END_BYTES);
      fill(bytes, start);
      file.sample = bytes.toString('latin1', bytes.length >> 2, (bytes.length >> 2) + SAMPLE_BYTES);
      if (start + bytes.length === size) file.tail ??= bytes.subarray(-TAIL_BYTES).toString('latin1');
      return [start, bytes];
    }),
  );
  ends = { file, blocks };
}

/** An extent's bytes, if they have been read already. They must not be changed. */
export function knownBytes(extent: Extent): Buffer | undefined {
  const { length } = extent;
  if (extent instanceof Uint8Array) return Buffer.from(extent.buffer, extent.byteOffset, length);
  for (const [start, bytes] of ends?.file === extent.file ? ends.blocks : []) {
    const at = extent.start - start;
    if (at >= 0 && at + length <= bytes.length) return bytes.subarray(at, at + length);
  }
  return undefined;
}

/** The bytes of an extent, which must not be changed. Those of a file are read into `space`, if it is large enough. */
export function bytesOf(extent: Extent, space?: Buffer): Buffer {
  const { length } = extent;
  const known = knownBytes(extent);
  if (known) return known;
  const bytes = space && space.length >= length ? space.subarray(0, length) : Buffer.allocUnsafeSlow(length);
  withExtent(extent, (fill) => fill(bytes, 0));
  return bytes;
}
