import { isTypedArray } from '../arrays.js';
import { type ErrorCode, quote, RanksumError } from '../errors.js';
import type { Column, Columns } from './types.js';

/** Which columns a job has. Every batch and partial of a job has the same. */
export interface Shape {
  scores: boolean;
  predicted: boolean;
  weights: boolean;
  groups: boolean;
  by: string[];
  /** Whether the labels are a matrix of soft targets. */
  labelMatrix: boolean;
}

const OPTIONAL = ['scores', 'predicted', 'weights', 'groups'] as const;

const CODES = new Map<string, ErrorCode>([
  ['scores', 'INVALID_SCORE'],
  ['weights', 'INVALID_WEIGHT'],
]);

export function isColumn(value: unknown): value is Column {
  return Array.isArray(value) || isTypedArray(value);
}

function checkColumn(value: unknown, column: string): void {
  if (isColumn(value)) return;
  throw new RanksumError(
    CODES.get(column) ?? 'INVALID_LABEL',
    `expected an array or a typed array, found ${quote(value)}`,
    { column },
  );
}

/** A Map has no properties, so it would pass for no columns at all. */
function checkNamed(value: unknown, expected: string): void {
  if (typeof value === 'object' && value !== null && !(Symbol.iterator in value)) return;
  throw new RanksumError('INVALID_OPTION', `expected ${expected}, found ${quote(value)}`);
}

function checkNames(columns: Columns): void {
  checkNamed(columns, 'columns such as { labels, scores }');
  checkNamed(columns.by ?? {}, 'by to be a plain object of columns, such as { country }');
  const known: string[] = ['labels', ...OPTIONAL, 'by'];
  const unknown = Object.keys(columns).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new RanksumError('INVALID_OPTION', `unknown column ${quote(unknown)}: the columns are ${known.join(', ')}`);
}

/**
 * Checks that the columns are arrays of one length, and says which there are.
 * `width` is the number of scores in a row. With `softTargets`, the labels may be as many.
 */
export function measure(columns: Columns, width: number, softTargets: boolean): { rows: number; shape: Shape } {
  checkNames(columns);
  const { labels, scores, by } = columns;
  checkColumn(labels, 'labels');
  const labelMatrix = softTargets && width > 1 && labels.length === scores?.length && labels.length % width === 0;
  const rows = labelMatrix ? labels.length / width : labels.length;
  const checkLength = (values: Column, column: string, each: number): void => {
    checkColumn(values, column);
    if (values.length === rows * each) return;
    const needed = each > 1 ? `${rows} labels and ${each} classes need ${rows * each}` : `there are ${rows} labels`;
    const matrix =
      column === 'scores' && (each > 1 ? Array.isArray(values[0]) : values.length % rows === 0 && values.length > 0);
    const hint = matrix ? ': give a matrix as one flat array, with the classes option' : '';
    const place = { column, row: Math.min(rows, Math.floor(values.length / each)) };
    throw new RanksumError('LENGTH_MISMATCH', `found ${values.length} values, but ${needed}${hint}`, place);
  };
  const shape: Shape = { scores: false, predicted: false, weights: false, groups: false, by: [], labelMatrix };
  for (const name of OPTIONAL) {
    const values = columns[name];
    if (values === undefined) continue;
    checkLength(values, name, name === 'scores' ? width : 1);
    shape[name] = true;
  }
  for (const [name, values] of Object.entries(by ?? {})) {
    checkLength(values, name, 1);
    shape.by.push(name);
  }
  return { rows, shape };
}

/** Equal for equal shapes. */
export function describeShape(shape: Shape): string {
  const by = shape.by.toSorted().map((name) => `by ${JSON.stringify(name)}`);
  return [shape.labelMatrix ? 'soft labels' : 'labels', ...OPTIONAL.filter((name) => shape[name]), ...by].join(', ');
}
