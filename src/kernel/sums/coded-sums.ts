import { makeCopier } from '../copy.js';
import type { RowWindow, Values } from './row-window.js';
import { END, LONG_WINDOW_ROWS, withRoom } from './windows.js';

/** Adds a window's values to the sums, or the ranges, that their rows' codes point to. */
export interface CodedSums {
  /** `list` is an index among the lists of codes. The sum is at `code × stride + offset`, counted in values. */
  add(values: Values, list: number, stride: number, offset: number): void;
  /** The same for two terms, in little more time than one takes. `second`'s offset is `gap` further on. */
  addTwo(first: Values, second: Values, list: number, stride: number, offset: number, gap: number): void;
  /** The same for the ranges. */
  widen(values: Values, list: number, stride: number, offset: number): void;
}

/**
 * Lends the kernel two arrays while `use` moves the window over its rows: compensated sums, and ranges. Each list has
 * a code for every row.
 */
export function withCodedSums(
  window: RowWindow,
  lists: readonly Uint32Array[],
  [sums, ranges]: [Float64Array, Float64Array],
  use: (coded: CodedSums, sums: Float64Array, ranges: Float64Array) => void,
): void {
  const codesAt = (list: number): number => END + 4 * LONG_WINDOW_ROWS * list;
  const sumsAt = codesAt(lists.length);
  const rangesAt = sumsAt + sums.byteLength;
  withRoom(rangesAt + ranges.byteLength - END, ({ wasm, u8 }) => {
    const [lentSums, lentRanges] = [window.view(sumsAt, sums.length), window.view(rangesAt, ranges.length)];
    lentSums.set(sums);
    lentRanges.set(ranges);
    const copiers = lists.map((codes) => makeCopier(codes));
    const loadedFrom = lists.map(() => -1);
    const codesOf = (list: number): number => {
      if (loadedFrom[list] !== window.from) copiers[list](window.from, window.from + window.count, u8, codesAt(list));
      loadedFrom[list] = window.from;
      return codesAt(list);
    };
    const coded: CodedSums = {
      add: (values, list, stride, offset) =>
        wasm.addByCode(values, codesOf(list), window.count, sumsAt + 8 * offset, 8 * stride),
      addTwo: (first, second, list, stride, offset, gap) =>
        wasm.addTwoByCode(first, second, codesOf(list), window.count, sumsAt + 8 * offset, 8 * stride, 8 * gap),
      widen: (values, list, stride, offset) =>
        wasm.widenByCode(values, window.rows.width, codesOf(list), window.count, rangesAt + 8 * offset, 8 * stride),
    };
    use(coded, lentSums, lentRanges);
    sums.set(lentSums);
    ranges.set(lentRanges);
  });
}
