// The memory of the page decoders, one for each thread. An open page keeps a block of it. Values are decoded a window
// at a time and lent as views, which hold until the next call into this folder.
import { RanksumError } from '../../errors.js';
import { growTo, instantiate } from '../instantiate.js';
import { parquetWasm } from '../wasm/parquet.js';

/** Addresses that come back are signed, and truth is 0 or 1. */
interface ParquetKernel {
  snappy(from: number, fromEnd: number, start: number, end: number): number;
  lz4(from: number, fromEnd: number, start: number, to: number, end: number): number;
  xxHash32(at: number, length: number): number;
  readRuns(runs: number, count: number, to: number): number;
  passRun(runs: number, count: number, value: number): number;
  largest(at: number, count: number): number;
  countEqual(at: number, count: number, value: number): number;
  undoDeltas(from: number, end: number, count: number, to: number, size: number): number;
  undoStreamSplit(from: number, count: number, size: number, to: number): void;
  sumOfLengths(at: number, count: number): number;
  joinTexts(prefixes: number, suffixes: number, count: number, from: number, to: number, size: number): number;
  readTexts(from: number, end: number, count: number, bytes: number, offsets: number): number;
  spellIntegers(from: number, count: number, size: number, isSigned: boolean, bytes: number, offsets: number): void;
  spellUuids(from: number, count: number, bytes: number, offsets: number): void;
}

/** The most values that are decoded in one call. */
export const WINDOW_VALUES = 2 ** 16;
/** The decoders read and write up to this far past the end of a block. */
const SPARE_BYTES = 128;
const MAX_BYTES = 2 ** 32 - 2 ** 16;
/** Growing is slow, and memory that is never touched costs nothing. */
const GROWTH_BYTES = 2 ** 24;

export const RUNS_AT = 1024;
export const LEVELS_AT = 2048;
export const VALUES_AT = LEVELS_AT + 4 * WINDOW_VALUES + SPARE_BYTES;
let top = VALUES_AT + 8 * WINDOW_VALUES + SPARE_BYTES;

let instance: ReturnType<typeof instantiate<ParquetKernel>>;
/** All of the memory, once a block has been made. Growth replaces these views. */
export let heap: Uint8Array;
export let words: Uint32Array;
export let kernel: ParquetKernel;

/** The addresses of free blocks, by the power of two that is their size. */
const spares: number[][] = Array.from({ length: 33 }, () => []);

function extend(bytes: number): number {
  if (top + bytes > MAX_BYTES) throw new RanksumError('LIMIT_EXCEEDED', 'the pages in use take more than 4 GB');
  if (heap === undefined || top + bytes > heap.length) {
    instance ??= instantiate<ParquetKernel>(parquetWasm);
    growTo(instance.memory, Math.min(top + bytes + GROWTH_BYTES, MAX_BYTES));
    kernel = instance;
    heap = new Uint8Array(instance.memory.buffer);
    words = new Uint32Array(instance.memory.buffer);
  }
  top += bytes;
  return top - bytes;
}

/** Bytes in the decoders' memory, which their owner must free. */
export class Block {
  readonly at: number;
  readonly end: number;
  private readonly power: number;

  constructor(readonly length: number) {
    this.power = Math.ceil(Math.log2(length + SPARE_BYTES));
    this.at = spares[this.power]?.pop() ?? extend(2 ** this.power);
    this.end = this.at + length;
  }

  /** A copy of bytes from outside this memory. */
  static of(bytes: Uint8Array): Block {
    const block = new Block(bytes.length);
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
export function withBlock<Result>(block: Block, use: (block: Block) => Result): Result {
  try {
    return use(block);
  } finally {
    block.free();
  }
}

/** A new block with what `fill` writes. It is freed if that throws. */
export function filledBlock(length: number, fill: (block: Block) => void): Block {
  const block = new Block(length);
  try {
    fill(block);
  } catch (error) {
    block.free();
    throw error;
  }
  return block;
}
