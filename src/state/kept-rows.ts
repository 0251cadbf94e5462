// Whole rows, for what has to see several of a row's values together, as DeLong's paired test does.
import { type FloatArray, isFloatArray, type TypedArray } from '../arrays.js';
import { findRange } from '../kernel/sums/scan.js';
import { expectThat, pieceRanges } from './checks.js';
import {
  appendChunk,
  appendChunks,
  type ChunkColumns,
  type Chunks,
  chunksBySlice,
  loadValues,
  noChunks,
  rowsIn,
  spillChunks,
} from './chunks.js';
import type { Rows, StateKind } from './state.js';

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

export interface KeptRows {
  chunks: Chunks;
}

const PIECE_VALUES = 2 ** 17;

function columnOf(rows: Rows, name: KeptColumn): TypedArray | undefined {
  return name.startsWith('scores') ? rows.scores[Number(name.slice(6))] : rows[name as 'positives'];
}

function isValid(name: KeptColumn, values: TypedArray, { width, folds }: KeptRowsSpec): boolean {
  const isBelow = (limit: number): boolean => (values as Uint32Array).every((value) => value < limit);
  if (name === 'positives') return values instanceof Uint8Array && isBelow(2);
  if (name === 'folds') return values instanceof Uint16Array && isBelow(folds);
  if (name === 'truth') return values instanceof Uint32Array && isBelow(width);
  if (!isFloatArray(values)) return false;
  if (name === 'repeats') return values.every((count) => Number.isSafeInteger(count) && count > 0);
  const { lowest, highest } = findRange(values);
  if (name.startsWith('scores')) return !Number.isNaN(lowest);
  return lowest > (name === 'weights' ? 0 : -Infinity) && highest < Infinity;
}

export const keptRows: StateKind<KeptRowsSpec, KeptRows> = {
  empty: () => ({ chunks: noChunks() }),

  update({ chunks }, rows, { sliced, columns }, { borrow }) {
    const kept = Object.fromEntries(columns.map((name) => [name, columnOf(rows, name)]));
    for (const chunk of chunksBySlice(sliced ? rows : { ...rows, slicings: [] }, kept, borrow))
      appendChunk(chunks, chunk);
  },

  merge(into, from, slices, _spec, order) {
    appendChunks(into.chunks, from.chunks, slices, 1, order);
  },

  footprint: ({ chunks }) => chunks,

  *spill(data, _spec, spill) {
    data.chunks = spillChunks(data.chunks, spill);
    yield 0;
  },

  *encode({ chunks }, spec) {
    for (const chunk of chunks.list) {
      const rows = rowsIn(chunk);
      let entry = 0;
      for (const [from, to] of pieceRanges(rows, Math.ceil(PIECE_VALUES / spec.width))) {
        while (chunk.starts[entry + 1] <= from) entry++;
        let end = entry;
        while (chunk.starts[end] < to) end++;
        const starts = chunk.starts.slice(entry, end + 1).map((start) => Math.max(from, Math.min(to, start)) - from);
        const columns = spec.columns.map((name) => {
          const width = chunk.columns[name].length / rows;
          return loadValues(chunk.columns[name], from * width, to * width);
        });
        yield { head: {}, arrays: [chunk.parts.subarray(entry, end), starts, ...columns] };
      }
    }
  },

  decoder(spec, sliceCount) {
    const data = { chunks: noChunks() };
    const counts = new Float64Array(sliceCount);
    return {
      data,
      add({ arrays: [parts, starts, ...arrays] }) {
        expectThat(parts instanceof Uint32Array && starts instanceof Uint32Array, 'the slices of its rows are');
        const ascends = starts.every((start, entry) => (entry === 0 ? start === 0 : start > starts[entry - 1]));
        const fits = parts.length > 0 && starts.length === parts.length + 1 && arrays.length === spec.columns.length;
        expectThat(fits && ascends && parts.every((part) => part < sliceCount), 'the slices of its rows are');
        const columns: ChunkColumns = {};
        for (const [index, name] of spec.columns.entries()) {
          const length = starts[parts.length] * (name.startsWith('scores') ? spec.width : 1);
          expectThat(arrays[index].length === length && isValid(name, arrays[index], spec), `its rows' ${name} are`);
          columns[name] = arrays[index];
        }
        for (const [entry, part] of parts.entries()) {
          const repeats = (columns.repeats as FloatArray | undefined)?.subarray(starts[entry], starts[entry + 1]);
          counts[part] += repeats
            ? new Float64Array(repeats).reduce((a, b) => a + b)
            : starts[entry + 1] - starts[entry];
        }
        appendChunk(data.chunks, { parts, starts, columns });
      },
      finish(rows) {
        const expected = (slice: number): number => (spec.sliced || slice === 0 ? rows[slice] : 0);
        // A row whose weight is a count may have become a row in each fold.
        const most = spec.columns.includes('weights') ? spec.folds : 1;
        const fits = (count: number, slice: number): boolean =>
          count >= expected(slice) && count <= most * expected(slice);
        expectThat(counts.every(fits), 'the number of its rows is');
      },
    };
  },
};
