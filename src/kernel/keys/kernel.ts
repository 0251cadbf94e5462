import { growTo, instantiate, type WasmMemory } from '../instantiate.js';
import { keysWasm } from '../wasm/keys.js';

/** See assembly/keys. An address that comes back must be read as unsigned. */
interface KeysExports {
  memory: WasmMemory;
  packIntegers(values: number, count: number, signed: boolean, out: number): number;
  packNumbers(values: number, count: number, out: number): number;
  packTexts(text: number, offsets: number, count: number, out: number): number;
  spellKeys(records: number, count: number, gap: number, text: number, offsets: number): void;
  foldKeys(records: number, count: number, seed: number, folds: number, out: number): void;
  foldOrdinals(first: number, count: number, seed: number, folds: number, out: number): void;
  partitionKeys(records: number, count: number, unused: boolean, partitions: number): void;
  partitionRows(codes: number, count: number, ofEntries: number, ofRows: number): void;
  countPartitions(partitions: number, count: number, starts: number): void;
  scatter(values: number, width: number, count: number, partitions: number, cursors: number, out: number): void;
  gatherKeys(
    records: number,
    count: number,
    partitions: number,
    cursors: number,
    sources: number,
    places: number,
    out: number,
    ends: number,
  ): void;
  pick(entries: number, width: number, indices: number, count: number, out: number): void;
  interleave(values: number, width: number, columns: number, rows: number, out: number): void;
  addToAll(values: number, count: number, term: number): void;
  bitsOfAll(values: number, count: number): number;
  lowWords(values: number, count: number, signed: boolean): number;
  numberShortTexts(
    text: number,
    offsets: number,
    count: number,
    firstRow: number,
    table: number,
    known: number,
    codes: number,
    firsts: number,
  ): number;
  renumber(values: number, count: number, firstRow: number, marks: number, known: number, firsts: number): number;
  keepBoth(flags: number, count: number, out: number): void;
  setRows(flags: number, count: number, first: number, out: number): number;
  compareDoubles(values: number, count: number, bound: number, outcomes: number, out: number): void;
  compareLongs(values: number, count: number, bound: bigint, outcomes: number, out: number): void;
  findDoubtful(text: number, offsets: number, count: number, first: number, out: number): number;
  isAscii(text: number, size: number): number;
  lookUp(
    records: number,
    count: number,
    codes: number,
    slots: number,
    shift: number,
    seed: number,
    addresses: number,
  ): void;
  rehash(from: number, count: number, slots: number, shift: number): void;
}

/** The kernel's own variables lie below this. */
export const FREE = 4096;
/** WASM memory never shrinks, so an instance that has grown past this is not kept for the next user. */
const MOST_IDLE_BYTES = 2 ** 26;

/** The first aligned address that leaves the 16 spare bytes which the kernel needs after an area. */
export function after(at: number, bytes: number): number {
  return Math.ceil((at + bytes) / 16) * 16 + 16;
}

export class KeyKernel {
  readonly wasm = instantiate<KeysExports>(keysWasm);
  u8 = new Uint8Array(0);
  u32 = new Uint32Array(0);
  f64 = new Float64Array(0);
  /** Set by the table that lives here. It moves out and returns true or, if it is large, returns false and stays. */
  evict: (() => boolean) | undefined;

  /** Makes the memory reach this address. The views may be new afterwards. */
  reach(end: number): void {
    if (end <= this.u8.length) return;
    // Growth is slow, and pages that are never touched cost nothing.
    growTo(this.wasm.memory, Math.max(end, Math.min(2 * end, end + 2 ** 22)));
    const { buffer } = this.wasm.memory;
    this.u8 = new Uint8Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}

let shared: KeyKernel | undefined;

/** The one instance that all small work shares. Its memory is the caller's until this is called again. */
export function borrowKernel(): KeyKernel {
  if (shared?.evict?.() === false) shared = undefined;
  shared ??= new KeyKernel();
  shared.evict = undefined;
  return shared;
}

export function releaseKernel(kernel: KeyKernel): void {
  kernel.evict = undefined;
  if (kernel === shared && kernel.u8.length > MOST_IDLE_BYTES) shared = undefined;
}

/** For work that keeps nothing in the instance, and borrows it no further. */
export function withKernel<Result>(use: (kernel: KeyKernel) => Result): Result {
  const kernel = borrowKernel();
  try {
    return use(kernel);
  } finally {
    releaseKernel(kernel);
  }
}
