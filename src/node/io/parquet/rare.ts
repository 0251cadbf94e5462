// The ALP encoding, which few files have, is left to hyparquet.
import { alpDecode } from 'hyparquet/src/alp.js';
import { bytesIn } from '../../../arrays.js';

export function undoAlp(
  { buffer, byteOffset, length }: Uint8Array,
  count: number,
  type: 'Float32' | 'Float64',
): Uint8Array {
  const reader = { view: new DataView(buffer, byteOffset, length), offset: 0 };
  return bytesIn(alpDecode(reader, count, type === 'Float32' ? 'FLOAT' : 'DOUBLE') as Float32Array | Float64Array);
}
