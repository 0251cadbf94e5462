// @duckdb/node-api's vectors as our own. They are known by their shape, so the library is never imported.
import { isTypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { parseJson } from './json-text.js';
import { readRecords } from './nested.js';
import type { PathStep } from './paths.js';
import { binaryText } from './values.js';
import { type Meaning, NULL, nulls, numberStore, objectStore, type Store, toVector, type Vector } from './vector.js';

export interface DuckType {
  typeId: number;
  alias?: string;
  width: number;
  scale: number;
  keyType: DuckType;
  valueType: DuckType;
  entryNames: string[];
  entryTypes: DuckType[];
}

export interface DuckVector {
  itemCount: number;
  getItem(index: number): unknown;
  /** Neither is public, so they are only a shortcut: the stored numbers, and the null mask if there is one. */
  items?: unknown;
  validity?: { data: unknown };
}

// The numbers of the types in duckdb.h.
const [BOOLEAN, FLOAT, DOUBLE, DATE, VARCHAR, BLOB, DECIMAL, ENUM] = [1, 10, 11, 13, 17, 18, 19, 23];
const [LIST, STRUCT, MAP, UUID, ARRAY] = [24, 25, 26, 27, 33];
const [BIGINT, UBIGINT] = [5, 9];
/** TINYINT, SMALLINT and INTEGER, and the same without a sign. */
const SMALL_INTEGERS = [2, 3, 4, 6, 7, 8];
/** HUGEINT, UHUGEINT and BIGNUM. */
const HUGE_INTEGERS = [16, 32, 35];
/** By type: the property of a value that holds its count, and what that counts. */
const TIMES: Record<number, [string, Meaning]> = {
  12: ['micros', { as: 'timestamp', scale: 6, isLocal: true }],
  14: ['micros', { as: 'time', scale: 6 }],
  20: ['seconds', { as: 'timestamp', scale: 0, isLocal: true }],
  21: ['millis', { as: 'timestamp', scale: 3, isLocal: true }],
  22: ['nanos', { as: 'timestamp', scale: 9, isLocal: true }],
  31: ['micros', { as: 'timestamp', scale: 6 }],
  39: ['nanos', { as: 'time', scale: 9 }],
  42: ['nanos', { as: 'timestamp', scale: 9 }],
};
/** The most digits of a decimal that fits in 64 bits. */
const NARROW_DIGITS = 18;

/** One property of each of the library's value objects. */
function pluck<Value>(values: unknown[], key: string): Value[] {
  return values.map((value) => (value as Record<string, Value>)[key]);
}

function readLists(kind: 'lists' | 'maps', lists: unknown[][], readItems: (items: unknown[]) => Vector): Store {
  const offsets = new Uint32Array(lists.length + 1);
  for (let row = 0; row < lists.length; row++) offsets[row + 1] = offsets[row] + lists[row].length;
  return { kind, length: lists.length, offsets, items: readItems(lists.flat()) };
}

function readPairs({ keyType, valueType }: DuckType, pairs: unknown[]): Vector {
  const fields = [readValues(keyType, pluck(pairs, 'key')), readValues(valueType, pluck(pairs, 'value'))];
  return toVector({ kind: 'records', length: pairs.length, names: ['key', 'value'], fields });
}

/** No value is null. */
function readStore(type: DuckType, values: unknown[], path: readonly PathStep[]): Store {
  const { typeId } = type;
  if (typeId in TIMES) return numberStore(new BigInt64Array(pluck<bigint>(values, TIMES[typeId][0])), TIMES[typeId][1]);
  if (typeId === DOUBLE || SMALL_INTEGERS.includes(typeId)) return numberStore(new Float64Array(values as number[]));
  if (HUGE_INTEGERS.includes(typeId)) return objectStore(values);
  switch (typeId) {
    case BOOLEAN:
      return numberStore(new Uint8Array(values as number[]), { as: 'boolean' });
    case BIGINT:
      return numberStore(new BigInt64Array(values as bigint[]));
    case UBIGINT:
      return numberStore(new BigUint64Array(values as bigint[]));
    case FLOAT:
      return numberStore(new Float32Array(values as number[]));
    case DATE:
      return numberStore(new Int32Array(pluck<number>(values, 'days')), { as: 'date' });
    case DECIMAL:
      if (type.width > NARROW_DIGITS) return objectStore(values.map(String));
      return numberStore(new BigInt64Array(pluck<bigint>(values, 'value')), { as: 'decimal', scale: type.scale });
    case VARCHAR:
      return objectStore(type.alias === 'JSON' ? (values as string[]).map((text) => parseJson(text)) : values);
    case ENUM:
    case UUID:
      return objectStore(values.map(String));
    case BLOB:
      return objectStore(pluck<Uint8Array>(values, 'bytes').map(binaryText));
    case LIST:
    case ARRAY:
      return readLists('lists', pluck(values, 'items'), (items) => readValues(type.valueType, items, path.slice(1)));
    case MAP:
      return readLists('maps', pluck(values, 'entries'), (pairs) => readPairs(type, pairs));
    case STRUCT:
      return readRecords(type.entryNames, values.length, path, (field, rest) =>
        readValues(type.entryTypes[field], pluck(pluck(values, 'entries'), type.entryNames[field]), rest),
      );
    default:
      throw new RanksumError('INVALID_OPTION', `the DuckDB type ${type} cannot be read: cast it to a plain type`);
  }
}

function readValues(type: DuckType, values: unknown[], path: readonly PathStep[] = []): Vector {
  const { length } = values;
  if (!values.includes(null)) return toVector(readStore(type, values, path));
  const present = values.filter((value) => value !== null);
  if (present.length === 0) return nulls(length);
  const picks = new Int32Array(length);
  for (let row = 0, entry = 0; row < length; row++) picks[row] = values[row] === null ? NULL : entry++;
  return { length, store: readStore(type, present, path), picks, hasNulls: true };
}

/** A copy, since the memory is the chunk's. With a path, only what that leads through is converted. */
export function readDuckVector(type: DuckType, vector: DuckVector, path: readonly PathStep[]): Vector {
  const { items, validity, itemCount } = vector;
  const isNumber = type.typeId > BOOLEAN && type.typeId <= DOUBLE;
  if (isNumber && isTypedArray(items) && validity?.data === null) return toVector(numberStore(items.slice()));
  const values = new Array<unknown>(itemCount);
  for (let row = 0; row < itemCount; row++) values[row] = vector.getItem(row);
  return readValues(type, values, path);
}
