// Shared memory, which a task takes along without a copy.
import { arrayLike, bytesIn, isTypedArray, type TypedArray } from '../../arrays.js';
import { makeCopier } from '../../kernel/copy.js';
import { useFastSharedCopy } from '../shared-copy.js';

useFastSharedCopy();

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
