import { keyAt } from '../../columns/distinct.js';
import type { KeyColumn } from '../../columns/types.js';
import { IntegerIndex } from '../../kernel/keys/integer-index.js';
import { KeyTable } from '../../kernel/keys/table.js';
import type { Work } from '../../work.js';

/** Two codes as one 64-bit key. */
function pairsOf(first: Uint32Array, second: Uint32Array): BigUint64Array {
  const words = new Uint32Array(2 * first.length);
  for (let row = 0; row < first.length; row++) {
    words[2 * row] = first[row];
    words[2 * row + 1] = second[row];
  }
  return new BigUint64Array(words.buffer);
}

/** A key that two rows have, with a value for each column. */
export interface Duplicate {
  key: unknown[];
  first: number;
  second: number;
}

/** Finds rows by keys of one or more columns. None that is added may be missing. */
export class KeyIndex {
  /** The values of each column. */
  readonly values: KeyTable[];
  /** For each column after the first: the pairs of its value with the key so far. */
  readonly #pairs: KeyTable[];
  /** It stands in for the tables for as long as the key is one column of integers. */
  #integers: IntegerIndex | undefined;

  constructor(width: number) {
    this.values = Array.from({ length: width }, () => new KeyTable());
    this.#pairs = this.values.slice(1).map(() => new KeyTable());
    if (width === 1) this.#integers = new IntegerIndex();
  }

  get #size(): number {
    return (this.#pairs.at(-1) ?? this.values[0]).size;
  }

  get bytes(): number {
    return [...this.values, ...this.#pairs].reduce((sum, { bytes }) => sum + bytes, this.#integers?.bytes ?? 0);
  }

  /** Each row's code. With `find` it is NOT_FOUND for a key that was never added, as is any pair that holds that. */
  #codesOf(columns: readonly KeyColumn[], how: 'add' | 'find'): Uint32Array {
    return columns
      .map((column, at) => this.values[at][how](column, 'on'))
      .reduce((codes, next, at) => this.#pairs[at - 1][how](pairsOf(codes, next), 'on'));
  }

  /** While no key has come twice, a key's code is its row. */
  #addToTables(columns: readonly KeyColumn[]): Duplicate | undefined {
    const start = this.#size;
    const codes = this.#codesOf(columns, 'add');
    if (this.#size === start + codes.length) return undefined;
    const row = codes.findIndex((code, own) => code !== start + own);
    return { key: columns.map((column) => keyAt(column, row)), first: codes[row], second: start + row };
  }

  /** A duplicate is given by this or by `finish`. */
  add(columns: readonly KeyColumn[]): Duplicate | undefined {
    if (this.#integers?.add(columns[0])) return undefined;
    const earlier = this.#integers?.keys;
    this.#integers = undefined;
    return (earlier && this.#addToTables([earlier])) ?? this.#addToTables(columns);
  }

  *finish(): Work<Duplicate | undefined> {
    const integers = this.#integers;
    const second = integers && (yield* integers.index());
    if (!integers || second === undefined) return undefined;
    const { keys } = integers;
    return { key: [keys[second]], first: keys.indexOf(keys[second]), second };
  }

  /** Each key's row, or NOT_FOUND. */
  find(columns: readonly KeyColumn[]): Uint32Array {
    return this.#integers?.find(columns[0]) ?? this.#codesOf(columns, 'find');
  }

  dispose(): void {
    this.#integers = undefined;
    for (const table of [...this.values, ...this.#pairs]) table.dispose();
  }
}
