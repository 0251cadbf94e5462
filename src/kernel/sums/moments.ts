import type { FloatArray } from '../../arrays.js';
import { makeCopier } from '../copy.js';
import { END, LONG_WINDOW_ROWS, SPARE, scans, TARGETS, withRoom } from './windows.js';

/** A weighted mean and the squares around it. The mean is pivot + offset, which keeps its digits far from zero. */
export interface Moments {
  weight: number;
  pivot: number;
  offset: number;
  squares: number;
}

export const NO_MOMENTS: Moments = { weight: 0, pivot: 0, offset: 0, squares: 0 };

/** The pairwise update of Chan, Golub and LeVeque (1979). */
export function joinMoments(a: Moments, b: Moments): Moments {
  if (a.weight === 0 || b.weight === 0) return a.weight === 0 ? b : a;
  const weight = a.weight + b.weight;
  const gap = b.pivot - a.pivot + (b.offset - a.offset);
  const share = b.weight / weight;
  return {
    weight,
    pivot: a.pivot,
    offset: a.offset + gap * share,
    squares: a.squares + b.squares + gap * gap * a.weight * share,
  };
}

export function computeMoments(values: FloatArray, weights?: FloatArray): Moments {
  const kernels = scans();
  const { wasm } = kernels;
  let moments = NO_MOMENTS;
  for (let from = 0; from < values.length; from += LONG_WINDOW_ROWS) {
    const count = Math.min(LONG_WINDOW_ROWS, values.length - from);
    const factors = kernels.loadWeights(weights, from, from + count);
    const weight = factors ? wasm.total(factors, 0, count) : count;
    if (weight === 0) continue;
    // A pivot that carries weight makes equal values give exactly no spread.
    let first = from;
    while (weights?.[first] === 0) first++;
    const pivot = values[first];
    kernels.load(TARGETS, values.subarray(from, from + count));
    wasm.subtract(TARGETS, count, pivot);
    const offset = wasm.total(TARGETS, factors, count) / weight;
    wasm.subtract(TARGETS, count, offset);
    wasm.product(TARGETS, TARGETS, TARGETS, count);
    moments = joinMoments(moments, { weight, pivot, offset, squares: wasm.total(TARGETS, factors, count) });
  }
  return moments;
}

/** The fields of an entry of assembly/sums/moments.ts. */
const [WEIGHT, OFFSET, WEIGHT_ERROR, OFFSET_ERROR, PIVOT, SQUARES, SQUARES_ERROR] = Array(7).keys();
const ENTRY_VALUES = 8;

/** The moments of the rows with each of the `present` codes, which ascend and are all that `codes` holds. */
export function computeMomentsByCode(
  values: FloatArray,
  weights: FloatArray | undefined,
  codes: Uint32Array,
  present: Uint32Array,
): Moments[] {
  const length = ENTRY_VALUES * ((present.at(-1) ?? 0) + 1);
  return withRoom(8 * length, (kernels) => {
    const table = kernels.f64.subarray(END / 8, END / 8 + length);
    const copyCodes = makeCopier(codes);
    const passOver = (add: typeof kernels.wasm.addOffsetsByCode): void => {
      for (let from = 0; from < values.length; from += LONG_WINDOW_ROWS) {
        const to = Math.min(values.length, from + LONG_WINDOW_ROWS);
        kernels.load(TARGETS, values.subarray(from, to));
        copyCodes(from, to, kernels.u8, SPARE);
        add(TARGETS, kernels.loadWeights(weights, from, to), SPARE, to - from, END);
      }
    };
    // Past infinity, the rounding error is NaN.
    const sum = (at: number, error: number): number => table[at] + (Number.isFinite(table[at]) ? table[error] : 0);
    const starts = Array.from(present, (code) => ENTRY_VALUES * code);
    for (const at of starts) table.fill(0, at, at + ENTRY_VALUES);
    passOver(kernels.wasm.addOffsetsByCode);
    for (const at of starts) {
      table[at + WEIGHT] = sum(at + WEIGHT, at + WEIGHT_ERROR);
      table[at + OFFSET] = sum(at + OFFSET, at + OFFSET_ERROR) / (table[at + WEIGHT] || 1);
    }
    passOver(kernels.wasm.addSquaresByCode);
    return starts.map((at) => ({
      weight: table[at + WEIGHT],
      pivot: table[at + PIVOT],
      offset: table[at + OFFSET],
      squares: sum(at + SQUARES, at + SQUARES_ERROR),
    }));
  });
}
