import type { ParquetParsers, SchemaElement, SchemaTree } from 'hyparquet';
import { dateText, timeOfDayText, timestampText } from '../../../columns/cells/time-text.js';
import type { Cells } from '../../../columns/cells/types.js';
import { bytesText, decimalText, signedBigEndian } from '../binary-text.js';

const NANOSECONDS = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n };

/** The library's own parsers give Dates, which end at the millisecond. */
export const timeParsers: Partial<ParquetParsers> = {
  dateFromDays: dateText,
  timestampFromMilliseconds: (count) => timestampText(count * NANOSECONDS.MILLIS),
  timestampFromMicroseconds: (count) => timestampText(count * NANOSECONDS.MICROS),
  timestampFromNanoseconds: timestampText,
};

function scaleOf({ converted_type, logical_type, scale = 0 }: SchemaElement): number | undefined {
  if (logical_type?.type === 'DECIMAL') return logical_type.scale;
  return converted_type === 'DECIMAL' ? scale : undefined;
}

/** The element to read a column by. The library would round a decimal to a double, and long ids are often decimals. */
export function undecorated(element: SchemaElement): SchemaElement {
  return scaleOf(element) === undefined ? element : { ...element, converted_type: undefined, logical_type: undefined };
}

/** How to spell the values that the library leaves as they are stored, if this column has such. */
function spellerOf(element: SchemaElement): ((value: unknown) => unknown) | undefined {
  const { type, converted_type, logical_type } = element;
  const scale = scaleOf(element);
  if (scale !== undefined) {
    return (value) =>
      decimalText(value instanceof Uint8Array ? signedBigEndian(value) : BigInt(value as number), scale);
  }
  if (logical_type?.type === 'TIME') {
    return (value) => timeOfDayText(BigInt(value as number) * NANOSECONDS[logical_type.unit]);
  }
  if (!type?.endsWith('BYTE_ARRAY') || converted_type === 'UTF8') return undefined;
  return (value) => (value instanceof Uint8Array ? bytesText(value) : value);
}

function isFloat32({ element, children }: SchemaTree): boolean {
  return element.type === 'FLOAT' || element.logical_type?.type === 'FLOAT16' || children.some(isFloat32);
}

export function cellsOf(page: ArrayLike<unknown>, column: SchemaTree): Cells {
  const spell = spellerOf(column.element);
  const values = spell ? Array.from(page, (value) => (value === null ? null : spell(value))) : page;
  return { values, float32: isFloat32(column) };
}
