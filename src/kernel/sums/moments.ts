import type { FloatArray } from '../../arrays.js';
import { passes, writeDoubles } from '../passes.js';
import { sumAt } from './compensated.js';
import { sumsKernel } from './row-window.js';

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
  let moments = NO_MOMENTS;
  passes.eachWindow(values.length, ({ kernel, wasm, part, from, count }) => {
    const factors = writeDoubles(kernel, part(weights));
    const weight = factors ? wasm.total(factors, 0, count) : count;
    if (weight === 0) return;
    // A pivot that carries weight makes equal values give exactly no spread.
    let first = from;
    while (weights?.[first] === 0) first++;
    const pivot = values[first];
    const distances = writeDoubles(kernel, part(values));
    wasm.subtract(distances, count, pivot);
    const offset = wasm.total(distances, factors, count) / weight;
    wasm.subtract(distances, count, offset);
    wasm.product(distances, distances, distances, count);
    moments = joinMoments(moments, { weight, pivot, offset, squares: wasm.total(distances, factors, count) });
  });
  return moments;
}

/** The fields of an entry of assembly/sums/moments.ts. */
const [DISTANCES, SQUARES, WEIGHT, PIVOT, ENTRY_VALUES] = [0, 2, 4, 6, 8];
/** Where the squares around a pivot are more than this many times those around the mean, too many digits cancel. */
const MOST_CANCELLING = 16;

/** The moments of the rows with each of the `present` codes, which ascend and are all that `codes` holds. */
export function computeMomentsByCode(
  values: FloatArray,
  weights: FloatArray | undefined,
  codes: Uint32Array,
  present: Uint32Array,
): Moments[] {
  const length = ENTRY_VALUES * ((present.at(-1) ?? 0) + 1);
  return sumsKernel.use((kernel) => {
    const table = kernel.allocate(8 * length);
    const measure = (pivots?: number[]): Moments[] => {
      present.forEach((code, index) => {
        const entry = table / 8 + ENTRY_VALUES * code;
        kernel.f64.fill(0, entry, entry + ENTRY_VALUES);
        kernel.f64[entry + PIVOT] = pivots?.[index] ?? 0;
      });
      sumsKernel.eachWindow(values.length, ({ wasm, load, part, count }) => {
        const [valuesAt, factors] = [writeDoubles(kernel, part(values)), writeDoubles(kernel, part(weights))];
        wasm.addMomentsByCode(valuesAt, factors, load(codes), count, table, pivots !== undefined);
      });
      return Array.from(present, (code) => readEntry(kernel.f64, table / 8 + ENTRY_VALUES * code));
    };
    const found = measure();
    const isSound = found.every(({ weight, offset, squares }) => weight * offset ** 2 <= MOST_CANCELLING * squares);
    // A pivot far from its mean is rare. A second pass then starts from the means.
    return isSound ? found : measure(found.map(({ pivot, offset }) => pivot + offset));
  });
}

function readEntry(table: Float64Array, at: number): Moments {
  const [weight, distances] = [sumAt(table, at + WEIGHT), sumAt(table, at + DISTANCES)];
  const offset = distances / (weight || 1);
  const squares = Math.max(0, sumAt(table, at + SQUARES) - distances * offset);
  return { weight, pivot: table[at + PIVOT], offset, squares };
}
