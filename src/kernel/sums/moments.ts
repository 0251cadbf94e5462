import type { FloatArray } from '../../arrays.js';
import { scans, TARGETS, WINDOW_ROWS } from './windows.js';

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
  for (let from = 0; from < values.length; from += WINDOW_ROWS) {
    const count = Math.min(WINDOW_ROWS, values.length - from);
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
