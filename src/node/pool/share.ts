// Shared memory, which a task takes along without a copy.
import { arrayLike, bytesIn, isTypedArray, type TypedArray } from '../../arrays.js';
import { makeCopier, setSharedCopy } from '../../kernel/copy.js';

/** A shorter copy is done before a Buffer would have been made for it. */
const LEAST_BYTES = 1024;

/** Speeds up this thread's copies to and from shared memory: filling a Buffer with as many bytes is a plain memcpy. */
export function useFastSharedCopy(): void {
  setSharedCopy((bytes, target, at) => {
    if (bytes.length < LEAST_BYTES) target.set(bytes, at);
    else Buffer.from(target.buffer, target.byteOffset + at, bytes.length).fill(bytes);
  });
}

/** Like `target.set(values, at)`, which is slow in shared memory. */
export function setShared(target: TypedArray, values: TypedArray, at: number): void {
  if (values.BYTES_PER_ELEMENT !== target.BYTES_PER_ELEMENT) target.set(values as never, at);
  else makeCopier(values, true)(0, values.length, bytesIn(target), at * target.BYTES_PER_ELEMENT);
}

/** A copy of some data, with its typed arrays in shared memory. Lists are not searched. */
export function share<Value>(value: Value): Value {
  if (isTypedArray(value)) {
    const copy = arrayLike(value, value.length, true);
    setShared(copy, value, 0);
    return copy;
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, share(part)])) as Value;
}
