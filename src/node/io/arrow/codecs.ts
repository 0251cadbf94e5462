import { CompressionType } from 'apache-arrow/fb/compression-type';
import { RanksumError } from '../../../errors.js';
import { zstdDecompressor } from '../zstd.js';

export type Decompress = (bytes: Buffer) => Uint8Array;

export async function decompressorOf(type: CompressionType): Promise<Decompress> {
  if (type === CompressionType.ZSTD) return zstdDecompressor();
  try {
    return (await import('lz4-napi')).decompressFrameSync;
  } catch (cause) {
    const reason = 'LZ4 needs the optional package lz4-napi: install it, or write the file with ZSTD or uncompressed';
    throw new RanksumError('INVALID_FILE', reason, {}, { cause });
  }
}
