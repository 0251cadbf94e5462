// The values of an Arrow vector in memory, spelled as the reader of Arrow files spells them ("Arrow Columnar Format").
// They come from its buffers, since the library's own `toArray` gives 0 for a null, and `get` rounds times.
import { arrayLike, bytesIn, type TypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import type { ArrowVector } from './arrow-types.js';
import { binaryText, decimalText, halfValues } from './cells/stored-values.js';
import { dateText, remembering, timeOfDayText, timestampText } from './cells/time-text.js';
import type { AnyCells } from './cells/types.js';
import { FieldNames, follow, type Step } from './paths.js';

/** One chunk of a vector, as apache-arrow holds it. Only the bitmaps of a slice still count from `offset`. */
interface Data {
  type: {
    typeId: number;
    precision: number;
    scale: number;
    unit: number;
    children: { name: string }[];
    typeIdToChildIndex: Record<number, number>;
  };
  length: number;
  offset: number;
  stride: number;
  nullCount: number;
  values: TypedArray;
  valueOffsets?: Int32Array | BigInt64Array;
  typeIds: Int8Array;
  variadicBuffers: Uint8Array[];
  children: Data[];
  dictionary: ArrowVector;
  getValid(index: number): boolean;
}

// The numbers of the types in Arrow's Schema.fbs. The library gives a dictionary −1.
const [DICTIONARY, NULL, INT, FLOAT, BINARY, UTF8, BOOL, DECIMAL, DATE, TIME, TIMESTAMP] = [
  -1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
];
const [LIST, STRUCT, UNION, FIXED_BINARY, FIXED_LIST, MAP, DURATION] = [12, 13, 14, 15, 16, 17, 18];
const [LARGE_BINARY, LARGE_UTF8, LARGE_LIST, BINARY_VIEW, UTF8_VIEW] = [19, 20, 21, 23, 24];
const [HALF, DOUBLE] = [0, 2];
/** A view of up to this many bytes holds them itself. */
const INLINE_BYTES = 12;

type Getter = (row: number) => unknown;

/** What reading a vector has shown of its numbers. */
export interface Precision {
  float32?: boolean;
  float16?: boolean;
}

interface Reading extends Precision {
  /** Whether a decimal is given as a number, not as its text. */
  decimalsAsNumbers?: boolean;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function holdsList({ typeId }: Data['type']): boolean {
  return typeId === LIST || typeId === FIXED_LIST || typeId === LARGE_LIST;
}

export function isListVector({ type }: ArrowVector): boolean {
  return holdsList(type as Data['type']);
}

/** Where a row's items or bytes start. */
function startOf({ valueOffsets, stride }: Data, row: number): number {
  return valueOffsets ? Number(valueOffsets[row]) : row * stride;
}

/** A little-endian integer of one or more elements. */
function integerAt({ values, stride }: Data, row: number): bigint {
  const bits = 8 * values.BYTES_PER_ELEMENT;
  let integer = 0n;
  for (let at = (row + 1) * stride - 1; at >= row * stride; at--)
    integer = (integer << BigInt(bits)) | BigInt.asUintN(bits, BigInt(values[at]));
  return BigInt.asIntN(bits * stride, integer);
}

function bytesAt(data: Data, row: number): Uint8Array {
  const bytes = bytesIn(data.values);
  const [start, end] = [startOf(data, row), startOf(data, row + 1)];
  if (data.type.typeId < BINARY_VIEW) return bytes.subarray(start, end);
  const [length, , buffer, from] = new Int32Array(bytes.slice(start, end).buffer);
  if (length <= INLINE_BYTES) return bytes.subarray(start + 4, start + 4 + length);
  return data.variadicBuffers[buffer].subarray(from, from + length);
}

/** The stored numbers, if they are the values themselves. */
function numbersIn({ type, values, length }: Data, reading: Reading): TypedArray | undefined {
  if (type.typeId !== INT && type.typeId !== FLOAT && type.typeId !== DURATION) return undefined;
  const stored = values.subarray(0, length);
  if (type.typeId !== FLOAT || type.precision === DOUBLE) return stored;
  reading.float32 = true;
  if (type.precision !== HALF) return stored;
  reading.float16 = true;
  const [halves, floats] = [halfValues(), new Float32Array(length)];
  for (let row = 0; row < length; row++) floats[row] = halves[stored[row] as number];
  return floats;
}

function getterOfValid(data: Data, reading: Reading): Getter {
  const { type, values, offset } = data;
  const children = data.children.map((child) => getterOf(child, [], reading));
  const listAt = (row: number): unknown[] => {
    const items = [];
    for (let at = startOf(data, row), end = startOf(data, row + 1); at < end; at++) items.push(children[0](at));
    return items;
  };
  const spelled = (spell: (integer: bigint) => unknown): Getter => {
    const known = remembering(spell);
    return (row) => known(integerAt(data, row));
  };
  if (holdsList(type)) return listAt;
  switch (type.typeId) {
    case FLOAT:
      if (type.precision !== DOUBLE) reading.float32 = true;
      if (type.precision !== HALF) return (row) => values[row];
      reading.float16 = true;
      return (row) => halfValues()[values[row] as number];
    case INT:
    case DURATION:
      return (row) => values[row];
    case NULL:
      return () => null;
    case BOOL:
      return (row) => (((values[(offset + row) >> 3] as number) >> ((offset + row) & 7)) & 1) === 1;
    case UTF8:
    case LARGE_UTF8:
    case UTF8_VIEW:
      return (row) => decoder.decode(bytesAt(data, row));
    case BINARY:
    case LARGE_BINARY:
    case FIXED_BINARY:
    case BINARY_VIEW:
      return (row) => binaryText(bytesAt(data, row));
    case DECIMAL:
      return spelled((unscaled) => {
        const text = decimalText(unscaled, type.scale);
        return reading.decimalsAsNumbers ? (type.scale > 0 ? Number : BigInt)(text) : text;
      });
    case DATE:
      return spelled((count) => (type.unit === 0 ? dateText(Number(count)) : timestampText(count * 1_000_000n)));
    case TIME:
    case TIMESTAMP:
      // The units are seconds, milliseconds, microseconds and nanoseconds.
      return spelled((count) =>
        (type.typeId === TIME ? timeOfDayText : timestampText)(count * 1000n ** BigInt(3 - type.unit)),
      );
    case STRUCT:
      return (row) => Object.fromEntries(children.map((get, index) => [type.children[index].name, get(row)]));
    case MAP:
      return (row) => new Map(listAt(row).map((pair) => Object.values(pair as object) as [unknown, unknown]));
    case UNION:
      return (row) =>
        children[type.typeIdToChildIndex[data.typeIds[row]]](data.valueOffsets ? startOf(data, row) : row);
    default:
      throw new RanksumError('INVALID_OPTION', `the Arrow type ${type} cannot be read: cast it to a plain type`);
  }
}

/** The value at the end of a path. Only the fields on the way are read. */
function getterAlong(data: Data, path: readonly Step[], reading: Reading): Getter {
  const { type, children } = data;
  const [step, ...rest] = path;
  if (type.typeId === DICTIONARY) {
    const entryAt = remembering(getterOfChunks(data.dictionary, path, reading));
    return (row) => entryAt(Number(data.values[row]));
  }
  if (step === undefined) return getterOfValid(data, reading);
  if (type.typeId === STRUCT && typeof step === 'string') {
    const field = new FieldNames(type.children.map(({ name }) => name)).find(step);
    return field === undefined ? () => undefined : getterOf(children[field], rest, reading);
  }
  if (holdsList(type) && typeof step === 'number') {
    const itemAt = getterOf(children[0], rest, reading);
    return (row) =>
      startOf(data, row) + step < startOf(data, row + 1) ? itemAt(startOf(data, row) + step) : undefined;
  }
  const whole = getterOfValid(data, reading);
  return (row) => follow(whole(row), path);
}

function getterOf(data: Data, path: readonly Step[], reading: Reading): Getter {
  const get = getterAlong(data, path, reading);
  return data.nullCount === 0 ? get : (row) => (data.getValid(row) ? get(row) : null);
}

function getterOfChunks(vector: ArrowVector, path: readonly Step[], reading: Reading): Getter {
  const chunks = vector.data as Data[];
  const getters = chunks.map((data) => getterOf(data, path, reading));
  return (index) => {
    let [chunk, row] = [0, index];
    while (row >= chunks[chunk].length) row -= chunks[chunk++].length;
    return getters[chunk](row);
  };
}

/** A value for each row, with null for a null. Numbers without one are a typed array, which may be the vector's own. */
export function valuesOfVector(vector: ArrowVector, path: readonly Step[], reading: Reading): TypedArray | unknown[] {
  const chunks = vector.data as Data[];
  const isPlain = path.length === 0 && chunks.every(({ nullCount }) => nullCount === 0);
  const runs = isPlain ? chunks.map((data) => numbersIn(data, reading)) : [];
  if (runs.length === 1 && runs[0]) return runs[0];
  const values: TypedArray | unknown[] = runs[0] ? arrayLike(runs[0], vector.length) : [];
  let at = 0;
  for (const [index, data] of chunks.entries()) {
    if (Array.isArray(values)) {
      const get = getterOf(data, path, reading);
      for (let row = 0; row < data.length; row++) values.push(get(row));
    } else values.set(runs[index] as never, at);
    at += data.length;
  }
  return values;
}

/** A copy of a chunk of text without nulls, still as bytes: making a string for each row would take most of a job's time. */
export function textsOfVector(vector: ArrowVector): AnyCells | undefined {
  const [data, more] = vector.data as Data[];
  if (more || data.nullCount > 0 || (data.type.typeId !== UTF8 && data.type.typeId !== LARGE_UTF8)) return undefined;
  const { length } = data;
  const [first, offsets] = [startOf(data, 0), new Uint32Array(length + 1)];
  for (let row = 1; row <= length; row++) offsets[row] = startOf(data, row) - first;
  return { texts: { length, offsets, bytes: bytesIn(data.values).slice(first, first + offsets[length]) } };
}
