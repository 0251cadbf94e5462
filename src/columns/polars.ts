// nodejs-polars' series as vectors. They are known by their shape, so the library is never imported. Its `toArray` rounds
// 64-bit integers and times, so those are read as typed arrays.
import type { TypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { readRecords } from './nested.js';
import type { PathStep } from './paths.js';
import { type Meaning, NULL, nulls, numberStore, objectStore, type Store, toVector, type Vector } from './vector.js';

interface DataType {
  variant: string;
  timeUnit?: string;
  timeZone?: string | null;
}

export interface Series {
  name: string;
  length: number;
  dtype: DataType;
  list: { lengths(): Series };
  struct: { toFrame(): PolarsFrame };
  alias(name: string): Series;
  cast(type: DataType, strict: boolean): Series;
  dropNulls(): Series;
  explode(): Series;
  filter(mask: Series): Series;
  isNull(): Series;
  nullCount(): number;
  slice(start: number, length: number): Series;
  toArray(): unknown[];
  toTypedArray(): TypedArray;
}

export interface PolarsFrame {
  getColumns(): Series[];
}

export function isPolarsFrame(value: object): value is PolarsFrame {
  const { getColumns, writeIPC } = value as Record<string, unknown>;
  return typeof getColumns === 'function' && typeof writeIPC === 'function';
}

const SCALES: Record<string, number> = { ms: 3, us: 6, ns: 9 };
/** Types by the start of the names that a series prints. */
const PRINTED: Record<string, string> = { list: 'List', array: 'FixedSizeList', struct: 'Struct' };

/** `dtype` throws for an enum, bytes or a 128-bit integer, also inside another type. Those three are read as text. */
function findType(series: Series): DataType {
  try {
    return series.dtype;
  } catch {
    const [, printed = ''] = /' \[(\w+)/.exec(String(series.slice(0, 0).alias(''))) ?? [];
    return { variant: PRINTED[printed] ?? 'String' };
  }
}

function cast(series: Series, variant: string): Series {
  try {
    return series.cast({ variant }, true);
  } catch {
    throw new RanksumError('INVALID_OPTION', 'its polars type cannot be read: cast it to a plain type');
  }
}

function readNumbers(series: Series, variant: string, meaning?: Meaning): Store {
  return numberStore(cast(series, variant).toTypedArray(), meaning);
}

function readLists(series: Series, path: readonly PathStep[], isFixed: boolean): Store {
  const { length } = series;
  const sizes = isFixed ? undefined : series.list.lengths();
  // An empty list would explode to a null.
  const items = readSeries((sizes ? series.filter(cast(sizes, 'Bool')) : series).explode(), path.slice(1));
  const counts = sizes?.toTypedArray();
  const offsets = new Uint32Array(length + 1);
  for (let row = 0; row < length; row++)
    offsets[row + 1] = offsets[row] + Number(counts?.[row] ?? items.length / length);
  return { kind: 'lists', length, offsets, items };
}

/** The series has no null. */
function readStore(series: Series, path: readonly PathStep[]): Store {
  const { variant, timeUnit = '', timeZone } = findType(series);
  if (/^(U?Int|Float)(8|16|32|64)$/.test(variant)) return numberStore(series.toTypedArray());
  switch (variant) {
    case 'Bool':
      return readNumbers(series, 'UInt8', { as: 'boolean' });
    case 'Duration':
      return readNumbers(series, 'Int64');
    case 'Date':
      return readNumbers(series, 'Int32', { as: 'date' });
    case 'Time':
      return readNumbers(series, 'Int64', { as: 'time', scale: 9 });
    case 'Datetime':
      return readNumbers(series, 'Int64', { as: 'timestamp', scale: SCALES[timeUnit], isLocal: !timeZone });
    case 'List':
    case 'FixedSizeList':
      return readLists(series, path, variant !== 'List');
    case 'Struct': {
      const fields = series.struct.toFrame().getColumns();
      const names = fields.map(({ name }) => name);
      return readRecords(names, series.length, path, (field, rest) => readSeries(fields[field], rest));
    }
    default:
      // A decimal's text has every digit.
      return objectStore(cast(series, 'String').toArray());
  }
}

/** With a path, only what that leads through is read. */
export function readSeries(series: Series, path: readonly PathStep[]): Vector {
  const [length, nullCount] = [series.length, series.nullCount()];
  if (nullCount === length) return nulls(length);
  if (nullCount === 0) return toVector(readStore(series, path));
  const isNull = cast(series.isNull(), 'UInt8').toTypedArray();
  const picks = new Int32Array(length);
  for (let row = 0, entry = 0; row < length; row++) picks[row] = isNull[row] ? NULL : entry++;
  return { length, store: readStore(series.dropNulls(), path), picks, hasNulls: true };
}
