// An instance of a WASM module with its memory, and the passes over arrays that are made in it.
import { bytesIn, type TypedArray } from '../arrays.js';
import { isShared, makeCopier } from './copy.js';
import { growTo, type Instance, instantiate, type Wasm, type WasmMemory } from './instantiate.js';

/** Where a kernel leaves a few f64 values, if it has several to return. The module's own variables lie below. */
export const RESULT = 4096;
/** The first address to use in a module that exports no `FREE` of its own. */
export const FREE = RESULT + 64;
/** Rows at a time: enough to hide the cost of a call, and few enough to stay in cache. */
export const WINDOW_ROWS = 2 ** 14;

/** Kernels overrun an area by a few vectors. An odd gap also keeps areas out of each other's cache sets. */
const GAP_BYTES = 320;
export const MOST_SLACK_BYTES = 2 ** 25;
const MOST_BYTES = 2 ** 32;
const MOST_KEPT_BYTES = 2 ** 26;

export type NumberType = 'u8' | 'u16' | 'u32' | 'f32' | 'f64';

/** The first aligned address that leaves a gap after an area. */
export function after(at: number, bytes = 0): number {
  return 64 * Math.ceil((at + bytes) / 64) + GAP_BYTES;
}

/** The rows of a window, where each has `width` values. */
export function rowsPerWindow(width: number): number {
  return Math.min(WINDOW_ROWS, Math.max(1, Math.floor((2 * WINDOW_ROWS) / width)));
}

export class Kernel<Exports> {
  readonly wasm: Instance<Exports>;
  /** Views of all the memory. Growth replaces them, so take one only after the last call that may reserve. */
  u8!: Uint8Array;
  u16!: Uint16Array;
  u32!: Uint32Array;
  f32!: Float32Array;
  f64!: Float64Array;
  /** The memory before this address has fixed uses. */
  readonly start: number;
  /** The end of what has been allocated. Setting it back frees the areas after it. */
  free: number;
  readonly isShared: boolean;

  constructor(module: Wasm<Exports>, start?: number, memory?: WasmMemory) {
    this.wasm = instantiate(module, memory);
    this.start = this.free = start ?? (this.wasm as { FREE?: { value: number } }).FREE?.value ?? FREE;
    this.isShared = isShared(this.wasm.memory.buffer);
    this.#grow(this.start);
  }

  #grow(bytes: number): void {
    growTo(this.wasm.memory, bytes);
    const { buffer } = this.wasm.memory;
    this.u8 = new Uint8Array(buffer);
    this.u16 = new Uint16Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }

  /** WASM memory never shrinks, so a large instance is not kept for its next user. */
  get isLarge(): boolean {
    return this.u8.length > MOST_KEPT_BYTES;
  }

  /** Makes the memory reach an address. */
  reserve(end: number): void {
    if (end <= this.u8.length) return;
    // Growing is slow at any size, and pages that are never touched cost nothing.
    const slack = Math.min(2 ** 21 + (end - this.start) / 4, MOST_SLACK_BYTES, MOST_BYTES - end);
    this.#grow(end + Math.max(0, slack));
  }

  /** The address of a new area, which holds whatever was there before. */
  allocate(bytes: number): number {
    const at = after(this.free);
    this.reserve(after(at, bytes));
    this.free = at + bytes;
    return at;
  }

  zeros(bytes: number): number {
    const at = this.allocate(bytes);
    this.u8.fill(0, at, at + bytes);
    return at;
  }

  /** Copies an array's bytes to an address, by default a new area's, and returns that. */
  write(values: TypedArray, at = this.allocate(values.byteLength)): number {
    makeCopier(values, this.isShared)(0, values.length, this.u8, at);
    return at;
  }

  /** Like `write`, but converts the values. */
  writeAs(
    type: NumberType,
    values: ArrayLike<number>,
    at = this.allocate(values.length * this[type].BYTES_PER_ELEMENT),
  ): number {
    this[type].set(values, at / this[type].BYTES_PER_ELEMENT);
    return at;
  }

  /** Fills an array from an address, and returns it. */
  read<Values extends TypedArray>(at: number, out: Values): Values {
    const bytes = bytesIn(out);
    makeCopier(this.u8, isShared(bytes.buffer))(at, at + bytes.length, bytes, 0);
    return out;
  }

  /** The f64 values at an address, as a view. */
  doubles(at: number, length: number): Float64Array {
    return this.f64.subarray(at / 8, at / 8 + length);
  }

  /** One of the values that the last kernel left at RESULT. */
  result(index: number): number {
    return this.f64[RESULT / 8 + index];
  }
}

/** Some consecutive rows of a pass. What is allocated for them is freed when the window moves on. */
export interface Window<Exports> {
  kernel: Kernel<Exports>;
  wasm: Exports;
  from: number;
  count: number;
  /** The window's part of a column, which may have several values in each row. */
  part<Column extends TypedArray | undefined>(column: Column): Column;
  /** Copies that part in, as it is or as another type, and returns its address. */
  load(column: TypedArray, type?: NumberType): number;
}

/** A thread's one instance of a module, for work that keeps nothing in it and never pauses. It is made on first use. */
export class SharedKernel<Exports> {
  #kernel: Kernel<Exports> | undefined;
  #depth = 0;

  constructor(
    private readonly module: Wasm<Exports>,
    private readonly start?: number,
  ) {}

  get kernel(): Kernel<Exports> {
    this.#kernel ??= new Kernel(this.module, this.start);
    return this.#kernel;
  }

  /** Runs a step, and frees what it has allocated. Steps may nest. */
  use<Result>(step: (kernel: Kernel<Exports>) => Result): Result {
    const { kernel } = this;
    const { free } = kernel;
    this.#depth++;
    try {
      return step(kernel);
    } finally {
      kernel.free = free;
      if (--this.#depth === 0 && kernel.isLarge) this.drop();
    }
  }

  /** Gives back the memory, once nothing else holds the instance. */
  drop(): void {
    this.#kernel = undefined;
  }

  /** Visits each window of so many rows, until a visit returns false. Returns whether none did. */
  eachWindow(rows: number, visit: (window: Window<Exports>) => unknown, step = WINDOW_ROWS): boolean {
    return this.use((kernel) => {
      const { wasm, free } = kernel;
      let [from, count] = [0, 0];
      const part = <Column extends TypedArray | undefined>(column: Column): Column => {
        if (!column || count === rows) return column;
        const width = column.length / rows;
        return column.subarray(from * width, (from + count) * width) as Column;
      };
      const load = (column: TypedArray, type?: NumberType): number =>
        type ? kernel.writeAs(type, part(column) as ArrayLike<number>) : kernel.write(part(column));
      for (; from < rows; from += step) {
        count = Math.min(step, rows - from);
        kernel.free = free;
        if (visit({ kernel, wasm, from, count, part, load }) === false) return false;
      }
      return true;
    });
  }

  /** Fills an array, which has a value for each row, with what `run` writes at `out` for each window. */
  fill<Values extends TypedArray>(
    values: Values,
    run: (window: Window<Exports>, out: number) => void,
    step?: number,
  ): Values {
    const fillWindow = (window: Window<Exports>): void => {
      const out = window.kernel.allocate(window.count * values.BYTES_PER_ELEMENT);
      run(window, out);
      window.kernel.read(out, window.part(values));
    };
    this.eachWindow(values.length, fillWindow, step);
    return values;
  }
}
