import type { KeyColumn } from '../../columns/types.js';
import { KeyTable } from '../../kernel/keys/table.js';

/** Two codes as one 64-bit key. */
function pairsOf(first: Uint32Array, second: Uint32Array): BigUint64Array {
  const words = new Uint32Array(2 * first.length);
  for (let row = 0; row < first.length; row++) {
    words[2 * row] = first[row];
    words[2 * row + 1] = second[row];
  }
  return new BigUint64Array(words.buffer);
}

/** Numbers keys of one or more columns in order of arrival. None that is added may be missing. */
export class KeyIndex {
  /** The values of each column. */
  readonly values: KeyTable[];
  /** For each column after the first: the pairs of its value with the key so far. */
  readonly #pairs: KeyTable[];

  constructor(width: number) {
    this.values = Array.from({ length: width }, () => new KeyTable());
    this.#pairs = this.values.slice(1).map(() => new KeyTable());
  }

  get size(): number {
    return (this.#pairs.at(-1) ?? this.values[0]).size;
  }

  get bytes(): number {
    return [...this.values, ...this.#pairs].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Each row's code. With `find` it is NOT_FOUND for a key that was never added, as is any pair that holds that. */
  codesOf(columns: readonly KeyColumn[], how: 'add' | 'find'): Uint32Array {
    return columns
      .map((column, at) => this.values[at][how](column, 'on'))
      .reduce((codes, next, at) => this.#pairs[at - 1][how](pairsOf(codes, next), 'on'));
  }

  dispose(): void {
    for (const table of [...this.values, ...this.#pairs]) table.dispose();
  }
}
