// Unpacks a page or a buffer whose plain length is known.
import { MemoryBlock } from '../../../kernel/parquet/memory.js';
import {
  damagedPacking,
  unpackLz4Block,
  unpackLz4Frame,
  unpackLz4Legacy,
  unpackSnappy,
  unpackZstd,
} from '../../../kernel/parquet/unpack.js';

export type Codec = keyof typeof CODECS;

type Inflate = (stored: Uint8Array, options: { maxOutputLength: number; chunkSize: number }) => Uint8Array;

/** It is loaded only for a file that needs it. */
export const zlib = (): typeof import('node:zlib') => process.getBuiltinModule('node:zlib');

function byNode(inflate: Inflate, stored: Uint8Array, length: number): MemoryBlock {
  let bytes: Uint8Array | undefined;
  try {
    bytes = inflate(stored, { maxOutputLength: length, chunkSize: Math.min(length + 64, 2 ** 24) });
  } catch {
    throw damagedPacking();
  }
  if (bytes.length !== length) throw damagedPacking();
  return MemoryBlock.of(bytes);
}

/** Each with a bound on the bytes that one stored byte can stand for, so that a damaged length sizes nothing. */
const CODECS = {
  UNCOMPRESSED: [1, (stored) => MemoryBlock.of(stored)],
  SNAPPY: [32, unpackSnappy],
  GZIP: [2 ** 11, (stored, length) => byNode(zlib().gunzipSync, stored, length)],
  BROTLI: [Infinity, (stored, length) => byNode(zlib().brotliDecompressSync, stored, length)],
  ZSTD: [2 ** 16, unpackZstd],
  LZ4: [256, unpackLz4Legacy],
  LZ4_RAW: [256, unpackLz4Block],
  LZ4_FRAME: [256, unpackLz4Frame],
} satisfies Record<string, [number, (stored: Uint8Array, length: number) => MemoryBlock]>;

export function checkLengths(codec: Codec, storedLength: number, length: number): void {
  const isPossible = codec === 'UNCOMPRESSED' ? length === storedLength : length <= storedLength * CODECS[codec][0];
  if (length !== 0 && !(length > 0 && isPossible)) throw damagedPacking();
}

/** The lengths must have been checked. */
export function unpack(codec: Codec, stored: Uint8Array, length: number): MemoryBlock {
  // A page of nulls may have no bytes at all, which is valid in no codec.
  return length === 0 ? new MemoryBlock(0) : CODECS[codec][1](stored, length);
}
