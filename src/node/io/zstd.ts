import zlib from 'node:zlib';

/** Node's own Zstandard, which came with 22.15, is several times as fast as the one in JavaScript. */
export async function zstdDecompressor(): Promise<(bytes: Uint8Array) => Uint8Array> {
  const { zstdDecompressSync } = zlib as { zstdDecompressSync?: (bytes: Uint8Array) => Uint8Array };
  const decompress = zstdDecompressSync ?? (await import('hyparquet-compressors')).decompressZstd;
  return (bytes) => decompress(bytes);
}
