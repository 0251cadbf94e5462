// The sums of a multilabel task. Each class is a binary problem of its own, kept as the slice `slice × classes + class`.
import { type FloatArray, filled, isFloatArray } from '../arrays.js';
import { labelledCells } from '../columns/truth.js';
import { transposed } from '../kernel/passes.js';
import { keepRows } from './rows.js';
import { translateSectors } from './sectors.js';
import type { StateKind } from './state.js';
import { type Sums, type SumsSpec, sums } from './sums.js';

export interface ClassSumsSpec extends Omit<SumsSpec, 'kind'> {
  kind: 'classSums';
  /** What the labels are compared with. Predicted labels are read as scores of 0 and 1. */
  of: 'scores' | 'predicted';
}

function specOfOneClass(spec: ClassSumsSpec): SumsSpec {
  return { ...spec, kind: 'sums', width: 1 };
}

export const classSums: StateKind<ClassSumsSpec, Sums> = {
  empty: (spec) => sums.empty(specOfOneClass(spec)),

  update(data, rows, spec, context) {
    const { model, width, of } = spec;
    const own = specOfOneClass(spec);
    const cells = transposed(of === 'scores' ? rows.scores[model] : (rows.predicted[model] as Uint8Array), width);
    const floats = isFloatArray(cells) ? undefined : new Float32Array(rows.count);
    const [positives, targets] = [rows.positives, rows.targets].map((labels) => labels && transposed(labels, width));
    // One object serves every class, so that its sectors are worked out once.
    const column = { ...rows, scores: [] as FloatArray[], predicted: [] };
    for (let index = width - 1; index >= 0; index--) {
      const [from, to] = [index * rows.count, (index + 1) * rows.count];
      floats?.set(cells.subarray(from, to));
      column.scores[model] = floats ?? (cells.subarray(from, to) as FloatArray);
      Object.assign(column, { positives: positives?.subarray(from, to), targets: targets?.subarray(from, to) });
      const labelled = spec.hasGaps ? labelledCells(column.positives as Uint8Array) : undefined;
      if (labelled?.length === 0) continue;
      const ofClass = sums.empty(own);
      sums.update(ofClass, labelled ? keepRows(column, labelled) : column, own, context);
      const parts = new Uint32Array(rows.sliceCount).map((_, slice) => slice * width + index);
      sums.merge(data, ofClass, parts, own);
    }
  },

  merge: (into, from, slices, spec, order) =>
    sums.merge(into, from, translateSectors(slices, spec.width), specOfOneClass(spec), order),
  footprint: (data, spec) => sums.footprint(data, specOfOneClass(spec)),
  encode: (data, spec) => sums.encode(data, specOfOneClass(spec)),
  decode: (data, piece, spec, sliceCount) => sums.decode(data, piece, specOfOneClass(spec), sliceCount * spec.width),

  check(data, spec, rows) {
    const byPart = filled(new Float64Array(rows.length * spec.width), (part) => rows[Math.floor(part / spec.width)]);
    sums.check(data, specOfOneClass(spec), byPart);
  },
};
