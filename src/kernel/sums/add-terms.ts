// Sums terms over rows: all together, or by each row's sector.
import { rowsPerWindow, WINDOW_ROWS } from '../kernel.js';
import type { Range } from '../passes.js';
import { addTo } from './compensated.js';
import { type RowWindow, SCORES, sumsKernel, TARGETS, type Values } from './row-window.js';

/** Something that is worked out for each row, and summed with the rows' weights. */
export interface Term {
  /** Each row's value, or undefined where all are 0. */
  each(window: RowWindow, parameter: number): Values | undefined;
  /** A quicker way to the window's weighted total, where there is one. */
  total?(window: RowWindow): number | undefined;
  /** Which of a row's columns it is sure to read. The default is both. */
  reads?: 'labels' | 'scores' | 'neither';
  /** Whether it counts rows, whatever they weigh. */
  counts?: boolean;
  /** Whether each value of its metric's parameter has a sum of its own. */
  parameterized?: boolean;
}

export interface Summing {
  window: RowWindow;
  count: number;
  terms: readonly { term: Term; parameter: number }[];
  /** For each sector, a compensated sum for each term. */
  sums: Float64Array;
  /** For each slice, the lowest and highest score, then the same of the labels. */
  ranges: Float64Array;
  /** Whether no metric would refuse a value in this range. Only slice 0 then records it. */
  isHarmless(range: Range): boolean;
}

export const RANGE_VALUES = 4;
/** The kernel adds this many terms in little more time than one takes. */
const TERMS_AT_ONCE = 4;

export function widen(ranges: Float64Array, at: number, lowest: number, highest: number): void {
  if (lowest < ranges[at]) ranges[at] = lowest;
  if (highest > ranges[at + 1]) ranges[at + 1] = highest;
}

/** What a term's values are multiplied by, or 0 for nothing. */
function findFactors(window: RowWindow, { counts }: Term): Values {
  return counts ? window.repeats() : window.weights();
}

/** Visits each window, and then records the ranges of the columns that it read. `offset` is their place in a slice's. */
function walk(summing: Summing, visit: () => void, onHarmful?: (values: Values, offset: number) => void): void {
  const { window, count, ranges } = summing;
  const record = (range: Range | undefined, values: Values, offset: number): void => {
    if (range) widen(ranges, offset, range.lowest, range.highest);
    if (range && !summing.isHarmless(range)) onHarmful?.(values, offset);
  };
  const step = rowsPerWindow(window.rows.width);
  for (let from = 0; from < count; from += step) {
    window.moveTo(from, Math.min(count, from + step));
    visit();
    record(window.scoreRange, SCORES, 0);
    record(window.labelRange, TARGETS, 2);
  }
}

/** Adds rows that are all in sector 0. */
export function addTotals(summing: Summing): void {
  const { window, terms, sums } = summing;
  walk(summing, () => {
    for (let index = 0; index < terms.length; index++) {
      const { term, parameter } = terms[index];
      window.startTerm();
      const total = term.total?.(window);
      const values = total === undefined ? term.each(window, parameter) : undefined;
      addTo(sums, 2 * index, values === undefined ? (total ?? 0) : window.total(values, findFactors(window, term)));
    }
  });
}

/**
 * Adds each row to its sector in every list of `sectors`, where undefined stands for sector 0. `slicings` are the
 * rows' slices in each cross.
 */
export function addBySector(
  summing: Summing,
  sectors: readonly (Uint32Array | undefined)[],
  slicings: readonly Uint32Array[],
): void {
  const { window, terms } = summing;
  const [addsTotals, lists] = [sectors.includes(undefined), sectors.filter((codes) => codes !== undefined)];
  sumsKernel.use((kernel) => {
    const { wasm } = kernel;
    const [slicesAt, ...listsAt] = [slicings, ...lists].map(() => kernel.allocate(4 * WINDOW_ROWS));
    const [sumsAt, rangesAt] = [kernel.writeAs('f64', summing.sums), kernel.writeAs('f64', summing.ranges)];
    const [sums, ranges] = [window.view(sumsAt, summing.sums.length), window.view(rangesAt, summing.ranges.length)];
    const loadList = (codes: Uint32Array, list: number): number => kernel.write(window.part(codes, 1), listsAt[list]);
    // The terms that wait for the kernel: their values, and their sums' addresses in sector 0.
    const [waiting, addresses]: number[][] = [[], []];
    const addWaiting = (): void => {
      const [a, b = a, c = 0, d = c] = waiting.splice(0);
      const [toA, toB = toA, toC = 0, toD = toC] = addresses.splice(0);
      for (let list = 0; list < lists.length; list++)
        wasm.addByCode(listsAt[list], window.count, 16 * terms.length, a, toA, b, toB, c, toC, d, toD);
    };
    const addWindow = (): void => {
      lists.forEach(loadList);
      for (let index = 0; index < terms.length; index++) {
        const { term, parameter } = terms[index];
        window.startTerm(waiting);
        const values = term.each(window, parameter);
        if (values === undefined) continue;
        const factors = findFactors(window, term);
        if (addsTotals) addTo(sums, 2 * index, window.total(values, factors));
        waiting.push(factors ? window.product(values, factors) : values);
        addresses.push(sumsAt + 16 * index);
        if (waiting.length === TERMS_AT_ONCE) addWaiting();
      }
      if (waiting.length > 0) addWaiting();
    };
    walk({ ...summing, ranges }, addWindow, (values, offset) => {
      for (const slices of slicings) {
        kernel.write(window.part(slices, 1), slicesAt);
        wasm.widenByCode(values, window.rows.width, slicesAt, window.count, rangesAt + 8 * offset, 8 * RANGE_VALUES);
      }
    });
    summing.sums.set(sums);
    summing.ranges.set(ranges);
  });
}
