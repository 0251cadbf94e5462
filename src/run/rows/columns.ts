// A target's chosen rows as the columns that its states read, which go by their roles.
import type { FloatArray, TypedArray } from '../../arrays.js';
import type { Batch } from '../../columns/batch.js';
import { matrixOfColumns } from '../../columns/label-matrix.js';
import type { TargetColumns } from '../../columns/types.js';
import { floatPrecision, numberVector, repeated, rowNumbers, toVector, type Vector } from '../../columns/vector.js';
import { inRows, type Place } from '../../errors.js';
import { interleave } from '../../kernel/passes.js';
import { modelColumn } from '../../partial/read-rows.js';
import { groupBySource, withQueries } from './row-groups.js';
import type { RowTarget } from './step.js';

/** A column of labels, the matrix of a column per class, or none. */
function joinClasses({ columns }: Batch, { requests }: RowTarget, indexes: number[]): Vector {
  if (indexes.length < 2) return columns[indexes[0]];
  return matrixOfColumns(indexes.map((index) => [requests[index].name, columns[index]]));
}

/** Where a target has no column of labels, every row is positive. */
export function readLabels(batch: Batch, target: RowTarget): Pick<TargetColumns, 'count' | 'labels' | 'repeats'> {
  const { rows: count, tags } = batch;
  const { labels, rowGroups } = target.inputs;
  if (labels.length > 0 && rowGroups !== 'queries')
    return { count, labels: joinClasses(batch, target, labels), repeats: tags?.repeats };
  const { positive } = target.recipe.labels;
  return {
    count,
    labels: positive === undefined ? numberVector(new Uint8Array(count).fill(1)) : repeated(positive, count),
  };
}

/** `areKept` says that a state will keep the numbers. It must then not keep alive a larger buffer that they are a view of. */
export function readColumns(batch: Batch, target: RowTarget, areKept: boolean): TargetColumns {
  const { columns } = batch;
  const { inputs } = target;
  const at = (index = -1): Vector | undefined => columns[index];
  const trim = <Values extends TypedArray>(values: Values): Values =>
    areKept && values.buffer.byteLength > 1.25 * values.byteLength ? (values.slice() as Values) : values;
  const numbers = (index = -1): FloatArray | undefined =>
    columns[index] && trim(rowNumbers<FloatArray>(columns[index]));
  const { count, labels, repeats } = readLabels(batch, target);
  const { store } = labels;
  const scored = inputs.rowGroups === 'queries' ? [] : inputs.scores;
  const read: TargetColumns = {
    count,
    labels:
      areKept && store.kind === 'numbers'
        ? toVector({ ...store, length: count, values: trim(rowNumbers(labels)) })
        : labels,
    repeats: repeats && trim(repeats),
    scores: scored.map((indexes) =>
      indexes.length > 1 ? interleave(indexes.map((index) => rowNumbers(columns[index]))) : numbers(indexes[0]),
    ),
    predicted: inputs.predicted.map((indexes) => joinClasses(batch, target, indexes)),
    halfPrecision: scored.map(([index]) => index !== undefined && floatPrecision(columns[index].store) === 2),
    weights: numbers(inputs.weights),
    groups: at(inputs.groups),
    units: at(inputs.units),
    items: at(inputs.items),
    by: Object.fromEntries(inputs.by.map(([name, index]) => [name, columns[index]])),
    search: inputs.search?.map((index) => columns[index]),
  };
  if (inputs.rowGroups === 'exploded') return groupBySource(read, batch.tags?.sources as Uint32Array);
  if (inputs.rowGroups !== 'queries') return read;
  const lists = [...inputs.scores.flat(), ...inputs.labels].map((index) => columns[index]);
  return withQueries(read, lists);
}

/** Runs code that knows a batch's rows by their numbers and its columns by their roles, and places its error in the input. */
export function withInputPlaces(batch: Batch, { requests, inputs }: RowTarget, use: () => void): void {
  function placeOf(row: number, role = ''): Place {
    const { labels, weights, groups, units, items } = inputs;
    const indexes = new Map(Object.entries({ labels: labels[0], weights, groups, units, items }));
    for (const [model, [index]] of inputs.scores.entries())
      indexes.set(modelColumn('scores', model), index).set(modelColumn('predicted', model), inputs.predicted[model][0]);
    const index = indexes.get(role);
    return { ...batch.placeOf(row, index), column: requests[index ?? -1]?.name ?? (role || undefined) };
  }
  inRows(placeOf, use);
}
