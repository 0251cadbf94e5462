import type { Data } from 'apache-arrow/data';
import { DateUnit, Precision } from 'apache-arrow/enum';
import { DataType } from 'apache-arrow/type';
import { Vector } from 'apache-arrow/vector';
import { dateText, timeOfDayText, timestampText } from '../../../columns/cells/time-text.js';
import type { Cells } from '../../../columns/cells/types.js';
import { bytesText, decimalText, signedBigEndian } from '../binary-text.js';
import { truncated } from '../file-error.js';
import { sliceValues } from '../rows.js';

/** In the order of TimeUnit. */
const NANOSECONDS = [1_000_000_000n, 1_000_000n, 1000n, 1n];
const MAX_REMEMBERED_TIMES = 10_000;

type Getter = (row: number) => unknown;

const dictionaryValues = new WeakMap<Vector, unknown[]>();

function entriesOf(dictionary: Vector): unknown[] {
  const entries = dictionaryValues.get(dictionary) ?? dictionary.data.flatMap((data) => Array.from(valuesOf(data)));
  dictionaryValues.set(dictionary, entries);
  return entries;
}

/** Spells each distinct count once. */
function timeGetter(counts: ArrayLike<number | bigint>, spell: (count: bigint) => string): Getter {
  const texts = new Map<number | bigint, string>();
  return (row) => {
    const text = texts.get(counts[row]) ?? spell(BigInt(counts[row]));
    if (texts.size < MAX_REMEMBERED_TIMES) texts.set(counts[row], text);
    return text;
  };
}

function bufferOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** A view is 16 bytes: a length, then the text if it fits, or else its start, its buffer and its offset there. */
function viewGetter({ values, variadicBuffers }: Data): Getter {
  const views = bufferOf(values);
  const buffers = variadicBuffers.map(bufferOf);
  return (row) => {
    const length = views.readInt32LE(16 * row);
    if (length <= 12) return views.toString('utf8', 16 * row + 4, 16 * row + 4 + length);
    const offset = views.readInt32LE(16 * row + 12);
    return buffers[views.readInt32LE(16 * row + 8)].toString('utf8', offset, offset + length);
  };
}

/** Reads a row that is not null. The library's own getters round times and decimals, and make a Vector of each list. */
function getterOf(data: Data): Getter {
  const { type, values, valueOffsets, children, stride } = data;
  if (DataType.isDictionary(type)) {
    const entries = entriesOf(data.dictionary as Vector);
    return (row) => entries[Number(values[row])];
  }
  if (DataType.isUtf8(type) || DataType.isLargeUtf8(type)) {
    const text = bufferOf(values);
    return (row) => text.toString('utf8', Number(valueOffsets[row]), Number(valueOffsets[row + 1]));
  }
  if (DataType.isUtf8View(type)) return viewGetter(data);
  if (DataType.isDate(type)) {
    const isDays = type.unit === DateUnit.DAY;
    return timeGetter(values, (count) => (isDays ? dateText(Number(count)) : timestampText(count * NANOSECONDS[1])));
  }
  if (DataType.isTimestamp(type)) return timeGetter(values, (count) => timestampText(count * NANOSECONDS[type.unit]));
  if (DataType.isTime(type)) return timeGetter(values, (count) => timeOfDayText(count * NANOSECONDS[type.unit]));
  if (DataType.isDecimal(type)) {
    const width = type.bitWidth / 8;
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    return (row) => decimalText(signedBigEndian(bytes.slice(row * width, (row + 1) * width).reverse()), type.scale);
  }
  if (DataType.isList(type) || DataType.isLargeList(type) || DataType.isFixedSizeList(type)) {
    const items = valuesOf(children[0]);
    const startOf = (row: number) => (DataType.isFixedSizeList(type) ? row * stride : Number(valueOffsets[row]));
    return (row) => sliceValues(items, startOf(row), startOf(row + 1));
  }
  if (DataType.isStruct(type)) {
    const fields = type.children.map(({ name }, index) => [name, valuesOf(children[index])] as const);
    return (row) => Object.fromEntries(fields.map(([name, field]) => [name, field[row]]));
  }
  const vector = new Vector([data]);
  return (row) => {
    const value = vector.get(row);
    return value instanceof Uint8Array ? bytesText(value) : value;
  };
}

function valuesOf(data: Data): ArrayLike<unknown> {
  const { type, length, nullCount } = data;
  // A damaged length must not size an array: each row takes a bit at least.
  if (length > 8 * data.byteLength && !DataType.isNull(type)) throw truncated('a column has fewer values than rows');
  const isNumber = DataType.isInt(type) || (DataType.isFloat(type) && type.precision !== Precision.HALF);
  if (isNumber && nullCount === 0) return data.values.subarray(0, length);
  const values = new Array<unknown>(length).fill(null);
  if (nullCount === length) return values;
  const get = getterOf(data);
  for (let row = 0; row < length; row++) if (nullCount === 0 || data.getValid(row)) values[row] = get(row);
  return values;
}

function isFloat32(type: DataType): boolean {
  if (DataType.isDictionary(type)) return isFloat32(type.dictionary);
  if (DataType.isFloat(type)) return type.precision !== Precision.DOUBLE;
  return (type.children ?? []).some((child) => isFloat32(child.type));
}

export function cellsOf(data: Data): Cells {
  return { values: valuesOf(data), float32: isFloat32(data.type) };
}
