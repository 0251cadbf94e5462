// The rows of a join whose keys are all signed 64-bit integers: see assembly/join.
import type { Work } from '../../work.js';
import { copierOf } from '../copy.js';
import { growTo, instantiate, type WasmMemory } from '../instantiate.js';
import { joinWasm } from '../wasm/join.js';
import type { KeyColumn } from './column.js';
import { packKeys } from './packed.js';
import { NOT_FOUND } from './table.js';

interface JoinExports {
  memory: WasmMemory;
  unpack(records: number, count: number, keys: number, others: number): number;
  insert(keys: number, from: number, to: number, slots: number, slotCount: number, seed: number): number;
  find(keys: number, count: number, rows: number, slots: number, slotCount: number, seed: number): void;
}

const WINDOW_KEYS = 2 ** 14;
const INSERTED_AT_ONCE = 2 ** 20;
const SLOT_BYTES = 12;
const SLOTS_PER_KEY = 1.75;
/** With more, the keys and their slots would not fit in one instance. */
const MOST_KEYS = 2 ** 27;

/** After the kernel's own variables come three areas for a window, then the keys, then the slots, then a window's records. */
const WINDOW = 4096;
const ROWS = WINDOW + 8 * WINDOW_KEYS;
const OTHERS = ROWS + 4 * WINDOW_KEYS;
const KEYS = OTHERS + 4 * WINDOW_KEYS;

/** Keys are added, then indexed once, and then found. */
export class IntegerIndex {
  readonly #wasm = instantiate<JoinExports>(joinWasm);
  readonly #seed = Math.random() * 2 ** 32;
  #size = 0;
  #slotCount = 0;

  /** The memory that it takes once it is indexed. */
  get bytes(): number {
    return this.#size * (8 + SLOT_BYTES * SLOTS_PER_KEY);
  }

  /** A view of the keys so far. */
  get keys(): BigInt64Array {
    return this.#size > 0 ? new BigInt64Array(this.#wasm.memory.buffer, KEYS, this.#size) : new BigInt64Array(0);
  }

  get #slots(): number {
    return KEYS + 8 * this.#size;
  }

  /** Room up to an address, and for the kernel's reads past it. Growth is slow, and untouched pages cost nothing. */
  #reach(end: number): Uint8Array {
    const { memory } = this.#wasm;
    if (end + 64 > memory.buffer.byteLength) growTo(memory, end + 2 ** 24);
    return new Uint8Array(memory.buffer);
  }

  /** Puts some keys from a row on at WINDOW, and at OTHERS the places of those that are no such integers. */
  #load(column: KeyColumn, from: number, free: number): { count: number; others: number } {
    const to = Math.min(column.length, from + WINDOW_KEYS);
    if ((column as BigInt64Array)[Symbol.toStringTag] === 'BigInt64Array') {
      copierOf(column as BigInt64Array)(from, to, this.#reach(KEYS), WINDOW);
      return { count: to - from, others: 0 };
    }
    const { records, count } = packKeys({ column, name: 'on', from, to, mostBytes: 2 ** 20 });
    this.#reach(free + records.length).set(records, free);
    return { count, others: this.#wasm.unpack(free, count, WINDOW, OTHERS) };
  }

  /** Adds all of the keys or, if it cannot hold one of them, none. */
  add(column: KeyColumn): boolean {
    if (this.#size + column.length > MOST_KEYS) return false;
    for (let row = 0; row < column.length; ) {
      const end = this.#slots + 8 * row;
      const { count, others } = this.#load(column, row, end);
      if (others > 0) return false;
      this.#reach(end + 8 * count).copyWithin(end, WINDOW, WINDOW + 8 * count);
      row += count;
    }
    this.#size += column.length;
    return true;
  }

  /** Gives the first row whose key has come before, if there is one. */
  *index(): Work<number | undefined> {
    const slots = this.#slots;
    this.#slotCount = Math.ceil(SLOTS_PER_KEY * this.#size) + 1;
    // Records may have been here. Memory that is new holds zeros already.
    new Uint8Array(this.#wasm.memory.buffer).fill(0, slots, slots + SLOT_BYTES * this.#slotCount);
    this.#reach(slots + SLOT_BYTES * this.#slotCount);
    for (let from = 0; from < this.#size; from += INSERTED_AT_ONCE) {
      const to = Math.min(this.#size, from + INSERTED_AT_ONCE);
      const row = this.#wasm.insert(KEYS, from, to, slots, this.#slotCount, this.#seed) >>> 0;
      if (row !== NOT_FOUND) return row;
      yield to - from;
    }
    return undefined;
  }

  /** Each key's row, or NOT_FOUND. */
  find(column: KeyColumn): Uint32Array {
    const rows = new Uint32Array(column.length);
    for (let row = 0; row < rows.length; ) {
      const { count, others } = this.#load(column, row, this.#slots + SLOT_BYTES * this.#slotCount);
      this.#wasm.find(WINDOW, count, ROWS, this.#slots, this.#slotCount, this.#seed);
      const { buffer } = this.#wasm.memory;
      rows.set(new Uint32Array(buffer, ROWS, count), row);
      for (const other of new Uint32Array(buffer, OTHERS, others)) rows[row + other] = NOT_FOUND;
      row += count;
    }
    return rows;
  }
}
