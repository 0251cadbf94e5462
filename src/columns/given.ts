// Checks the columns that a caller gives, before any of their values is looked at.
import { isTypedArray } from '../arrays.js';
import { type ErrorCode, option, quote, RanksumError } from '../errors.js';
import type { Column, GivenColumns, NumberColumn, TargetColumns } from './types.js';

const NAMES = ['labels', 'scores', 'predicted', 'weights', 'groups', 'units', 'items', 'by'];

const CODES = new Map<string, ErrorCode>([
  ['scores', 'INVALID_SCORE'],
  ['weights', 'INVALID_WEIGHT'],
]);

export function isColumn(value: unknown): value is Column {
  return Array.isArray(value) || isTypedArray(value);
}

function asColumn(value: unknown, column: string): Column {
  if (isColumn(value)) return value;
  const reason = `expected an array or a typed array, found ${quote(value)}`;
  throw new RanksumError(CODES.get(column) ?? 'INVALID_LABEL', reason, { column });
}

/** Whether a column is a list of a matrix's rows. */
export function isNested(column: unknown): column is readonly (Column | null)[] {
  return Array.isArray(column) && isColumn(column.find((row) => row !== null && row !== undefined));
}

/** A list of rows as one row-major array. A missing row is a row of missing values. */
function flatten(rows: readonly (Column | null)[], width: number, column: string): Column {
  if (width === 1) {
    const reason = `found a list in each row: for a column per class, set ${option('classes')}`;
    throw new RanksumError(CODES.get(column) ?? 'INVALID_LABEL', reason, { column, row: 0 });
  }
  // Rows that are all f32 stay f32, since a threshold is rounded as the scores are.
  const narrow = rows.every((row) => isTypedArray(row) && row[Symbol.toStringTag] === 'Float32Array');
  const flat = (narrow ? new Float32Array(rows.length * width) : new Array(rows.length * width).fill(NaN)) as unknown[];
  for (const [row, values] of rows.entries()) {
    if (values === null || values === undefined) continue;
    if (!isColumn(values) || values.length !== width) {
      const found = isColumn(values) ? values.length : quote(values);
      const reason = `expected a list of ${width} values, one per class, but found ${found}`;
      throw new RanksumError('LENGTH_MISMATCH', reason, { column, row });
    }
    for (let index = 0; index < width; index++) flat[row * width + index] = values[index];
  }
  return flat as Column;
}

/** A Map has no properties, so it would pass for no columns at all. */
function checkNamed(value: unknown, expected: string): void {
  if (typeof value === 'object' && value !== null && !(Symbol.iterator in value)) return;
  throw new RanksumError('INVALID_OPTION', `expected ${expected}, found ${quote(value)}`);
}

function checkNames(columns: GivenColumns): void {
  checkNamed(columns, 'columns such as { labels, scores }');
  if (columns.by) checkNamed(columns.by, 'by to be a plain object of columns, such as { country }');
  const unknown = Object.keys(columns).find((name) => !NAMES.includes(name));
  if (unknown === undefined) return;
  const advice = `the columns are ${NAMES.join(', ')}. For a table with other names, set ${option('label')}`;
  throw new RanksumError('INVALID_OPTION', `unknown column ${quote(unknown)}: ${advice}`);
}

/**
 * One model's columns, checked to be arrays of one length. `width` is the number of scores in a row.
 * With `mayBeMatrix`, the labels may be as many.
 */
export function targetColumnsOf(given: GivenColumns, width: number, mayBeMatrix: boolean): TargetColumns {
  checkNames(given);
  const flat = (values: unknown, column: string): Column =>
    isNested(values) ? flatten(values, width, column) : asColumn(values, column);
  const labels = mayBeMatrix ? flat(given.labels, 'labels') : asColumn(given.labels, 'labels');
  const scores = given.scores === undefined ? undefined : flat(given.scores, 'scores');
  const labelMatrix = mayBeMatrix && width > 1 && labels.length === scores?.length && labels.length % width === 0;
  const count = labelMatrix ? labels.length / width : labels.length;

  const measured = (value: unknown, column: string, each = 1): Column => {
    const values = asColumn(value, column);
    if (values.length === count * each) return values;
    const needed = each > 1 ? `${count} labels and ${each} classes need ${count * each}` : `there are ${count} labels`;
    const isMatrix = column === 'scores' && each === 1 && values.length > 0 && values.length % count === 0;
    const hint = isMatrix ? ': give a matrix as one flat array, with the classes option' : '';
    const place = { column, row: Math.min(count, Math.floor(values.length / each)) };
    throw new RanksumError('LENGTH_MISMATCH', `found ${values.length} values, but ${needed}${hint}`, place);
  };
  const optional = (name: 'predicted' | 'weights' | 'groups' | 'units' | 'items'): Column | undefined =>
    given[name] === undefined ? undefined : measured(given[name], name);
  return {
    count,
    labels,
    scores: [scores && (measured(scores, 'scores', width) as NumberColumn)],
    predicted: [optional('predicted')],
    halfPrecision: [isTypedArray(scores) && String(scores[Symbol.toStringTag]) === 'Float16Array'],
    weights: optional('weights') as NumberColumn | undefined,
    groups: optional('groups'),
    units: optional('units'),
    items: optional('items'),
    by: given.by
      ? Object.fromEntries(Object.entries(given.by).map(([name, values]) => [name, measured(values, name)]))
      : {},
  };
}
