import { RanksumError } from '../../errors.js';
import { after, FREE, SharedKernel } from '../kernel.js';
import { keysWasm } from '../wasm/keys.js';
import type { Keys, Texts } from './column.js';
import { eachPacked, type KeyKernel, type PackedKeys, spell } from './packed.js';
import { keyTextAt } from './text.js';

/** What `find` gives for a key that the table does not hold. */
export const NOT_FOUND = 0xffffffff;

/** The kernel's variables, as indices of u32. */
const KEY_COUNT = 0;
const ENTRIES_END = 1;
/** An entry's code, before its record. */
const CODE_BYTES = 4;
/** A larger table keeps its instance to itself. A smaller one is copied out when the instance is needed. */
const MOST_PARKED_BYTES = 2 ** 19;
const MOST_BYTES = 2 ** 32 - 2 ** 26;

/** Each instance reserves gigabytes of address space, so small tables take turns in one. */
const host = new SharedKernel(keysWasm);
let guest: KeyTable | undefined;

/** How many keys a number of slots takes. Few keys are kept sparse, where that costs nothing and saves probes. */
function keysFor(slots: number): number {
  return slots <= 2 ** 16 ? slots / 4 : (slots / 8) * 5;
}

/**
 * Gives each distinct key a code: 0, 1, 2 and so on, in order of arrival. A missing value counts as one more key, whose
 * text is null. The hash is seeded at random, so that no set of keys is slow; the codes do not depend on it.
 *
 * Memory holds the entries, then each entry's address, then the slots (see assembly/keys/table.ts), then scratch.
 */
export class KeyTable {
  #size = 0;
  #entriesEnd = FREE;
  #addressesAt = FREE;
  #slotsAt = FREE;
  #slots = 0;
  readonly #seed = Math.random() * 2 ** 32;
  #kernel: KeyKernel | undefined;
  #parked: Uint8Array | undefined;

  /** The number of distinct keys. */
  get size(): number {
    return this.#size;
  }

  /** The memory that the table takes. */
  get bytes(): number {
    return this.#free - FREE;
  }

  get #free(): number {
    return after(this.#slotsAt, 8 * this.#slots);
  }

  /** Each row's code. New keys are added. */
  add(keys: Keys): Uint32Array {
    return this.#encode(keys, true);
  }

  /** Each row's code, or NOT_FOUND. */
  find(keys: Keys): Uint32Array {
    return this.#encode(keys, false);
  }

  /** Like `add`, for runs of keys that are already packed: see ./packed.ts. */
  addPacked(runs: readonly PackedKeys[]): Uint32Array {
    const codes = new Uint32Array(runs.reduce((sum, { count }) => sum + count, 0));
    for (let index = 0, done = 0; index < runs.length; ) {
      // Short runs are taken together, since each call has its cost.
      let [end, count] = [index, 0];
      while (end < runs.length && count < 2048) count += runs[end++].count;
      codes.set(this.#lookUp(runs.slice(index, end), count, true), done);
      [index, done] = [end, done + count];
    }
    return codes;
  }

  text(code: number): string | null {
    return keyTextAt(this.texts(code, code + 1), 0);
  }

  /** The keys whose codes run `from` one `to` another. */
  texts(from = 0, to = this.#size): Texts {
    const kernel = this.#enter();
    const addressAt = (code: number) =>
      code < this.#size ? kernel.u32[this.#addressesAt / 4 + code] : this.#entriesEnd;
    return spell(kernel, { start: addressAt(from) + CODE_BYTES, end: addressAt(to), count: to - from }, CODE_BYTES);
  }

  /** Forgets the keys, and keeps the room for as many again. */
  clear(): void {
    this.#enter().u8.fill(0, this.#slotsAt, this.#free);
    this.#size = 0;
    this.#entriesEnd = FREE;
  }

  /** Lets go of the memory, and leaves an empty table. */
  dispose(): void {
    if (guest === this && host.kernel.isLarge) host.drop();
    if (guest === this) guest = undefined;
    this.#kernel = this.#parked = undefined;
    this.#size = this.#slots = 0;
    this.#entriesEnd = this.#addressesAt = this.#slotsAt = FREE;
  }

  /** The table's instance, with nothing allocated after the table. */
  #enter(): KeyKernel {
    if (!this.#kernel) {
      if (guest) guest.#leave();
      guest = this;
      this.#kernel = host.kernel;
      this.#kernel.reserve(this.#free);
      if (this.#parked) this.#kernel.u8.set(this.#parked, FREE);
      this.#parked = undefined;
    }
    this.#kernel.free = this.#free;
    return this.#kernel;
  }

  #leave(): void {
    if (this.bytes > MOST_PARKED_BYTES) {
      host.drop();
    } else {
      this.#parked = host.kernel.u8.slice(FREE, this.#free);
      this.#kernel = undefined;
    }
  }

  #encode(keys: Keys, adding: boolean): Uint32Array {
    const codes = new Uint32Array(keys.length);
    eachPacked(keys, ({ u8 }, { start, end, count }, row) =>
      codes.set(this.#lookUp([{ records: u8.subarray(start, end), count }], count, adding), row),
    );
    return codes;
  }

  /** The codes of the runs' `count` keys, valid until the next call. */
  #lookUp(runs: readonly PackedKeys[], count: number, adding: boolean): Uint32Array {
    const kernel = this.#enter();
    const bytes = runs.reduce((sum, { records }) => sum + records.length, 0);
    if (adding || this.#slots === 0) this.#reserve(kernel, count, bytes);
    const [codes, records] = [kernel.allocate(4 * count), kernel.allocate(bytes)];
    runs.reduce((at, run) => kernel.write(run.records, at) + run.records.length, records);
    const { wasm, u32 } = kernel;
    u32[KEY_COUNT] = this.#size;
    u32[ENTRIES_END] = this.#entriesEnd;
    const shift = Math.clz32(this.#slots - 1);
    wasm.lookUp(records, count, codes, this.#slotsAt, shift, this.#seed, adding ? this.#addressesAt : 0);
    this.#size = u32[KEY_COUNT];
    this.#entriesEnd = u32[ENTRIES_END];
    return u32.subarray(codes / 4, codes / 4 + count);
  }

  /** Makes room for this many new keys, whose records take these bytes. The entries grow over the old addresses and slots. */
  #reserve(kernel: KeyKernel, keys: number, bytes: number): void {
    let slots = this.#slots || 16;
    while (keysFor(slots) < this.#size + keys) slots *= 2;
    const needed = after(this.#entriesEnd, CODE_BYTES * keys + bytes);
    if (slots === this.#slots && needed <= this.#addressesAt) return;

    // There is room for the entries of all the keys that the slots take, at their mean size, so that both fill together.
    const likely = Math.ceil(((this.#entriesEnd - FREE) / (this.#size || 1)) * keysFor(slots));
    const ample = Math.min(Math.max(likely, (needed - FREE) * 1.25), 4 * needed);
    const addressesAt = Math.max(this.#free, after(FREE, Math.ceil(ample)));
    const slotsAt = after(addressesAt, 4 * keysFor(slots));
    const free = after(slotsAt, 8 * slots);
    if (free > MOST_BYTES)
      throw new RanksumError('LIMIT_EXCEEDED', `${this.#size} distinct keys fill the 4 GB that one table can hold`);
    kernel.reserve(free);
    kernel.free = free;
    kernel.u8.fill(0, slotsAt, free).copyWithin(addressesAt, this.#addressesAt, this.#addressesAt + 4 * this.#size);
    kernel.wasm.rehash(this.#slotsAt, this.#slots, slotsAt, Math.clz32(slots - 1));
    [this.#addressesAt, this.#slotsAt, this.#slots] = [addressesAt, slotsAt, slots];
  }
}
