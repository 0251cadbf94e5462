import type { TypedArray } from '../../../arrays.js';
import {
  type FlatStore,
  type Numbers,
  numberStore,
  type Strings,
  stringStore,
  type Vector,
} from '../../../columns/vector.js';
import { countUp, lookUp, shift } from '../../../kernel/parquet/picks.js';
import type { Scratch } from '../scratch.js';
import { blankLike, withRoom } from './arrays.js';

const NO_BYTES = new Uint8Array(0);
const NO_OFFSETS = new Uint32Array(0);
const NO_PICKS = new Int32Array(0);

/**
 * Copies short flat vectors of one column, which may be lent, into one long one. Codes stay codes. Where all point into
 * one dictionary, so does the result; otherwise the dictionaries and the plain values are put end to end.
 */
export class Joiner {
  length = 0;
  private first: FlatStore | undefined;
  private entries = 0;
  private values: TypedArray | undefined;
  private bytes: Uint8Array = NO_BYTES;
  private offsets: Uint32Array = NO_OFFSETS;
  private picks: Int32Array | undefined;
  private hasNulls = false;
  /** The dictionary that the last vector pointed into. It is copied only when another store follows it. */
  private dictionary: FlatStore | undefined;

  /**
   * With `expands`, numbers are looked up in their dictionary at once. With `scratch`, texts and picks are lent by it,
   * and with `slab` the numbers.
   */
  constructor(
    private readonly expectedRows: number,
    private readonly expands = false,
    private readonly scratch?: Scratch,
    private readonly slab?: Scratch,
  ) {}

  accepts({ store }: Vector<FlatStore>): boolean {
    const { first = store } = this;
    if (first.meaning.as !== store.meaning.as) return false;
    return (first as Numbers).values?.constructor === (store as Numbers).values?.constructor;
  }

  add({ store, picks, length, hasNulls = false }: Vector<FlatStore>): void {
    this.first ??= store;
    if (store !== this.dictionary) this.copyDictionary();
    const base = this.entries;
    if (picks && this.expands && !hasNulls && store.kind === 'numbers' && this.dictionary === undefined) {
      lookUp(store.values, picks, this.roomForNumbers(store, length).subarray(base, base + length));
      this.entries += length;
      this.addPicks(undefined, base, length);
    } else {
      if (picks && store.isDictionary) this.dictionary = store;
      else this.copy(store, length);
      this.addPicks(picks, base, length);
    }
    this.hasNulls ||= hasNulls;
    this.length += length;
  }

  /** At least one vector must have been added. */
  finish(): Vector<FlatStore> {
    const { length, hasNulls } = this;
    const picks = this.picks?.subarray(0, length);
    if (this.dictionary && this.entries === 0) return { length, store: this.dictionary, picks, hasNulls };
    this.copyDictionary();
    const { meaning } = this.first as FlatStore;
    if (this.values)
      return { length, store: numberStore(this.values.subarray(0, this.entries), meaning), picks, hasNulls };
    const offsets = this.offsets.subarray(0, this.entries + 1);
    const store = stringStore({ bytes: this.bytes.subarray(0, offsets[this.entries]), offsets }, meaning);
    return { length, store, picks, hasNulls };
  }

  private addPicks(added: Int32Array | undefined, base: number, count: number): void {
    const { length } = this;
    if (this.picks === undefined && added === undefined) return;
    const picks = withRoom(this.picks ?? NO_PICKS, length, Math.max(length + count, this.expectedRows), this.scratch);
    if (this.picks === undefined) countUp(picks.subarray(0, length), 0);
    this.picks = picks;
    if (added === undefined) countUp(picks.subarray(length, length + count), base);
    else shift(added, base, picks.subarray(length, length + count));
  }

  private copyDictionary(): void {
    if (this.dictionary) this.copy(this.dictionary);
    this.dictionary = undefined;
  }

  /** How many entries there will be in the end, if each row that is still to come adds one. */
  private expectedEntries(added: number, rows?: number): number {
    return this.entries + added + (rows === undefined ? 0 : Math.max(0, this.expectedRows - this.length - rows));
  }

  private roomForNumbers(store: Numbers, added: number, rows = added): TypedArray {
    const needed = this.expectedEntries(added, rows);
    this.values = this.values
      ? withRoom(this.values, this.entries, needed)
      : blankLike(store.values, needed, this.slab);
    return this.values;
  }

  /** `rows` are those that the store stands for. A dictionary has none of its own. */
  private copy(store: FlatStore, rows?: number): void {
    if (store.kind === 'strings') this.copyStrings(store, rows);
    else this.roomForNumbers(store, store.length, rows ?? Infinity).set(store.values as never, this.entries);
    this.entries += store.length;
  }

  private copyStrings({ bytes, offsets: added, length }: Strings, rows?: number): void {
    const { entries } = this;
    const expected = this.expectedEntries(length, rows);
    const offsets = withRoom(this.offsets, entries + 1, expected + 1, this.scratch);
    const used = entries === 0 ? 0 : offsets[entries];
    if (used + bytes.length > this.bytes.length) {
      // The texts so far foretell the rest, within a bound in case they are unusually long.
      const foretold = Math.ceil((1.03 * (used + bytes.length) * expected) / (entries + length));
      this.bytes = withRoom(this.bytes, used, Math.max(used + bytes.length, Math.min(foretold, 2 ** 26)), this.scratch);
    }
    this.bytes.set(bytes, used);
    shift(added, used, offsets.subarray(entries, entries + length + 1));
    this.offsets = offsets;
  }
}
