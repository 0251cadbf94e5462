// Unpacks a page or a buffer whose plain length is known. A codec is loaded when a file first needs it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { RanksumError } from '../../../errors.js';
import { withAddressSpace } from '../../../kernel/instantiate.js';
import { Block } from '../../../kernel/parquet/memory.js';
import {
  damagedPacking,
  unpackLz4Block,
  unpackLz4Frame,
  unpackLz4Legacy,
  unpackSnappy,
} from '../../../kernel/parquet/unpack.js';

export type Codec = keyof typeof CODECS;

type Inflate = (stored: Uint8Array, options: { maxOutputLength: number; chunkSize: number }) => Uint8Array;

/** What Emscripten makes of libzstd in @foxglove/wasm-zstd. */
interface Zstd {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(at: number): void;
  _decompress(to: number, length: number, from: number, storedLength: number): number;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: object };
};

const require = createRequire(import.meta.url);

export const zlib = (): typeof import('node:zlib') & { zstdDecompressSync?: Inflate } => require('node:zlib');

let zstd: Zstd | undefined;

/** The package's own entry loads late, prints its failures, and copies each result into a new buffer. */
function loadZstd(): Zstd {
  let failure: unknown;
  const module = {
    instantiateWasm(imports: object, receive: (instance: object) => void): object {
      try {
        const compiled = new WebAssembly.Module(
          readFileSync(require.resolve('@foxglove/wasm-zstd/dist/wasm-zstd.wasm')),
        );
        receive(withAddressSpace(() => new WebAssembly.Instance(compiled, imports)));
      } catch (error) {
        failure = error;
      }
      return {};
    },
  };
  require('@foxglove/wasm-zstd/dist/wasm-zstd.js')(module);
  if (failure) throw failure;
  return module as unknown as Zstd;
}

function wasmZstd(stored: Uint8Array, length: number): Block {
  zstd ??= loadZstd();
  const from = zstd._malloc(stored.length + length);
  if (from === 0) throw new RanksumError('LIMIT_EXCEEDED', 'a ZSTD page or buffer is too large to unpack');
  try {
    const to = from + stored.length;
    zstd.HEAPU8.set(stored, from);
    if (zstd._decompress(to, length, from, stored.length) !== length) throw damagedPacking();
    return Block.of(zstd.HEAPU8.subarray(to, to + length));
  } finally {
    zstd._free(from);
  }
}

function byNode(inflate: Inflate, stored: Uint8Array, length: number): Block {
  let bytes: Uint8Array | undefined;
  try {
    bytes = inflate(stored, { maxOutputLength: length, chunkSize: Math.min(length + 64, 2 ** 24) });
  } catch {
    throw damagedPacking();
  }
  if (bytes.length !== length) throw damagedPacking();
  return Block.of(bytes);
}

/** Node's own Zstandard, which came with 22.15, is faster than the one in WASM. */
function unpackZstd(stored: Uint8Array, length: number): Block {
  const native = process.versions.zstd && zlib().zstdDecompressSync;
  return native ? byNode(native, stored, length) : wasmZstd(stored, length);
}

/** Each with a bound on the bytes that one stored byte can stand for, so that a damaged length sizes nothing. */
const CODECS = {
  UNCOMPRESSED: [1, (stored) => Block.of(stored)],
  SNAPPY: [32, unpackSnappy],
  GZIP: [2 ** 11, (stored, length) => byNode(zlib().gunzipSync, stored, length)],
  BROTLI: [Infinity, (stored, length) => byNode(zlib().brotliDecompressSync, stored, length)],
  ZSTD: [2 ** 16, unpackZstd],
  LZ4: [256, unpackLz4Legacy],
  LZ4_RAW: [256, unpackLz4Block],
  LZ4_FRAME: [256, unpackLz4Frame],
} satisfies Record<string, [number, (stored: Uint8Array, length: number) => Block]>;

export function checkLengths(codec: Codec, storedLength: number, length: number): void {
  const isPossible = codec === 'UNCOMPRESSED' ? length === storedLength : length <= storedLength * CODECS[codec][0];
  if (length !== 0 && !(length > 0 && isPossible)) throw damagedPacking();
}

/** The lengths must have been checked. */
export function unpack(codec: Codec, stored: Uint8Array, length: number): Block {
  // A page of nulls may have no bytes at all, which is valid in no codec.
  return length === 0 ? new Block(0) : CODECS[codec][1](stored, length);
}
