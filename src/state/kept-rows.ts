// Whole rows, for what has to see several of a row's values together, as DeLong's paired test does.
import type { TypedArray } from '../arrays.js';
import {
  ANY_SCORE,
  ANY_WEIGHT,
  type ArrayRule,
  checkArray,
  codesBelow,
  expectThat,
  FLAG,
  FLOATS,
  pieceRanges,
} from './checks.js';
import {
  appendChunk,
  type ChunkColumns,
  type Chunks,
  chunksBySlice,
  decodeParts,
  loadRows,
  mergeChunks,
  noChunks,
  rowsIn,
  spillChunks,
} from './chunks.js';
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

function decodeColumns(
  arrays: TypedArray[],
  rows: number,
  { columns: names, width, folds }: KeptRowsSpec,
): ChunkColumns {
  const rules: Record<string, ArrayRule | undefined> = {
    positives: FLAG,
    targets: [FLOATS, -Number.MAX_VALUE, Number.MAX_VALUE],
    truth: codesBelow(width, Uint32Array),
    weights: ANY_WEIGHT,
    repeats: [FLOATS, 1, Number.MAX_SAFE_INTEGER],
    folds: codesBelow(folds, Uint16Array),
  };
  const columns: ChunkColumns = {};
  for (const [at, name] of names.entries()) {
    const length = rules[name] ? rows : rows * width;
    columns[name] = checkArray(arrays[at], rules[name] ?? ANY_SCORE, length, `its rows' ${name} are`);
  }
  expectThat(arrays.length === names.length && (columns.repeats?.every(Number.isInteger) ?? true), 'its rows are');
  return columns;
}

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

  decoder(spec, sliceCount) {
    const data = noChunks();
    const counts = new Float64Array(sliceCount);
    return {
      data,
      add({ arrays }) {
        const { parts, starts } = decodeParts(arrays, sliceCount);
        const columns = decodeColumns(arrays.slice(2), rowsIn({ starts }), spec);
        for (const [entry, part] of parts.entries())
          for (let row = starts[entry]; row < starts[entry + 1]; row++)
            counts[part] += Number(columns.repeats?.[row] ?? 1);
        appendChunk(data, { parts, starts, columns });
      },
      finish(rows) {
        // A row whose weight is a count may have become a row in each fold.
        const most = spec.columns.includes('weights') ? spec.folds : 1;
        for (const [slice, count] of counts.entries()) {
          const expected = spec.sliced || slice === 0 ? rows[slice] : 0;
          expectThat(count >= expected && count <= most * expected, 'the number of its rows is');
        }
      },
    };
  },
};
