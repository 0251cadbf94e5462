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

// These go by the array's tag, since `instanceof` fails for an array from another realm, such as a jest test's.
function tagOf(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) ? (value as TypedArray)[Symbol.toStringTag] : undefined;
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && tagOf(value) !== 'DataView';
}

export function isFloatArray(value: unknown): value is FloatArray {
  return tagOf(value) === 'Float32Array' || tagOf(value) === 'Float64Array';
}

export function isBytes(value: unknown): value is Uint8Array {
  return tagOf(value) === 'Uint8Array';
}

export function isBigIntArray(value: unknown): value is BigInt64Array | BigUint64Array {
  return tagOf(value) === 'BigInt64Array' || tagOf(value) === 'BigUint64Array';
}

/** A new array of zeros, of the same kind. */
export function arrayLike<Values extends TypedArray>(values: Values, length: number, shared = false): Values {
  const Kind = values.constructor as new (source: number | ArrayBufferLike) => Values;
  return new Kind(shared ? new SharedArrayBuffer(length * values.BYTES_PER_ELEMENT) : length);
}

export function bytesIn({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Fills an array, entry by entry. For a long one, `TypedArray.from` with a function takes many times as long. */
export function filled<Values extends Uint8Array | Float64Array>(
  values: Values,
  valueAt: (index: number) => number,
): Values {
  for (let index = 0; index < values.length; index++) values[index] = valueAt(index);
  return values;
}
