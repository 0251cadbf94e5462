// Keeps vectors that are lent. Such a one is a view of a decoder's memory, until the next decoding.
import type { TypedArray } from '../../../arrays.js';
import {
  countUp,
  type FlatStore,
  type Numbers,
  numberStore,
  stringStore,
  type Vector,
} from '../../../columns/vector.js';
import { WINDOW_ROWS } from '../../../kernel/kernel.js';
import { addToAll, gather } from '../../../kernel/passes.js';
import { GrowingArray, type Scratch } from '../scratch.js';

/** A flat vector in arrays of its own. */
export function owned({ store, picks, ...rest }: Vector<FlatStore>): Vector<FlatStore> {
  const copy = () =>
    store.kind === 'numbers'
      ? { values: store.values.slice() }
      : { bytes: store.bytes.slice(), offsets: store.offsets.slice() };
  return { ...rest, store: store.isDictionary ? store : { ...store, ...copy() }, picks: picks?.slice() };
}

let rising: Int32Array | undefined;

function fillRising(picks: Int32Array, first: number): void {
  rising ??= countUp(WINDOW_ROWS);
  for (let done = 0; done < picks.length; done += WINDOW_ROWS)
    addToAll(rising.subarray(0, picks.length - done), first + done, picks, done);
}

interface JoinOptions {
  /** Whether numbers are looked up in their dictionary at once. */
  expands?: boolean;
  /** Lends the room for texts and picks and, with `lendsNumbers`, for numbers. */
  scratch?: Scratch;
  lendsNumbers?: boolean;
}

/**
 * Copies short flat vectors of one column into one long one. Codes stay codes. Where all point into one dictionary, so
 * does the result; otherwise the dictionaries and the plain values are put end to end.
 */
export class Joiner {
  length = 0;
  private entries = 0;
  /** The numbers, or the bytes of the texts. */
  private readonly values: GrowingArray<TypedArray>;
  private readonly offsets: GrowingArray<Uint32Array>;
  /** There are none for as long as each row is its own entry. */
  private picks: GrowingArray<Int32Array> | undefined;
  private hasNulls = false;
  /** The dictionary that the last vector pointed into. It is copied only when another store follows it. */
  private dictionary: FlatStore | undefined;

  /** It takes vectors whose stores are like `first`. */
  constructor(
    private readonly first: FlatStore,
    private readonly expectedRows: number,
    private readonly options: JoinOptions = {},
  ) {
    const { scratch, lendsNumbers } = options;
    this.values =
      first.kind === 'numbers'
        ? new GrowingArray(first.values.constructor as never, expectedRows, lendsNumbers ? scratch : undefined)
        : new GrowingArray(Uint8Array, expectedRows, scratch);
    this.offsets = new GrowingArray(Uint32Array, expectedRows, scratch);
    if (first.kind === 'strings') this.offsets.extend(1).fill(0);
  }

  accepts({ store }: Vector<FlatStore>): boolean {
    if (this.first.meaning.as !== store.meaning.as) return false;
    return (this.first as Numbers).values?.constructor === (store as Numbers).values?.constructor;
  }

  add({ store, picks, length, hasNulls = false }: Vector<FlatStore>): this {
    if (store !== this.dictionary) this.copyDictionary();
    const [base, rows] = [this.entries, this.length + length];
    if (picks && this.options.expands && !hasNulls && store.kind === 'numbers' && this.dictionary === undefined) {
      gather(store.values, picks, 1, this.values.extend(length, rows));
      this.entries += length;
      this.addPicks(undefined, base, length);
    } else {
      if (picks && store.isDictionary) this.dictionary = store;
      else this.copy(store, rows);
      this.addPicks(picks, base, length);
    }
    this.hasNulls ||= hasNulls;
    this.length = rows;
    return this;
  }

  finish(): Vector<FlatStore> {
    const { length, hasNulls, first } = this;
    const picks = this.picks?.view();
    if (this.dictionary && this.entries === 0) return { length, store: this.dictionary, picks, hasNulls };
    this.copyDictionary();
    const store =
      first.kind === 'numbers'
        ? numberStore(this.values.view(), first.meaning)
        : stringStore({ bytes: this.values.view() as Uint8Array, offsets: this.offsets.view() }, first.meaning);
    return { length, store, picks, hasNulls };
  }

  private addPicks(added: Int32Array | undefined, base: number, count: number): void {
    if (added) this.picks ??= new GrowingArray(Int32Array, this.expectedRows, this.options.scratch);
    const { picks, length } = this;
    if (picks === undefined) return;
    if (picks.length < length) fillRising(picks.extend(length, length), 0);
    if (added && base === 0) picks.extend(count, length + count).set(added);
    else if (added) addToAll(added, base, picks.extend(count, length + count));
    else fillRising(picks.extend(count, length + count), base);
  }

  private copyDictionary(): void {
    if (this.dictionary) this.copy(this.dictionary);
    this.dictionary = undefined;
  }

  /** `rows` are all that there are with this store's. A dictionary has none of its own. */
  private copy(store: FlatStore, rows?: number): void {
    const [values, used] = [store.kind === 'numbers' ? store.values : store.bytes, this.values.length];
    this.values.extend(values.length, rows).set(values as never);
    if (store.kind === 'strings') addToAll(store.offsets.subarray(1), used, this.offsets.extend(store.length, rows));
    this.entries += store.length;
  }
}
