// apache-arrow's vectors as our own, from their buffers ("Arrow Columnar Format"). The library's `toArray` would give 0
// for a null, and its `get` rounds times.
import { bytesIn, type TypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import type { ArrowVector } from './arrow-types.js';
import { readRecords } from './nested.js';
import type { PathStep } from './paths.js';
import { cellGetter, halfValues, listValues } from './values.js';
import {
  BOOLEANS,
  floatPrecision,
  type Meaning,
  NULL,
  nulls,
  numberStore,
  objectStore,
  type Precision,
  type Store,
  stringStore,
  toVector,
  type Vector,
} from './vector.js';

/** One chunk of a vector, as apache-arrow holds it. Only the bitmaps of a slice still count from `offset`. */
interface Data {
  type: {
    typeId: number;
    precision: number;
    scale: number;
    unit: number;
    timezone?: string | null;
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
  slice(offset: number, length: number): Data;
}

// The numbers of the types in Arrow's Schema.fbs. The library gives a dictionary −1.
const [DICTIONARY, NULLS, INT, FLOAT, BINARY, UTF8, BOOL, DECIMAL, DATE, TIME, TIMESTAMP] = [
  -1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
];
const [LIST, STRUCT, UNION, FIXED_BINARY, FIXED_LIST, MAP, DURATION] = [12, 13, 14, 15, 16, 17, 18];
const [LARGE_BINARY, LARGE_UTF8, LARGE_LIST, BINARY_VIEW, UTF8_VIEW] = [19, 20, 21, 23, 24];
const HALF = 0;
/** A view of up to this many bytes holds them itself. */
const INLINE_BYTES = 12;

export function isListVector({ type }: ArrowVector): boolean {
  return [LIST, FIXED_LIST, LARGE_LIST].includes((type as Data['type']).typeId);
}

/** Where each row's items or bytes start, counted from those of the first row, and where those are. */
function readOffsets({ valueOffsets, length }: Data, step: number): [offsets: Uint32Array, first: number] {
  const offsets = new Uint32Array(length + 1);
  const first = Number(valueOffsets?.[0] ?? 0);
  for (let row = 1; row <= length; row++) offsets[row] = valueOffsets ? Number(valueOffsets[row]) - first : row * step;
  return [offsets, first];
}

function readStrings(data: Data, meaning: Meaning): Store {
  const [offsets, first] = readOffsets(data, data.stride * data.values.BYTES_PER_ELEMENT);
  return stringStore({ bytes: bytesIn(data.values).subarray(first, first + offsets[data.length]), offsets }, meaning);
}

function readViews(data: Data, meaning: Meaning): Store {
  const views = bytesIn(data.values);
  const words = new DataView(views.buffer, views.byteOffset);
  const offsets = new Uint32Array(data.length + 1);
  for (let row = 0; row < data.length; row++)
    offsets[row + 1] = offsets[row] + (data.getValid(row) ? words.getInt32(16 * row, true) : 0);
  const bytes = new Uint8Array(offsets[data.length]);
  for (let row = 0; row < data.length; row++) {
    const length = offsets[row + 1] - offsets[row];
    const source = length > INLINE_BYTES ? data.variadicBuffers[words.getInt32(16 * row + 8, true)] : views;
    const start = length > INLINE_BYTES ? words.getInt32(16 * row + 12, true) : 16 * row + 4;
    bytes.set(source.subarray(start, start + length), offsets[row]);
  }
  return stringStore({ bytes, offsets }, meaning);
}

function readNumbers({ values, length, stride }: Data, meaning?: Meaning): Store {
  // Older versions of the library hold a 64-bit time as two words.
  const stored =
    stride === 2 ? new BigInt64Array(values.buffer, values.byteOffset, length) : values.subarray(0, length);
  if (meaning?.as !== 'float16') return numberStore(stored, meaning);
  const [halves, floats] = [halfValues(), new Float32Array(length)];
  for (let row = 0; row < length; row++) floats[row] = halves[stored[row] as number];
  return numberStore(floats, meaning);
}

function readStore(data: Data, path: readonly PathStep[]): Store {
  const { type, length, children } = data;
  // The units are seconds, milliseconds, microseconds and nanoseconds.
  const scale = 3 * type.unit;
  switch (type.typeId) {
    case INT:
    case DURATION:
      return readNumbers(data);
    case FLOAT:
      return readNumbers(data, type.precision === HALF ? { as: 'float16' } : undefined);
    case DATE:
      return readNumbers(data, type.unit === 0 ? { as: 'date' } : { as: 'timestamp', scale: 3, isLocal: true });
    case TIME:
      return readNumbers(data, { as: 'time', scale });
    case TIMESTAMP:
      return readNumbers(data, { as: 'timestamp', scale, isLocal: !type.timezone });
    case DECIMAL:
      return readStrings(data, { as: 'decimal', scale: type.scale, littleEndian: true });
    case UTF8:
    case LARGE_UTF8:
      return readStrings(data, { as: 'text' });
    case BINARY:
    case LARGE_BINARY:
    case FIXED_BINARY:
      return readStrings(data, { as: 'binary' });
    case UTF8_VIEW:
    case BINARY_VIEW:
      return readViews(data, { as: type.typeId === UTF8_VIEW ? 'text' : 'binary' });
    case LIST:
    case LARGE_LIST:
    case FIXED_LIST:
    case MAP: {
      const [offsets, first] = readOffsets(data, data.stride);
      const items = readChunk(children[0].slice(first, offsets[length]), type.typeId === MAP ? [] : path.slice(1));
      return { kind: type.typeId === MAP ? 'maps' : 'lists', length, offsets, items };
    }
    case STRUCT: {
      const names = type.children.map(({ name }) => name);
      return readRecords(names, length, path, (field, rest) => readChunk(children[field], rest));
    }
    case UNION: {
      const members = children.map((child) => cellGetter(readChunk(child)));
      const cellAt = (row: number) =>
        members[type.typeIdToChildIndex[data.typeIds[row]]](Number(data.valueOffsets?.[row] ?? row));
      return objectStore(Array.from({ length }, (_, row) => cellAt(row)));
    }
    default:
      throw new RanksumError('INVALID_OPTION', `the Arrow type ${type} cannot be read: cast it to a plain type`);
  }
}

/** Batch after batch points into one dictionary, which the library never changes. */
const dictionaries = new WeakMap<ArrowVector, Vector>();

function readDictionary(dictionary: ArrowVector): Vector {
  let entries = dictionaries.get(dictionary);
  if (!entries) {
    const chunks = readArrowVector(dictionary);
    const precision = Math.min(8, ...chunks.map(({ store }) => floatPrecision(store))) as Precision;
    entries = chunks.length === 1 ? chunks[0] : toVector(objectStore(chunks.flatMap(listValues), precision));
    if (entries.store !== BOOLEANS) entries = { ...entries, store: { ...entries.store, isDictionary: true } as Store };
    dictionaries.set(dictionary, entries);
  }
  return entries;
}

/** A store, with each valid row's entry in it. */
function withPicks(data: Data, store: Store, entryAt: (row: number) => number): Vector {
  const { length, nullCount } = data;
  const picks = new Int32Array(length);
  for (let row = 0; row < length; row++) picks[row] = nullCount === 0 || data.getValid(row) ? entryAt(row) : NULL;
  return { length, store, picks, hasNulls: picks.includes(NULL) };
}

function readChunk(data: Data, path: readonly PathStep[] = []): Vector {
  const { type, values, offset, length } = data;
  if (type.typeId === NULLS) return nulls(length);
  if (type.typeId === BOOL)
    return withPicks(data, BOOLEANS, (row) => ((values[(offset + row) >> 3] as number) >> ((offset + row) & 7)) & 1);
  if (type.typeId === DICTIONARY) {
    const { store, picks } = readDictionary(data.dictionary);
    return withPicks(data, store, (row) => (picks ? picks[Number(values[row])] : Number(values[row])));
  }
  const store = readStore(data, path);
  return data.nullCount === 0 || type.typeId === UNION ? toVector(store) : withPicks(data, store, (row) => row);
}

/** A vector for each chunk, in the chunk's own memory where it can be. With a path, only what that leads through is read. */
export function readArrowVector(vector: ArrowVector, path: readonly PathStep[] = []): Vector[] {
  return (vector.data as Data[]).map((data) => readChunk(data, path));
}
