// The state of per-group metrics: every row, with its group. ./keyed-rows-chunks.ts says how they are kept.
import { isTypedArray } from '../arrays.js';
import { gather } from '../kernel/keys/arrays.js';
import { chunkBytes, type KeyedRowsSpec, withFolds, withSlices } from './keyed-rows-chunks.js';
import { makeChunks, spreadQueries } from './keyed-rows-fill.js';
import { encodeRows, RowsDecoder } from './keyed-rows-format.js';
import { append, emptyRows, type KeyedRows, looseBytes, settle } from './keyed-rows-list.js';
import type { StateKind } from './state.js';

export type { KeyedRows, KeyedRowsSpec };

/** The objects of a chunk and its arrays. */
const CHUNK_HEAP_BYTES = 2000;

export const keyedRows: StateKind<KeyedRowsSpec, KeyedRows> = {
  empty: emptyRows,
  readsKeys: true,

  update(data, given, spec, context) {
    const rows = given.queries ? spreadQueries(given, given.queries) : given;
    const apart = rows.apart ? new Uint8Array(rows.count).fill(1) : undefined;
    for (const chunk of makeChunks(rows, spec, context, apart)) append(data, chunk, spec);
  },

  merge(into, from, slices, spec, order) {
    const isSame = slices.every((slice, index) => slice === index);
    const composed = new Map<Uint32Array | undefined, Uint32Array>();
    // The lists are copied, since `from` may be `into`.
    for (const given of [...from.chunks, ...from.loose]) {
      const chunk = order ? withFolds(given, order) : given;
      if (!isSame && !composed.has(chunk.slices)) {
        composed.set(chunk.slices, chunk.slices ? gather(slices, chunk.slices) : slices.slice());
      }
      append(into, isSame ? chunk : withSlices(chunk, composed.get(chunk.slices), spec), spec);
    }
  },

  footprint: (data) => ({
    movable: data.movable + looseBytes(data),
    fixed: data.fixed,
    heap: CHUNK_HEAP_BYTES * (data.chunks.length + data.loose.length),
  }),

  *spill(data, spec, spill) {
    settle(data, spec);
    for (const [index, chunk] of data.chunks.entries()) {
      const bytes = chunkBytes(chunk);
      if (bytes === 0) continue;
      const columns = chunk.columns.map((column) => (isTypedArray(column) ? spill(column) : column));
      data.chunks[index] = { ...chunk, columns };
      data.movable -= bytes;
      yield chunk.count;
    }
  },

  encode: encodeRows,

  decoder: (spec, sliceCount) => new RowsDecoder(spec, sliceCount),
};
