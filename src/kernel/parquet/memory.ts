// The memory of the page decoders, one for each thread. An open page keeps a block of it. Values are decoded a window
// at a time and lent as views, which hold until the next call into this folder.
import { bytesIn, type TypedArray } from '../../arrays.js';
import { RanksumError } from '../../errors.js';
import { growTo, type Instance, instantiate } from '../instantiate.js';
import { type ParquetKernels, parquetWasm } from '../wasm/parquet.js';

/** The most values that are decoded in one call. */
export const WINDOW_VALUES = 2 ** 16;
/** The decoders read and write up to this far past the end of a block. */
const SPARE_BYTES = 128;
const MAX_BYTES = 2 ** 32 - 2 ** 16;
/** Growing is slow, so the memory triples, up to this much at a time. */
const GROWTH_BYTES = 2 ** 24;

/** Below this are the kernel's own tables. */
export const RUNS_AT = 2 ** 18;
export const LEVELS_AT = RUNS_AT + 1024;
export const VALUES_AT = LEVELS_AT + 4 * WINDOW_VALUES + SPARE_BYTES;
let top = VALUES_AT + 8 * WINDOW_VALUES + SPARE_BYTES;

/** All of the memory, once a block has been made. Growth replaces these views. */
export let heap: Uint8Array;
export let words: Uint32Array;
export let kernel: Instance<ParquetKernels>;

/** The addresses of free blocks, by the power of two that is their size. */
const spares: number[][] = Array.from({ length: 33 }, () => []);

function extend(bytes: number): number {
  if (top + bytes > MAX_BYTES) throw new RanksumError('LIMIT_EXCEEDED', 'the pages in use take more than 4 GB');
  if (heap === undefined || top + bytes > heap.length) {
    kernel ??= instantiate(parquetWasm);
    growTo(kernel.memory, Math.min(top + bytes + Math.min(2 * top, GROWTH_BYTES), MAX_BYTES));
    heap = new Uint8Array(kernel.memory.buffer);
    words = new Uint32Array(kernel.memory.buffer);
  }
  top += bytes;
  return top - bytes;
}

/** Bytes in the decoders' memory, which their owner must free. */
export class MemoryBlock {
  readonly at: number;
  readonly end: number;
  private readonly power: number;

  constructor(readonly length: number) {
    this.power = Math.ceil(Math.log2(length + SPARE_BYTES));
    this.at = spares[this.power]?.pop() ?? extend(2 ** this.power);
    this.end = this.at + length;
  }

  /** A copy of bytes that are not lent. */
  static of(bytes: Uint8Array): MemoryBlock {
    const block = new MemoryBlock(bytes.length);
    heap.set(bytes, block.at);
    return block;
  }

  lend(): Uint8Array {
    return heap.subarray(this.at, this.end);
  }

  /** Its bytes stay as they are until another block is made. */
  free(): void {
    spares[this.power].push(this.at);
  }
}

/** Lends a block for the length of a call. */
export function withBlock<Result>(block: MemoryBlock, use: (block: MemoryBlock) => Result): Result {
  try {
    return use(block);
  } finally {
    block.free();
  }
}

/** Fills an array with what `write` puts at an address. */
export function written<Out extends TypedArray>(into: Out, write: (to: number) => void): Out {
  return withBlock(new MemoryBlock(into.byteLength), (block) => {
    write(block.at);
    bytesIn(into).set(block.lend());
    return into;
  });
}

/** A new block with what `fill` writes. It is freed if that throws. */
export function filledBlock(length: number, fill: (block: MemoryBlock) => void): MemoryBlock {
  const block = new MemoryBlock(length);
  try {
    fill(block);
  } catch (error) {
    block.free();
    throw error;
  }
  return block;
}
