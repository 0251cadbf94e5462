import { isBigIntArray, isBytes, isTypedArray } from '../../arrays.js';
import { fitBytes, lowWords, pick } from '../../kernel/keys/arrays.js';

export { pick };

/** A typed array of 32-bit or 64-bit integers as 8-bit or 32-bit ones, if they fit. It makes no BigInt. */
export function narrowest(values: ArrayLike<unknown>): Uint8Array | Int32Array | undefined {
  if (isBytes(values)) return values;
  const isWords = isTypedArray(values) && values[Symbol.toStringTag] === 'Int32Array';
  const words = isBigIntArray(values) ? lowWords(values) : isWords ? (values as Int32Array) : undefined;
  return words && fitBytes(words) ? new Uint8Array(words) : words;
}
