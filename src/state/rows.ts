// The one place that lists the columns of `Rows`.
import type { TypedArray } from '../arrays.js';
import { pick } from '../columns/vector.js';
import { gather } from '../kernel/passes.js';
import type { Rows } from './state.js';

/** Changes each array of numbers, to get `count` rows. `width` is the array's values in each row. */
export function mapRows(rows: Rows, count: number, change: (column: TypedArray, width: number) => TypedArray): Rows {
  const map = <Values extends TypedArray | undefined>(column: Values): Values =>
    (column && change(column, column.length / rows.count)) as Values;
  return {
    ...rows,
    count,
    scores: rows.scores.map(map),
    weights: map(rows.weights),
    repeats: map(rows.repeats),
    positives: map(rows.positives),
    targets: map(rows.targets),
    truth: map(rows.truth),
    predicted: rows.predicted.map(map),
    folds: map(rows.folds),
    slicings: rows.slicings.map(map),
    origins: map(rows.origins),
  };
}

/** The rows at these places, which may repeat. */
export function keepRows(rows: Rows, kept: Uint32Array): Rows {
  const { groups, items, search } = rows;
  return Object.assign(
    mapRows(rows, kept.length, (column, width) => gather(column, kept, width)),
    { groups: groups && pick(groups, kept), items: items && pick(items, kept) },
    { search: search?.map((vector) => pick(vector, kept)) },
  );
}

/** The arrays that the rows have, by name. The first model has `scores0` and `predicted0`, and the first cross `slices0`. */
export function nameColumns(rows: Rows): Record<string, TypedArray> {
  const named: Record<string, TypedArray> = {};
  for (const name of ['weights', 'repeats', 'positives', 'targets', 'truth', 'folds'] as const)
    if (rows[name]) named[name] = rows[name];
  for (const [name, list] of Object.entries({ scores: rows.scores, predicted: rows.predicted, slices: rows.slicings }))
    for (const [index, column] of list.entries()) if (column) named[name + index] = column;
  return named;
}
