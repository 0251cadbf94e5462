// The sums of a multilabel task. Each class is a binary problem of its own, kept as the slice `slice × classes + class`.

import { type FloatArray, isFloatArray, type TypedArray } from '../arrays.js';
import { labelledCells } from '../columns/truth.js';
import { gather } from '../kernel/keys/arrays.js';
import { transposed } from '../kernel/sums/classes.js';
import type { FillContext, Rows, StateKind } from './state.js';
import { type Sums, type SumsSpec, sums } from './sums.js';

export interface ClassSumsSpec extends Omit<SumsSpec, 'kind'> {
  kind: 'classSums';
  /** What the labels are compared with. Predicted labels are read as scores of 0 and 1. */
  of: 'scores' | 'predicted';
}

export function specOfOneClass(spec: ClassSumsSpec): SumsSpec {
  return { ...spec, kind: 'sums', width: 1 };
}

/** A value for each class of each slice. */
function byPart(slices: ArrayLike<number>, classes: number, make: (value: number, own: number) => number): number[] {
  const length = slices.length * classes;
  return Array.from({ length }, (_, part) => make(slices[Math.floor(part / classes)], part % classes));
}

function takeLabelled(rows: Rows, labelled: Uint32Array, model: number): Rows {
  const take = <Values extends TypedArray | undefined>(column: Values): Values =>
    (column && gather(column, labelled)) as Values;
  const { scores, positives, weights, repeats, folds, slicings } = rows;
  return {
    ...rows,
    count: labelled.length,
    scores: scores.with(model, take(scores[model])),
    positives: take(positives),
    weights: take(weights),
    repeats: take(repeats),
    folds: take(folds),
    slicings: slicings.map(take),
  };
}

function update(data: Sums, rows: Rows, spec: ClassSumsSpec, context: FillContext): void {
  const { model, width, of } = spec;
  const own = specOfOneClass(spec);
  const cells = transposed(of === 'scores' ? rows.scores[model] : (rows.predicted[model] as Uint8Array), width);
  const floats = isFloatArray(cells) ? undefined : new Float32Array(rows.count);
  const [positives, targets] = [rows.positives, rows.targets].map((labels) => labels && transposed(labels, width));
  // One object serves every class, so that its sectors are worked out once.
  const column = { ...rows };
  for (let index = width - 1; index >= 0; index--) {
    const [from, to] = [index * rows.count, (index + 1) * rows.count];
    const scores = cells.subarray(from, to);
    floats?.set(scores);
    Object.assign(column, {
      scores: rows.scores.with(model, floats ?? (scores as FloatArray)),
      positives: positives?.subarray(from, to),
      targets: targets?.subarray(from, to),
    });
    const parts = Uint32Array.from({ length: rows.sliceCount }, (_, slice) => slice * width + index);
    const ofClass = sums.empty(own);
    const labelled = spec.hasGaps ? labelledCells(column.positives as Uint8Array) : undefined;
    if (labelled?.length === 0) continue;
    sums.update(ofClass, labelled ? takeLabelled(column, labelled, model) : column, own, context);
    sums.merge(data, ofClass, parts, own);
  }
}

export const classSums: StateKind<ClassSumsSpec, Sums> = {
  empty: (spec) => sums.empty(specOfOneClass(spec)),
  update,

  merge(into, from, slices, spec, order) {
    const parts = byPart(slices, spec.width, (slice, own) => slice * spec.width + own);
    sums.merge(into, from, Uint32Array.from(parts), specOfOneClass(spec), order);
  },

  footprint: (data, spec) => sums.footprint(data, specOfOneClass(spec)),
  encode: (data, spec) => sums.encode(data, specOfOneClass(spec)),

  decoder(spec, sliceCount) {
    const decoder = sums.decoder(specOfOneClass(spec), sliceCount * spec.width);
    const finish = (rows: Float64Array): void =>
      decoder.finish(Float64Array.from(byPart(rows, spec.width, (count) => count)));
    return { ...decoder, finish };
  },
};
