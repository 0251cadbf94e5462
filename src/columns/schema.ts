import { type ErrorCode, RanksumError } from '../errors.js';
import type { TargetColumns } from './types.js';
import { rowWidth, slice } from './vector.js';

/** Which columns a target has. Every batch and partial of a job has the same. */
export interface TargetSchema {
  /** By model. */
  scores: boolean[];
  predicted: boolean[];
  weights: boolean;
  repeats: boolean;
  groups: boolean;
  units: boolean;
  items: boolean;
  by: string[];
  /** The columns that `explain` searches. */
  search?: string[];
  /** Whether the labels are a matrix, with a column for each class. */
  labelMatrix: boolean;
  /** Set where each input row is a group: of the rows that it is exploded into, or of a query's ids. */
  rowGroups?: 'exploded' | 'queries';
  /** Set where some rows had no labels. The states take each of those as a positive row, so no metric may read labels. */
  unlabelled?: boolean;
}

export const SCHEMA_FLAGS = ['weights', 'repeats', 'groups', 'units', 'items', 'labelMatrix'] as const;

export function findSchema(columns: TargetColumns): TargetSchema {
  return {
    scores: columns.scores.map(Boolean),
    predicted: columns.predicted.map(Boolean),
    weights: columns.weights !== undefined,
    repeats: columns.repeats !== undefined,
    groups: columns.groups !== undefined,
    units: columns.units !== undefined,
    items: columns.items !== undefined,
    by: Object.keys(columns.by),
    labelMatrix: rowWidth(columns.labels) > 1,
  };
}

/** Equal for equal schemas. */
function describeSchema(schema: TargetSchema): string {
  let words = schema.labelMatrix ? 'a matrix of labels' : 'labels';
  for (const [model, scores] of schema.scores.entries())
    words += `${scores ? ', scores' : ''}${schema.predicted[model] ? ', predicted' : ''}`;
  for (const name of ['weights', 'groups', 'units', 'items'] as const) if (schema[name]) words += `, ${name}`;
  if (schema.rowGroups) words += schema.rowGroups === 'queries' ? ', lists of ids' : ', a group for each exploded row';
  if (schema.repeats) words += ', trials';
  for (const name of schema.by.toSorted()) words += `, by ${JSON.stringify(name)}`;
  return words;
}

/** Throws unless each target has the columns that its earlier rows had. */
export function checkSameSchemas(
  schemas: readonly TargetSchema[],
  earlier: readonly TargetSchema[],
  code: ErrorCode,
): void {
  for (const [index, schema] of earlier.entries()) {
    if (schemas[index] === schema) continue;
    const [found, expected] = [schemas[index], schema].map(describeSchema);
    if (found === expected) continue;
    throw new RanksumError(code, `the columns differ from those of earlier rows: found ${found}; expected ${expected}`);
  }
}

/** A range of the rows of a function's call, as views. */
export function rowRange(columns: TargetColumns, from: number, to: number): TargetColumns {
  const { count, labels, scores, predicted, weights, groups } = columns;
  if (from === 0 && to === count) return columns;
  return {
    ...columns,
    count: to - from,
    labels: slice(labels, from, to),
    scores: scores.map((own) => own?.subarray((from * own.length) / count, (to * own.length) / count)),
    predicted: predicted.map((own) => own && slice(own, from, to)),
    weights: weights?.subarray(from, to),
    groups: groups && slice(groups, from, to),
  };
}
