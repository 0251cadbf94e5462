// Cubes of summed losses, and the search for the segment that stands out in one.
import type { FloatArray } from '../arrays.js';
import { fillBins } from './codes.js';
import { SharedKernel, type Window } from './kernel.js';
import { type SegmentsKernels, segmentsWasm } from './wasm/segments.js';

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

const kernels = new SharedKernel(segmentsWasm);

export function countCells(cube: Cube): number {
  return cube.reduce((cells, { size }) => cells * size, 1);
}

export function findBins(values: FloatArray, edges: readonly number[], missing: number): Uint16Array {
  return fillBins(new Uint16Array(values.length), values, edges, missing);
}

/** The rows whose code, in the bits of `mask`, is from `first` to `last`. */
export function findRows(codes: Uint16Array, first: number, last: number, mask = 0xffff): Uint32Array {
  return kernels.use((kernel) => {
    const rows = kernel.allocate(4 * codes.length);
    let found = 0;
    kernels.eachWindow(codes.length, ({ wasm, load, from, count }) => {
      found += wasm.findRows(load(codes, 'u16'), count, mask, first, last - first, from, rows + 4 * found);
    });
    return kernel.read(rows, new Uint32Array(found));
  });
}

/** The sums of the cubes, one cube after another. */
export function sumCubes(pieces: readonly CubeRows[], cubes: readonly Cube[], stratumCount: number): Float64Array {
  const cellBytes = PAIR_BYTES * stratumCount;
  const bytes = cellBytes * cubes.reduce((cells, cube) => cells + countCells(cube), 0);

  function addWindow(rows: CubeRows, { kernel, wasm, load, count }: Window<SegmentsKernels>, sums: number): void {
    const [pairs, strata, addresses] = [load(rows.pairs), load(rows.strata, 'u16'), kernel.allocate(4 * count)];
    const codes = rows.codes.map((column) => (column ? load(column, 'u16') : 0));
    let cubeAt = sums;
    for (const cube of cubes) {
      wasm.startCells(addresses, strata, count, cubeAt);
      let stride = cellBytes;
      for (const { column, size } of cube) {
        wasm.addAxis(addresses, codes[column], count, size - 1, stride);
        stride *= size;
      }
      wasm.addRows(addresses, pairs, count);
      cubeAt += stride;
    }
  }

  return kernels.use((kernel) => {
    const sums = kernel.zeros(bytes);
    for (const rows of pieces)
      kernels.eachWindow(rows.strata.length, (window) => addWindow(rows, window, sums), WINDOW_ROWS);
    return kernel.doubles(sums, bytes / 8).slice();
  });
}

/** The segment of one cube with the greatest gain, which is 0 where none stands out. */
export function scanCube(sums: Float64Array, cube: Cube, contrast: Contrast): Standout {
  const { strata, isAbsolute, floor, twoEndsCost } = contrast;
  return kernels.use((kernel) => {
    const { wasm } = kernel;
    let stride = PAIR_BYTES * strata.length;
    for (const [axis, { size, searched, ordered }] of cube.entries()) {
      kernel.writeAs('u32', [stride, searched, ordered], wasm.AXES.value + 16 * axis);
      stride *= size;
    }
    for (const [index, { weight, sum, sign, variance, leastWeight }] of strata.entries())
      kernel.writeAs('f64', [weight, sum, sign, variance, leastWeight], wasm.STRATA.value + 48 * index);
    // The ranges of each axis are gathered in a slab of the cube, and all those slabs together are smaller than it.
    const [cells, slabs] = [kernel.write(sums), kernel.allocate(sums.byteLength)];
    const gain = wasm.scan(cells, cube.length, slabs, strata.length, isAbsolute, floor, twoEndsCost);
    const best = kernel.u32.subarray(wasm.BEST.value / 4);
    const ranges = cube.map((_, axis): [number, number] => [best[2 * axis], best[2 * axis + 1]]);
    return { gain, ranges, harms: [...kernel.doubles(wasm.HARMS.value, 2)], tried: wasm.tried.value };
  });
}
