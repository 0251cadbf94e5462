// How each of Arrow's types is stored (Schema.fbs in apache/arrow, and "Arrow Columnar Format").
import type { TypedArray } from '../../arrays.js';
import { truncated } from '../../errors.js';
import { gather } from '../../kernel/passes.js';
import { halfValues } from '../values.js';
import { type Meaning, NUMBER } from '../vector.js';

/** The types in the order of their ids, from 1. */
export const ARROW_TYPES =
  `Null Int FloatingPoint Binary Utf8 Bool Decimal Date Time Timestamp Interval List Struct Union
  FixedSizeBinary FixedSizeList Map Duration LargeBinary LargeUtf8 LargeList RunEndEncoded BinaryView Utf8View ListView
  LargeListView`.split(/\s+/);

type Parameter = 'bitWidth' | 'isSigned' | 'precision' | 'scale' | 'unit' | 'byteWidth' | 'listSize' | 'mode';

/** A type, with only those of the parameters that it has. The schema and apache-arrow give them the same names. */
export interface ArrowType extends Record<Parameter, number> {
  typeId: number;
  timezone?: string | null;
  typeIds: ArrayLike<number>;
}

/** `size` is the bytes of a value, a code or an offset, or the items of a fixed list. */
export type ArrowLayout =
  | { as: 'null' | 'booleans' | 'struct' }
  | { as: 'numbers' | 'dictionary'; type: StoredType; size: number; meaning: Meaning }
  | { as: 'fixed' | 'strings' | 'views'; size: number; meaning: Meaning }
  | { as: 'lists' | 'maps' | 'fixed lists'; size: number }
  | { as: 'union'; isDense: boolean; ids: ArrayLike<number> };

const ARRAYS = {
  Int8: Int8Array,
  Int16: Int16Array,
  Int32: Int32Array,
  Int64: BigInt64Array,
  Uint8: Uint8Array,
  Uint16: Uint16Array,
  Uint32: Uint32Array,
  Uint64: BigUint64Array,
  Float16: Uint16Array,
  Float32: Float32Array,
  Float64: Float64Array,
};

export type StoredType = keyof typeof ARRAYS;

export const isStoredType = (name: string): name is StoredType => name in ARRAYS;

/** Aligned little-endian bytes as numbers. Only float16 is copied, since JavaScript has no array for it. */
export function numbersIn({ buffer, byteOffset, length }: Uint8Array, type: StoredType): TypedArray {
  const stored = new ARRAYS[type](buffer as ArrayBuffer, byteOffset, length / ARRAYS[type].BYTES_PER_ELEMENT);
  return type === 'Float16' ? gather(halfValues(), new Int32Array(stored as Uint16Array)) : stored;
}

export const damagedSchema = () => truncated('its Arrow schema cannot be decoded');

function numbers(kind: string, bits: number, meaning = NUMBER) {
  const type = `${kind}${bits}`;
  if (!isStoredType(type)) throw damagedSchema();
  return { as: 'numbers', type, size: bits / 8, meaning } as const;
}

/** That of a dictionary's codes. */
export function codesLayout({ isSigned, bitWidth }: Pick<ArrowType, 'isSigned' | 'bitWidth'>): ArrowLayout {
  return { ...numbers(isSigned ? 'Int' : 'Uint', bitWidth), as: 'dictionary' };
}

/** Undefined for a type that cannot be read. */
export function findLayout(type: ArrowType): ArrowLayout | undefined {
  const { bitWidth, isSigned, precision, unit = 0 } = type;
  const name = ARROW_TYPES[type.typeId - 1] ?? '';
  const meaning: Meaning = { as: name.includes('Utf8') ? 'text' : 'binary' };
  const size = name.startsWith('Large') ? 8 : 4;
  // The units of a time are seconds, milliseconds, microseconds and nanoseconds.
  if (unit < 0 || unit > 3) throw damagedSchema();
  const decimal = (scale: number, isUnsigned = false): ArrowLayout => {
    const own: Meaning = { as: 'decimal', scale, littleEndian: true, isUnsigned };
    return [128, 256].includes(bitWidth)
      ? { as: 'fixed', size: bitWidth / 8, meaning: own }
      : numbers('Int', bitWidth, own);
  };
  const layouts: Record<string, (() => ArrowLayout) | undefined> = {
    Null: () => ({ as: 'null' }),
    Bool: () => ({ as: 'booleans' }),
    Struct: () => ({ as: 'struct' }),
    // polars writes integers of 128 bits, which the format does not have.
    Int: () => (bitWidth === 128 ? decimal(0, !isSigned) : numbers(isSigned ? 'Int' : 'Uint', bitWidth)),
    FloatingPoint: () => numbers('Float', 16 << precision, precision === 0 ? { as: 'float16' } : NUMBER),
    Decimal: () => decimal(type.scale),
    Duration: () => numbers('Int', 64),
    Date: () => numbers('Int', 32 << unit, unit === 0 ? { as: 'date' } : { as: 'timestamp', scale: 3, isLocal: true }),
    Time: () => numbers('Int', bitWidth, { as: 'time', scale: 3 * unit }),
    Timestamp: () => numbers('Int', 64, { as: 'timestamp', scale: 3 * unit, isLocal: !type.timezone }),
    FixedSizeBinary: () => ({ as: 'fixed', size: type.byteWidth >>> 0, meaning }),
    Binary: () => ({ as: 'strings', size, meaning }),
    BinaryView: () => ({ as: 'views', size: 16, meaning }),
    List: () => ({ as: 'lists', size }),
    Map: () => ({ as: 'maps', size }),
    FixedSizeList: () => ({ as: 'fixed lists', size: type.listSize >>> 0 }),
    Union: () => ({ as: 'union', isDense: type.mode === 1, ids: type.typeIds }),
  };
  return layouts[name.replace('Large', '').replace('Utf8', 'Binary')]?.();
}
