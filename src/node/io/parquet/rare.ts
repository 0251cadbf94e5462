// The variant type and the ALP encoding, which few files have, are left to hyparquet.
import { alpDecode } from 'hyparquet/src/alp.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decodeVariantColumn } from 'hyparquet/src/variant.js';
import { bytesIn } from '../../../arrays.js';
import { DAY, Time, timeFromCount } from '../../../columns/time/time.js';

/** The library's own parsers give Dates, which end at the millisecond. */
const parsers = {
  ...DEFAULT_PARSERS,
  dateFromDays: (days: number) => new Time('local', DAY * days),
  timestampFromMicroseconds: (count: bigint) => timeFromCount('instant', count, 6),
  timestampFromNanoseconds: (count: bigint) => timeFromCount('instant', count, 9),
};

export function variantOf(stored: unknown): unknown {
  return stored === null ? null : decodeVariantColumn(stored, parsers);
}

export function undoAlp(
  { buffer, byteOffset, length }: Uint8Array,
  count: number,
  type: 'Float32' | 'Float64',
): Uint8Array {
  const reader = { view: new DataView(buffer, byteOffset, length), offset: 0 };
  return bytesIn(alpDecode(reader, count, type === 'Float32' ? 'FLOAT' : 'DOUBLE') as Float32Array | Float64Array);
}
