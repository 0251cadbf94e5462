import { gunzipSync } from 'node:zlib';
import type { CompressionCodec, Compressors } from 'hyparquet';
import { zstdDecompressor } from '../zstd.js';

export async function compressorsFor(codecs: CompressionCodec[]): Promise<Compressors> {
  const compressors: Compressors = { GZIP: (bytes) => gunzipSync(bytes) };
  if (codecs.includes('ZSTD')) compressors.ZSTD = await zstdDecompressor();
  if (codecs.every((codec) => codec === 'UNCOMPRESSED' || codec in compressors)) return compressors;
  return { ...(await import('hyparquet-compressors')).compressors, ...compressors };
}
