// Whole rows, for what has to see several of a row's values together, as DeLong's paired test does.
import type { TypedArray } from '../arrays.js';
import { type ArrayRule, expectThat, FLAG, FLOATS, foldBelow, pieceRanges, SCORE, WEIGHT } from './checks.js';
import {
  appendChunk,
  type Chunks,
  decodeChunk,
  loadRows,
  loadValues,
  mergeChunks,
  noChunks,
  rowsIn,
  spillChunks,
} from './chunks.js';
import { chunksBySlice } from './group-rows.js';
import { nameColumns } from './rows.js';
import type { StateKind } from './state.js';

/** `scores0` is the first model's scores. */
export type KeptColumn = `scores${number}` | 'positives' | 'targets' | 'truth' | 'weights' | 'repeats' | 'folds';

export interface KeptRowsSpec {
  kind: 'keptRows';
  /** Whether each slice's rows are kept too. */
  sliced: boolean;
  /** Sorted. */
  columns: KeptColumn[];
  /** The scores in a row. */
  width: number;
  folds: number;
}

const PIECE_VALUES = 2 ** 17;

export const keptRows: StateKind<KeptRowsSpec, Chunks> = {
  empty: noChunks,

  update(chunks, rows, spec, { borrow }) {
    const all = nameColumns(rows);
    const columns = Object.fromEntries(spec.columns.map((name) => [name, all[name]]));
    const keep = (column: TypedArray): TypedArray => (borrow ? column : column.slice());
    for (const chunk of chunksBySlice(spec.sliced ? rows : { ...rows, slicings: [] }, columns, keep))
      appendChunk(chunks, chunk);
  },

  merge: (into, from, slices, _spec, order) => mergeChunks(into, from, slices, 1, order),
  footprint: (chunks) => chunks,
  spill: (chunks, _spec, spill) => spillChunks(chunks, spill),

  *encode({ list }, { width }) {
    for (const { parts, starts, columns } of list) {
      const rows = rowsIn({ starts });
      for (const [from, to] of pieceRanges(rows, Math.ceil(PIECE_VALUES / width))) {
        const [first, end] = [starts.findLastIndex((start) => start <= from), starts.findIndex((start) => start >= to)];
        const own = starts.slice(first, end + 1).map((start) => Math.max(from, Math.min(to, start)) - from);
        const arrays = Object.values(loadRows(columns, rows, from, to));
        yield { head: {}, arrays: [parts.subarray(first, end), own, ...arrays] };
      }
    }
  },

  decode(chunks, { arrays }, { columns, width, folds }, sliceCount) {
    const known: Record<string, ArrayRule> = {
      positives: FLAG,
      targets: ['a label is', FLOATS, -Number.MAX_VALUE, Number.MAX_VALUE],
      truth: ['a class is', [Uint32Array], 0, width - 1],
      weights: WEIGHT,
      repeats: ['a count is', FLOATS, 1, Number.MAX_SAFE_INTEGER],
      folds: foldBelow(folds),
    };
    const rules = Object.fromEntries(columns.map((name) => [name, known[name] ?? SCORE]));
    const chunk = decodeChunk(arrays, sliceCount, rules, width);
    expectThat(chunk.columns.repeats?.every(Number.isInteger) ?? true, 'a count is');
    appendChunk(chunks, chunk);
  },

  check({ list }, { columns, sliced, folds }, rows) {
    const counts = new Float64Array(rows.length);
    for (const { parts, starts, columns } of list) {
      const repeats = columns.repeats && loadValues(columns.repeats, 0, columns.repeats.length);
      for (const [entry, part] of parts.entries())
        for (let row = starts[entry]; row < starts[entry + 1]; row++) counts[part] += Number(repeats?.[row] ?? 1);
    }
    // A row whose weight is a count may have become a row in each fold.
    const most = columns.includes('weights') ? folds : 1;
    for (const [slice, count] of counts.entries()) {
      const expected = sliced || slice === 0 ? rows[slice] : 0;
      expectThat(count >= expected && count <= most * expected, 'the number of its rows is');
    }
  },
};
