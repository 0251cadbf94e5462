// nodejs-polars' series as vectors. They are known by their shape, so the library is never imported. Its `toArray` rounds
// 64-bit integers and times, so those are read as typed arrays.
import type { TypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { readRecords } from './nested.js';
import type { PathStep } from './paths.js';
import type { Meaning, Store, Vector } from './vector.js';
import { listOffsets, nulls, numberStore, objectStore, toVector, withNulls } from './vector.js';

interface DataType {
  variant: string;
  timeUnit?: string;
  timeZone?: string | null;
}

export interface PolarsSeries {
  name: string;
  length: number;
  dtype: DataType;
  list: { lengths(): PolarsSeries };
  struct: { toFrame(): PolarsFrame };
  alias(name: string): PolarsSeries;
  cast(type: DataType, strict: boolean): PolarsSeries;
  dropNulls(): PolarsSeries;
  explode(): PolarsSeries;
  filter(mask: PolarsSeries): PolarsSeries;
  isNull(): PolarsSeries;
  nullCount(): number;
  slice(start: number, length: number): PolarsSeries;
  toArray(): unknown[];
  toTypedArray(): TypedArray;
}

export interface PolarsFrame {
  getColumns(): PolarsSeries[];
}

export function isPolarsFrame(value: object): value is PolarsFrame {
  const { getColumns, writeIPC } = value as Record<string, unknown>;
  return typeof getColumns === 'function' && typeof writeIPC === 'function';
}

const SCALES: Record<string, number> = { ms: 3, us: 6, ns: 9 };
/** Types by the start of the names that a series prints. */
const PRINTED: Record<string, string> = { list: 'List', array: 'FixedSizeList', struct: 'Struct' };

/** `dtype` throws for an enum, bytes or a 128-bit integer, also inside another type. Those three are read as text. */
function findType(series: PolarsSeries): DataType {
  try {
    return series.dtype;
  } catch {
    const [, printed = ''] = /' \[(\w+)/.exec(String(series.slice(0, 0).alias(''))) ?? [];
    return { variant: PRINTED[printed] ?? 'String' };
  }
}

function cast(series: PolarsSeries, variant: string): PolarsSeries {
  try {
    return series.cast({ variant }, true);
  } catch {
    throw new RanksumError('INVALID_OPTION', 'its polars type cannot be read: cast it to a plain type');
  }
}

function readLists(series: PolarsSeries, path: readonly PathStep[], isFixed: boolean): Store {
  const { length } = series;
  const sizes = isFixed ? undefined : series.list.lengths();
  // An empty list would explode to a null.
  const items = readSeries((sizes ? series.filter(cast(sizes, 'Bool')) : series).explode(), path.slice(1));
  const counts = sizes?.toTypedArray();
  const offsets = listOffsets(length, (row) => Number(counts?.[row] ?? items.length / length));
  return { kind: 'lists', length, offsets, items };
}

/** The series has no null. */
function readStore(series: PolarsSeries, path: readonly PathStep[]): Store {
  const { variant, timeUnit = '', timeZone } = findType(series);
  const read = (stored: string, meaning?: Meaning): Store => numberStore(cast(series, stored).toTypedArray(), meaning);
  if (/^(U?Int|Float)(8|16|32|64)$/.test(variant)) return numberStore(series.toTypedArray());
  if (variant === 'Bool') return read('UInt8', { as: 'boolean' });
  if (variant === 'Duration') return read('Int64');
  if (variant === 'Date') return read('Int32', { as: 'date' });
  if (variant === 'Time') return read('Int64', { as: 'time', scale: 9 });
  if (variant === 'Datetime') return read('Int64', { as: 'timestamp', scale: SCALES[timeUnit], isLocal: !timeZone });
  if (variant === 'List' || variant === 'FixedSizeList') return readLists(series, path, variant !== 'List');
  // A decimal's text has every digit.
  if (variant !== 'Struct') return objectStore(cast(series, 'String').toArray());
  const fields = series.struct.toFrame().getColumns();
  const names = fields.map(({ name }) => name);
  return readRecords(names, series.length, path, (field, rest) => readSeries(fields[field], rest));
}

/** With a path, only what that leads through is read. */
export function readSeries(series: PolarsSeries, path: readonly PathStep[]): Vector {
  if (series.length === 0) return nulls(0);
  if (series.nullCount() === 0) return toVector(readStore(series, path));
  const flags = cast(series.isNull(), 'UInt8').toTypedArray();
  const isNull = (row: number): boolean => flags[row] === 1;
  return withNulls(series.length, isNull, () => readStore(series.dropNulls(), path));
}
