// Cubes of summed losses, and the search for the segment that stands out in one.
import type { FloatArray } from '../arrays.js';
import { growTo, instantiate, type WasmMemory } from './instantiate.js';
import { segmentsWasm } from './wasm/segments.js';

interface Kernels extends Record<'AXES' | 'STRATA' | 'BEST' | 'HARMS' | 'FREE' | 'tried', { value: number }> {
  memory: WasmMemory;
  findBins(values: number, count: number, edges: number, span: number, missing: number, out: number): void;
  findRows(codes: number, count: number, mask: number, first: number, span: number, base: number, out: number): number;
  startCells(addresses: number, strata: number, count: number, cube: number): void;
  addAxis(addresses: number, codes: number, count: number, last: number, stride: number): void;
  addRows(addresses: number, pairs: number, count: number): void;
  scan(cube: number, axes: number, scratch: number, strata: number, abs: boolean, floor: number, cost: number): number;
}

export interface Axis {
  /** An index in `CubeRows.codes`. */
  column: number;
  /** Its cells. Higher codes share the last one. */
  size: number;
  /** The first codes, which a segment may take, and the first of those, which may be joined into ranges. */
  searched: number;
  ordered: number;
}

/** The cells of a cube are laid out with its first axis innermost. Each has a weight and a summed loss for each stratum. */
export type Cube = readonly Axis[];

export interface CubeRows {
  /** By column. Those that no cube uses may be absent. */
  codes: (Uint16Array | undefined)[];
  strata: Uint16Array;
  /** For each row, its weight and then its weight times its loss. */
  pairs: Float64Array;
}

/** Rows whose mean loss is taken apart from the others', such as one side's positive rows. */
export interface Stratum {
  weight: number;
  sum: number;
  /** Whether a higher mean is harm (1) or the opposite (−1). */
  sign: number;
  /** The variance of a mean, times its weight. */
  variance: number;
  /** A segment needs this weight, and so do the other rows. */
  leastWeight: number;
}

/** What makes a segment stand out. See assembly/segments/scan.ts. */
export interface Contrast {
  strata: readonly Stratum[];
  /** Whether a mean counts by its distance from 0. */
  isAbsolute: boolean;
  floor: number;
  twoEndsCost: number;
}

export interface Standout {
  gain: number;
  /** By axis: its first and last code. */
  ranges: [number, number][];
  /** In the segment, and in the other rows. */
  harms: number[];
  tried: number;
}

/** A window's columns stay in the second-level cache while every cube takes them. */
const WINDOW_ROWS = 2 ** 15;
const PAIR_BYTES = 16;

let kernels: Kernels | undefined;

/** The kernels, with this many bytes to use from `free` on. */
function reserve(bytes: number): { wasm: Kernels; free: number; buffer: ArrayBuffer } {
  kernels ??= instantiate<Kernels>(segmentsWasm);
  growTo(kernels.memory, kernels.FREE.value + bytes);
  return { wasm: kernels, free: kernels.FREE.value, buffer: kernels.memory.buffer };
}

/** Gives back the memory of the largest cubes so far. */
export function releaseCubes(): void {
  kernels = undefined;
}

export function countCells(cube: Cube): number {
  return cube.reduce((cells, { size }) => cells * size, 1);
}

/** For each value, the number of the ascending edges that are at or below it. NaN gets `missing`. */
export function findBins(values: FloatArray, edges: readonly number[], missing: number): Uint16Array {
  const span = 2 ** Math.ceil(Math.log2(edges.length + 2));
  const { wasm, free, buffer } = reserve(8 * span + 10 * WINDOW_ROWS);
  new Float64Array(buffer, free, span).fill(Number.NaN).set(edges);
  const input = new Float64Array(buffer, free + 8 * span, WINDOW_ROWS);
  const output = new Uint16Array(buffer, input.byteOffset + input.byteLength, WINDOW_ROWS);
  const bins = new Uint16Array(values.length);
  for (let from = 0; from < values.length; from += WINDOW_ROWS) {
    const window = values.subarray(from, from + WINDOW_ROWS);
    input.set(window);
    wasm.findBins(input.byteOffset, window.length, free, span, missing, output.byteOffset);
    bins.set(output.subarray(0, window.length), from);
  }
  return bins;
}

/** The rows whose code, in the bits of `mask`, is from `first` to `last`. */
export function findRows(codes: Uint16Array, first: number, last: number, mask = 0xffff): Uint32Array {
  const { wasm, free, buffer } = reserve(2 * WINDOW_ROWS + 4 * (codes.length + 1));
  const [input, output] = [new Uint16Array(buffer, free, WINDOW_ROWS), free + 2 * WINDOW_ROWS];
  let found = 0;
  for (let from = 0; from < codes.length; from += WINDOW_ROWS) {
    const window = codes.subarray(from, from + WINDOW_ROWS);
    input.set(window);
    found += wasm.findRows(free, window.length, mask, first, last - first, from, output + 4 * found);
  }
  return new Uint32Array(buffer, output, found).slice();
}

/** The sums of the cubes, one cube after another. */
export function sumCubes(pieces: readonly CubeRows[], cubes: readonly Cube[], stratumCount: number): Float64Array {
  const cellBytes = PAIR_BYTES * stratumCount;
  const cubeBytes = cellBytes * cubes.reduce((cells, cube) => cells + countCells(cube), 0);
  const columns = Math.max(0, ...pieces.map(({ codes }) => codes.length));
  const { wasm, free, buffer } = reserve(cubeBytes + WINDOW_ROWS * (PAIR_BYTES + 4 + 2 * (columns + 1)));
  const sums = new Float64Array(buffer, free, cubeBytes / 8).fill(0);
  const pairsAt = free + cubeBytes;
  const addresses = pairsAt + PAIR_BYTES * WINDOW_ROWS;
  const strataAt = addresses + 4 * WINDOW_ROWS;
  const codesAt = (column: number): number => strataAt + 2 * (column + 1) * WINDOW_ROWS;

  function addWindow({ codes, strata, pairs }: CubeRows, from: number, count: number): void {
    const copy = (values: Uint16Array, at: number): void =>
      new Uint16Array(buffer, at, count).set(values.subarray(from, from + count));
    new Float64Array(buffer, pairsAt, 2 * count).set(pairs.subarray(2 * from, 2 * (from + count)));
    copy(strata, strataAt);
    for (const [column, values] of codes.entries()) if (values) copy(values, codesAt(column));
    let cubeAt = free;
    for (const cube of cubes) {
      wasm.startCells(addresses, strataAt, count, cubeAt);
      let stride = cellBytes;
      for (const { column, size } of cube) {
        wasm.addAxis(addresses, codesAt(column), count, size - 1, stride);
        stride *= size;
      }
      wasm.addRows(addresses, pairsAt, count);
      cubeAt += stride;
    }
  }

  for (const piece of pieces) {
    const { length } = piece.strata;
    for (let from = 0; from < length; from += WINDOW_ROWS) addWindow(piece, from, Math.min(WINDOW_ROWS, length - from));
  }
  return sums.slice();
}

/** The segment of one cube with the greatest gain, which is 0 where none stands out. */
export function scanCube(
  sums: Float64Array,
  cube: Cube,
  { strata, isAbsolute, floor, twoEndsCost }: Contrast,
): Standout {
  // The ranges of each axis are gathered in a slab of the cube, and all those slabs together are smaller than it.
  const { wasm, free, buffer } = reserve(2 * sums.byteLength);
  new Float64Array(buffer, free, sums.length).set(sums);
  let stride = PAIR_BYTES * strata.length;
  for (const [axis, { size, searched, ordered }] of cube.entries()) {
    new Uint32Array(buffer, wasm.AXES.value + 16 * axis, 3).set([stride, searched, ordered]);
    stride *= size;
  }
  for (const [index, { weight, sum, sign, variance, leastWeight }] of strata.entries())
    new Float64Array(buffer, wasm.STRATA.value + 48 * index, 5).set([weight, sum, sign, variance, leastWeight]);
  const gain = wasm.scan(free, cube.length, free + sums.byteLength, strata.length, isAbsolute, floor, twoEndsCost);
  const best = new Uint32Array(buffer, wasm.BEST.value, 2 * cube.length);
  const ranges = cube.map((_, axis): [number, number] => [best[2 * axis], best[2 * axis + 1]]);
  return { gain, ranges, harms: [...new Float64Array(buffer, wasm.HARMS.value, 2)], tried: wasm.tried.value };
}
