// @duckdb/node-api's vectors as our own. They are known by their shape, so the library is never imported.
import { isTypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { parseJson } from './json-text.js';
import { readRecords } from './nested.js';
import type { PathStep } from './paths.js';
import { binaryText } from './values.js';
import type { Meaning, Store, Vector } from './vector.js';
import { floatStore, listOffsets, numberStore, numberVector, objectStore, toVector, withNulls } from './vector.js';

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

// The numbers of the types in duckdb.h. Those between BOOLEAN and DOUBLE are the other numbers of up to 64 bits.
const [BOOLEAN, BIGINT, UBIGINT, FLOAT, DOUBLE, DATE, VARCHAR, BLOB, DECIMAL] = [1, 5, 9, 10, 11, 13, 17, 18, 19];
const [ENUM, LIST, STRUCT, MAP, UUID, ARRAY] = [23, 24, 25, 26, 27, 33];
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

const isNumber = ({ typeId }: DuckType): boolean => typeId > BOOLEAN && typeId <= DOUBLE;

function readLists(kind: 'lists' | 'maps', lists: unknown[][], readItems: (items: unknown[]) => Vector): Store {
  const offsets = listOffsets(lists.length, (row) => lists[row].length);
  return { kind, length: lists.length, offsets, items: readItems(lists.flat()) };
}

function readPairs({ keyType, valueType }: DuckType, pairs: unknown[]): Vector {
  const fields = [readValues(keyType, pluck(pairs, 'key')), readValues(valueType, pluck(pairs, 'value'))];
  return toVector({ kind: 'records', length: pairs.length, names: ['key', 'value'], fields });
}

/** No value is null. */
function readStore(type: DuckType, values: unknown[], path: readonly PathStep[]): Store {
  const { typeId, scale } = type;
  const counts = (key: string) => new BigInt64Array(pluck<bigint>(values, key));
  if (typeId === BOOLEAN) return numberStore(new Uint8Array(values as number[]), { as: 'boolean' });
  if (typeId === BIGINT) return numberStore(new BigInt64Array(values as bigint[]));
  if (typeId === UBIGINT) return numberStore(new BigUint64Array(values as bigint[]));
  if (isNumber(type)) return floatStore(new Float64Array(values as number[]), typeId === FLOAT ? 4 : 8);
  if (typeId === DECIMAL && type.width <= NARROW_DIGITS) return numberStore(counts('value'), { as: 'decimal', scale });
  if (typeId === DATE) return numberStore(new Int32Array(pluck<number>(values, 'days')), { as: 'date' });
  if (typeId in TIMES) return numberStore(counts(TIMES[typeId][0]), TIMES[typeId][1]);
  if (typeId === VARCHAR && type.alias === 'JSON') return objectStore((values as string[]).map(parseJson));
  if (typeId === VARCHAR || HUGE_INTEGERS.includes(typeId)) return objectStore(values);
  if (typeId === DECIMAL || typeId === ENUM || typeId === UUID) return objectStore(values.map(String));
  if (typeId === BLOB) return objectStore(pluck<Uint8Array>(values, 'bytes').map(binaryText));
  if (typeId === LIST || typeId === ARRAY)
    return readLists('lists', pluck(values, 'items'), (items) => readValues(type.valueType, items, path.slice(1)));
  if (typeId === MAP) return readLists('maps', pluck(values, 'entries'), (pairs) => readPairs(type, pairs));
  if (typeId !== STRUCT)
    throw new RanksumError('INVALID_OPTION', `the DuckDB type ${type} cannot be read: cast it to a plain type`);
  return readRecords(type.entryNames, values.length, path, (field, rest) =>
    readValues(type.entryTypes[field], pluck(pluck(values, 'entries'), type.entryNames[field]), rest),
  );
}

function readValues(type: DuckType, values: unknown[], path: readonly PathStep[] = []): Vector {
  if (!values.includes(null)) return toVector(readStore(type, values, path));
  const present = values.filter((value) => value !== null);
  const isNull = (row: number): boolean => values[row] === null;
  return withNulls(values.length, isNull, () => readStore(type, present, path));
}

/** A copy, since the memory is the chunk's. With a path, only what that leads through is converted. */
export function readDuckVector(type: DuckType, vector: DuckVector, path: readonly PathStep[]): Vector {
  const { items, validity, itemCount } = vector;
  if (isNumber(type) && isTypedArray(items) && validity?.data === null) return numberVector(items.slice());
  const values = new Array<unknown>(itemCount);
  for (let row = 0; row < itemCount; row++) values[row] = vector.getItem(row);
  return readValues(type, values, path);
}
