import { type ErrorCode, RanksumError } from '../errors.js';
import type { TargetColumns } from './types.js';

/** Which columns a target has. Every batch and partial of a job has the same. */
export interface Shape {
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

export const SHAPE_FLAGS = ['weights', 'repeats', 'groups', 'units', 'items', 'labelMatrix'] as const;

export function shapeOf(columns: TargetColumns): Shape {
  return {
    scores: columns.scores.map(Boolean),
    predicted: columns.predicted.map(Boolean),
    weights: columns.weights !== undefined,
    repeats: columns.repeats !== undefined,
    groups: columns.groups !== undefined,
    units: columns.units !== undefined,
    items: columns.items !== undefined,
    by: Object.keys(columns.by),
    labelMatrix: columns.labels.length > columns.count,
  };
}

/** Equal for equal shapes. */
export function describeShape(shape: Shape): string {
  let words = shape.labelMatrix ? 'a matrix of labels' : 'labels';
  for (const [model, scores] of shape.scores.entries())
    words += `${scores ? ', scores' : ''}${shape.predicted[model] ? ', predicted' : ''}`;
  for (const name of ['weights', 'groups', 'units', 'items'] as const) if (shape[name]) words += `, ${name}`;
  if (shape.rowGroups) words += shape.rowGroups === 'queries' ? ', lists of ids' : ', a group for each exploded row';
  if (shape.repeats) words += ', trials';
  for (const name of shape.by.toSorted()) words += `, by ${JSON.stringify(name)}`;
  return words;
}

/** Throws unless each target has the columns that its earlier rows had. */
export function checkSameShapes(shapes: readonly Shape[], earlier: readonly Shape[], code: ErrorCode): void {
  for (const [index, shape] of earlier.entries()) {
    if (shapes[index] === shape) continue;
    const [found, expected] = [shapes[index], shape].map(describeShape);
    if (found === expected) continue;
    throw new RanksumError(code, `the columns differ from those of earlier rows: found ${found}; expected ${expected}`);
  }
}
