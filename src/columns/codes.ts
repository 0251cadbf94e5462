import type { TypedArray } from '../arrays.js';
import { isBigIntArray, isTypedArray } from '../arrays.js';
import { BLOCK_KEYS, type KeyTable, NEGATIVE, NON_NEGATIVE } from './key-table.js';
import { isMissing, keyText } from './keys.js';
import type { Column } from './types.js';

export interface KeyRules {
  column: string;
  /** Changes a key that is not a whole number before it is looked up. */
  rename?: (text: string) => string;
  /** The code of a missing value. Without it, one is an error. */
  missing?: number;
  /** Is told of each key that the table did not have, and may refuse it. */
  admit?: (code: number, row: number) => void;
}

const blockWords = new Int32Array(3 * BLOCK_KEYS);
const blockNumbers = new Float64Array(BLOCK_KEYS);

function setWords(key: number, low: number, high: number, kind: number): void {
  blockWords[3 * key] = low;
  blockWords[3 * key + 1] = high;
  blockWords[3 * key + 2] = kind;
}

/** Reads 64-bit ids as pairs of words, since every bigint read from the array would be an allocation. */
function readLongs(block: BigInt64Array | BigUint64Array): true {
  const words = new Int32Array(block.buffer, block.byteOffset, 2 * block.length);
  const signs = block[Symbol.toStringTag] === 'BigInt64Array' ? -1 : 0;
  for (let key = 0; 2 * key < words.length; key++) {
    const low = words[2 * key];
    const high = words[2 * key + 1];
    // All ones for a negative id, which is negated without a branch: the sign of a hashed id is a coin toss.
    const flip = signs & (high >> 31);
    const carry = flip & ~((low | (~low + 1)) >> 31);
    setWords(key, (low ^ flip) - flip, (high ^ flip) - carry, flip & NEGATIVE);
  }
  return true;
}

/** Puts a typed array's keys in `blockWords`, if they are all whole numbers. */
function readWholeNumbers(block: TypedArray): boolean {
  if (isBigIntArray(block)) return readLongs(block);
  // One copy keeps the loop to one kind of array.
  blockNumbers.set(block);
  for (let key = 0, count = block.length; key < count; key++) {
    const value = blockNumbers[key];
    if ((value | 0) === value && value >= 0) setWords(key, value, 0, NON_NEGATIVE);
    else if (Number.isSafeInteger(value))
      setWords(key, Math.abs(value), Math.abs(value) / 2 ** 32, value < 0 ? NEGATIVE : NON_NEGATIVE);
    else return false;
  }
  return true;
}

function codeOf(value: unknown, table: KeyTable, row: number, { column, rename }: KeyRules): number {
  if (typeof value === 'bigint') return table.ofBigInt(value);
  const text = typeof value === 'string' ? value : keyText(value, { row, column });
  return table.ofText(rename ? rename(text) : text);
}

/** Each row's key as its code in the table. */
export function encodeKeys(column: Column, table: KeyTable, rules: KeyRules): Uint32Array {
  const codes = new Uint32Array(column.length);
  const { admit = () => {} } = rules;
  const typed = isTypedArray(column);
  for (let from = 0, known = table.list.count; from < codes.length; from += BLOCK_KEYS) {
    const to = Math.min(codes.length, from + BLOCK_KEYS);
    if (typed && readWholeNumbers(column.subarray(from, to))) {
      table.ofBlock(blockWords, to - from, codes, from);
      for (let row = from; known < table.list.count; row++) if (codes[row] === known) admit(known++, row);
      continue;
    }
    for (let row = from; row < to; row++) {
      const value = column[row];
      if (Number.isSafeInteger(value)) codes[row] = table.ofInteger(value as number);
      else if (rules.missing !== undefined && isMissing(value)) codes[row] = rules.missing;
      else codes[row] = codeOf(value, table, row, rules);
      if (codes[row] === known) admit(known++, row);
    }
  }
  return codes;
}

/** A counting sort's offsets: where the rows of each `code >>> shift` start, and at the end their total. */
export function startsOfCodes(columns: readonly (Uint16Array | Uint32Array)[], count: number, shift = 0): Uint32Array {
  const starts = new Uint32Array(count + 1);
  for (const codes of columns) for (let row = 0; row < codes.length; row++) starts[(codes[row] >>> shift) + 1]++;
  for (let code = 0; code < count; code++) starts[code + 1] += starts[code];
  return starts;
}
