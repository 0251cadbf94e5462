import { RanksumError } from '../errors.js';

/**
 * Distinct keys in order of arrival, as plain data. A key is three words: the low and high half of a 64-bit
 * magnitude and its kind, or the index of its text. Whole numbers therefore cost no object each.
 */
export interface KeyList {
  count: number;
  words: Int32Array;
  texts: string[];
}

export const NON_NEGATIVE = 0;
export const NEGATIVE = 1;
export const TEXT = 2;

/** The most entries that a Map holds. */
const MAX_TEXTS = 2 ** 24;
const WHOLE_NUMBER = /^(0|-?[1-9]\d{0,19})$/;

export function emptyKeyList(): KeyList {
  return { count: 0, words: new Int32Array(12), texts: [] };
}

export function textOfKey({ words, texts }: KeyList, code: number): string {
  const low = words[3 * code] >>> 0;
  const high = words[3 * code + 1] >>> 0;
  const kind = words[3 * code + 2];
  if (kind === TEXT) return texts[low];
  return `${kind === NEGATIVE ? '-' : ''}${high === 0 ? low : (BigInt(high) << 32n) | BigInt(low)}`;
}

/** Keys that are looked up together. */
export const BLOCK_KEYS = 256;
const homes = new Int32Array(BLOCK_KEYS);

function homeSlot(low: number, high: number, shift: number): number {
  return (Math.imul(low ^ Math.imul(high ^ (high >>> 15), 0x85ebca6b), 0x9e3779b1) >>> shift) << 2;
}

function isSmall(low: number, high: number, kind: number, small: Int32Array): boolean {
  return (high | kind) === 0 && low >>> 0 < small.length;
}

const tables = new WeakMap<KeyList, KeyTable>();

/** Gives each key of a list its index there as its code, and appends the keys that are new. */
export class KeyTable {
  readonly list: KeyList;
  /** Open addressing. A slot is a key's three words and its code + 1, so that a probe reads one cache line. */
  #slots = new Int32Array(0);
  #shift = 0;
  /** Code + 1 of each key below its length, in place of a slot. Row numbers and dense ids take a quarter of the cache here. */
  #small = new Int32Array(0);
  readonly #textCodes = new Map<string, number>();

  static of(list: KeyList): KeyTable {
    const table = tables.get(list) ?? new KeyTable(list);
    tables.set(list, table);
    return table;
  }

  constructor(list: KeyList = emptyKeyList()) {
    this.list = list;
    for (let code = 0; code < list.count; code++) {
      if (list.words[3 * code + 2] === TEXT) this.#textCodes.set(list.texts[list.words[3 * code]], code);
    }
    this.#index();
  }

  #index(): void {
    const { count, words } = this.list;
    this.#shift = Math.clz32(2 * count + 8);
    this.#slots = new Int32Array(4 * 2 ** (32 - this.#shift));
    this.#small = new Int32Array(this.#slots.length / 4);
    for (let code = 0; code < count; code++) if (words[3 * code + 2] !== TEXT) this.#place(code);
  }

  #find(low: number, high: number, kind: number): number {
    const slots = this.#slots;
    let slot = homeSlot(low, high, this.#shift);
    while (slots[slot + 3] !== 0 && (slots[slot] !== low || slots[slot + 1] !== high || slots[slot + 2] !== kind)) {
      slot = (slot + 4) & (slots.length - 1);
    }
    return slot;
  }

  #place(code: number): void {
    const { words } = this.list;
    const low = words[3 * code];
    const high = words[3 * code + 1];
    const kind = words[3 * code + 2];
    if (isSmall(low, high, kind, this.#small)) {
      this.#small[low] = code + 1;
      return;
    }
    const slot = this.#find(low, high, kind);
    for (let word = 0; word < 3; word++) this.#slots[slot + word] = words[3 * code + word];
    this.#slots[slot + 3] = code + 1;
  }

  #append(low: number, high: number, kind: number): number {
    const { list } = this;
    if (3 * list.count === list.words.length) {
      const words = new Int32Array(2 * list.words.length + 12);
      words.set(list.words);
      list.words = words;
    }
    list.words[3 * list.count] = low;
    list.words[3 * list.count + 1] = high;
    list.words[3 * list.count + 2] = kind;
    return list.count++;
  }

  ofWords(low: number, high: number, kind: number): number {
    const known = isSmall(low, high, kind, this.#small)
      ? this.#small[low]
      : this.#slots[this.#find(low, high, kind) + 3];
    if (known !== 0) return known - 1;
    const code = this.#append(low, high, kind);
    if (8 * this.list.count > this.#slots.length) this.#index();
    else this.#place(code);
    return code;
  }

  /** For a safe integer. */
  ofInteger(value: number): number {
    if ((value | 0) === value && value >= 0) return this.ofWords(value | 0, 0, NON_NEGATIVE);
    const magnitude = Math.abs(value);
    return this.ofWords(magnitude | 0, (magnitude / 2 ** 32) | 0, value < 0 ? NEGATIVE : NON_NEGATIVE);
  }

  ofBigInt(value: bigint): number {
    const magnitude = value < 0n ? -value : value;
    if (magnitude >> 64n !== 0n) return this.#ofOtherText(value.toString());
    const [low, high] = [Number(BigInt.asIntN(32, magnitude)), Number(BigInt.asIntN(32, magnitude >> 32n))];
    return this.ofWords(low, high, value < 0n ? NEGATIVE : NON_NEGATIVE);
  }

  ofText(text: string): number {
    // Only a digit or a minus sign starts a number, and both come before the colon.
    if (text.charCodeAt(0) < 58 && WHOLE_NUMBER.test(text)) {
      return text.length < 16 ? this.ofInteger(Number(text)) : this.ofBigInt(BigInt(text));
    }
    return this.#ofOtherText(text);
  }

  #ofOtherText(text: string): number {
    let code = this.#textCodes.get(text);
    if (code !== undefined) return code;
    if (this.#textCodes.size === MAX_TEXTS) {
      throw new RanksumError('LIMIT_EXCEEDED', `more than ${MAX_TEXTS} distinct text keys: use whole numbers as ids`);
    }
    code = this.#append(this.list.texts.push(text) - 1, 0, TEXT);
    this.#textCodes.set(text, code);
    return code;
  }

  /** Writes the codes of at most BLOCK_KEYS keys, given as a list's words are, from `codes[at]` on. */
  ofBlock(words: Int32Array, count: number, codes: Uint32Array, at: number, texts: string[] = []): void {
    const slots = this.#slots;
    const small = this.#small;
    const shift = this.#shift;
    let hashed = 0;
    for (let key = 0; key < count; key++) {
      const low = words[3 * key];
      const high = words[3 * key + 1];
      if (isSmall(low, high, words[3 * key + 2], small)) {
        codes[at + key] = small[low];
      } else {
        codes[at + key] = 0;
        homes[hashed++] = homeSlot(low, high, shift);
      }
    }
    // This only brings the slots into cache. A loop so short, with no branch on what it reads, lets the misses overlap.
    for (let key = 0; key < hashed; key++) homes[key] = slots[homes[key]];
    for (let key = 0; key < count; key++) {
      if (codes[at + key] !== 0) codes[at + key]--;
      else if (words[3 * key + 2] === TEXT) codes[at + key] = this.#ofOtherText(texts[words[3 * key]]);
      else codes[at + key] = this.ofWords(words[3 * key], words[3 * key + 1], words[3 * key + 2]);
    }
  }

  /** The code here of each key of another list. */
  ofList({ count, words, texts }: KeyList): Uint32Array {
    const codes = new Uint32Array(count);
    for (let from = 0; from < count; from += BLOCK_KEYS) {
      this.ofBlock(words.subarray(3 * from), Math.min(BLOCK_KEYS, count - from), codes, from, texts);
    }
    return codes;
  }
}
