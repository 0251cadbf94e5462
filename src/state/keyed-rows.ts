// The state of per-group metrics: every row, with its group. ./keyed-rows-chunks.ts says how they are kept.
import type { TypedArray } from '../arrays.js';
import type { Queries } from '../columns/types.js';
import type { Vector } from '../columns/vector.js';
import { findRange, gather } from '../kernel/passes.js';
import { noChunks, recodeChunk, spillChunks } from './chunks.js';
import type { KeyedRowsSpec } from './keyed-rows-chunks.js';
import { addChunk, addKeyedRows, type KeyedRows, settleLoose } from './keyed-rows-fill.js';
import { check, decode, encode } from './keyed-rows-format.js';
import { keepRows } from './rows.js';
import { addFootprints, type Rows, type StateKind } from './state.js';

export type { KeyedRows, KeyedRowsSpec };

/** A row for each entry of each query, in the query's group, fold and slices. */
function spreadQueries(rows: Rows, { starts, grades, scores }: Queries): Rows {
  const queries = rows.groups?.picks as Int32Array;
  const count = queries.reduce((sum, query) => sum + starts[query + 1] - starts[query], 0);
  const [sources, entries] = [new Uint32Array(count), new Uint32Array(count)];
  for (let row = 0, at = 0; row < rows.count; row++) {
    for (let entry = starts[queries[row]]; entry < starts[queries[row] + 1]; entry++) {
      sources[at] = row;
      entries[at++] = entry;
    }
  }
  const spread = keepRows({ ...rows, scores: [], targets: undefined, positives: undefined }, sources);
  return { ...spread, positives: gather(grades, entries), scores: scores.map((own) => gather(own, entries)) };
}

/** The same slices in the narrowest type that holds every number below `sliceCount`. */
function narrowSlices(slices: Uint32Array, sliceCount: number): TypedArray {
  if (sliceCount > 2 ** 16) return slices;
  return sliceCount > 2 ** 8 ? new Uint16Array(slices) : new Uint8Array(slices);
}

export const keyedRows: StateKind<KeyedRowsSpec, KeyedRows> = {
  empty: () => ({ chunks: noChunks(), loose: noChunks() }),
  readsKeys: true,

  update(data, given, spec, context) {
    const rows = given.queries ? spreadQueries(given, given.queries) : given;
    if (rows.count === 0) return;
    const columns: Record<string, TypedArray | undefined> = {
      grades: rows.targets ?? rows.positives,
      weights: spec.weighted ? (rows.weights ?? rows.repeats) : rows.repeats,
      folds: spec.folds > 1 ? rows.folds : undefined,
      apart: rows.apart ? new Uint8Array(rows.count).fill(1) : undefined,
    };
    for (let model = 0; model < spec.models; model++) columns[`scores${model}`] = rows.scores[model];
    for (const [cross, slices] of rows.slicings.entries())
      columns[`slices${cross}`] = narrowSlices(slices, rows.sliceCount);
    addKeyedRows(data, rows.groups as Vector, spec.items ? rows.items : undefined, columns, context);
  },

  merge(into, from, slices, _spec, order) {
    const isSame = slices.every((slice, index) => slice === index);
    const renumbering = isSame ? undefined : narrowSlices(slices, findRange(slices).highest + 1);
    const findTable = (name: string) =>
      name.startsWith('slices') ? renumbering : name === 'folds' ? order : undefined;
    // The lists are copied, since `from` may be `into`.
    for (const chunk of [...from.chunks.list, ...from.loose.list]) addChunk(into, recodeChunk(chunk, findTable));
  },

  footprint: ({ chunks, loose }) => addFootprints([chunks, loose]),

  *spill(data, _spec, spill) {
    settleLoose(data);
    yield* spillChunks(data.chunks, spill);
  },

  encode,
  decode,
  check,
};
