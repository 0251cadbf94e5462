export type FloatArray = Float32Array | Float64Array;

export type TypedArray =
  | FloatArray
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array;

/** A label, group or slice value. Keys compare by their text: 1, 1n and "1" are one key. */
export type Key = string | number | bigint | boolean;

export type NumberColumn = TypedArray | readonly (number | bigint | null | undefined)[];
export type Column = TypedArray | readonly (Key | null | undefined)[];

export interface Columns {
  labels: Column;
  /** One score per row or, with the `classes` option, a row-major matrix. */
  scores?: NumberColumn;
  predicted?: Column;
  weights?: NumberColumn;
  groups?: Column;
  by?: Record<string, Column>;
}
