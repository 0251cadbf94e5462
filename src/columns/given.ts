// Checks the columns that a caller gives, before any of their values is looked at.

import { arrayLike, bytesIn, filled, isBytes, isTypedArray } from '../arrays.js';
import { type ErrorCode, option, quote, RanksumError } from '../errors.js';
import { isListVector, readArrowVector } from './arrow.js';
import { isArrowVector } from './arrow-types.js';
import { numberValues } from './distinct.js';
import { INVALID, refuseFlaws } from './flaws.js';
import { labelOfText } from './key-text.js';
import { parseLabelLists, toFlag } from './label-matrix.js';
import { ADVICE_ON_LISTS } from './labels.js';
import { toIntegers } from './number-text.js';
import { SCORES, SOFT_TARGETS, toFloats, WEIGHTS } from './numbers.js';
import { Time, timeText } from './time/time.js';
import type { Column, Columns, GivenKeys, Key, NumberColumn, TargetColumns } from './types.js';
import { listValues } from './values.js';
import {
  floatPrecision,
  isPlainNumbers,
  matrixStore,
  numberVector,
  objectStore,
  objectVector,
  pick,
  toVector,
  type Vector,
} from './vector.js';

const NAMES = ['labels', 'scores', 'predicted', 'weights', 'groups', 'units', 'items', 'by'];

const CODES = new Map<string, ErrorCode>([
  ['scores', 'INVALID_SCORE'],
  ['weights', 'INVALID_WEIGHT'],
]);

export function isColumn(value: unknown): value is Column {
  return Array.isArray(value) || isTypedArray(value);
}

/** What reading an Arrow vector has shown of its numbers. */
interface SeenPrecision {
  float32?: boolean;
  float16?: boolean;
}

/** A chunk's values as a caller might have given them. */
function plainValues(chunk: Vector): unknown[] {
  const { store } = chunk;
  const scale = 'meaning' in store && store.meaning.as === 'decimal' ? store.meaning.scale : undefined;
  return listValues(chunk).map((value) => {
    if (value instanceof Time) return timeText(value);
    return scale === undefined || value === null ? value : (scale > 0 ? Number : BigInt)(value as string);
  });
}

/** An Arrow vector's values, with its nulls as missing ones. Anything else stays as it is. */
export function withoutArrow(value: unknown, precision: SeenPrecision = {}): unknown {
  if (!isArrowVector(value)) return value;
  const chunks = readArrowVector(value);
  const bytes = chunks.length > 0 ? floatPrecision(chunks[0].store) : 8;
  Object.assign(precision, { float32: bytes < 8, float16: bytes === 2 });
  const runs = chunks.flatMap(({ store, picks }) => (isPlainNumbers(store) && !picks ? [store.values] : []));
  if (runs.length < chunks.length || runs.length === 0) return chunks.flatMap(plainValues);
  if (runs.length === 1) return runs[0];
  const values = arrayLike(runs[0], value.length);
  let at = 0;
  for (const run of runs) {
    values.set(run as never, at);
    at += run.length;
  }
  return values;
}

function asColumn(value: unknown, column: string): Column {
  const values = withoutArrow(value);
  if (isColumn(values)) return values;
  const reason = `expected an array or a typed array, found ${quote(value)}`;
  throw new RanksumError(CODES.get(column) ?? 'INVALID_LABEL', reason, { column });
}

/** Whether a column is a list of a matrix's rows. */
export function isNested(column: unknown): boolean {
  if (isArrowVector(column)) return isListVector(column);
  return Array.isArray(column) && isColumn(column.find((row) => row !== null && row !== undefined));
}

/** Whether a column or a matrix holds a number that cannot be a label. */
export function holdsFractions(column: unknown): boolean {
  const values = withoutArrow(column);
  if (isTypedArray(values) && !values[Symbol.toStringTag].startsWith('Float')) return false;
  const isFraction = (value: unknown): boolean =>
    typeof value === 'number' ? Math.abs(value % 1) > 0 : holdsFractions(value);
  return isColumn(values) && (values as readonly unknown[]).some(isFraction);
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

/** A multilabel task's labels as a matrix. A flat list of 0 and 1 is one already. */
function labelMatrixOf(given: unknown, classes: readonly string[], column: string): Column {
  const values = asColumn(given, column);
  const isFlat = (value: unknown): boolean =>
    typeof value === 'string' ? toFlag(value) !== undefined : !isColumn(value);
  if (isTypedArray(values) || values.every(isFlat)) {
    if (values.length % classes.length === 0) return values;
    const reason = `found ${values.length} values, which do not make rows of ${classes.length} classes`;
    throw new RanksumError('LENGTH_MISMATCH', reason, { column });
  }
  const { store, flaws } = parseLabelLists(toVector(objectStore(values)), classes);
  refuseFlaws(flaws, INVALID, column);
  return store.values;
}

/** A Map has no properties, so it would pass for no columns at all. */
function checkNamed(value: unknown, expected: string): void {
  if (typeof value === 'object' && value !== null && !(Symbol.iterator in value)) return;
  throw new RanksumError('INVALID_OPTION', `expected ${expected}, found ${quote(value)}`);
}

function checkNames(columns: Columns): void {
  checkNamed(columns, 'columns such as { labels, scores }');
  if (columns.by) checkNamed(columns.by, 'by to be a plain object of columns, such as { country }');
  const unknown = Object.keys(columns).find((name) => !NAMES.includes(name));
  if (unknown === undefined) return;
  const advice = `the columns are ${NAMES.join(', ')}. For a table with other names, set ${option('label')}`;
  throw new RanksumError('INVALID_OPTION', `unknown column ${quote(unknown)}: ${advice}`);
}

/** The plain columns, of `count` rows. A matrix is one row-major array, and keys are still as they were given. */
export interface CheckedColumns extends Partial<Record<'groups' | 'units' | 'items', GivenKeys>> {
  count: number;
  labels: Column;
  scores?: NumberColumn;
  predicted?: Column;
  weights?: NumberColumn;
  by: Record<string, GivenKeys>;
  halfPrecision: boolean;
}

/**
 * One model's columns, checked to be arrays of one length. `width` is the number of scores in a row.
 * With `mayBeMatrix`, the labels may be as many. With the classes of a multilabel task they are, and the predicted ones too.
 */
export function checkColumns(
  given: Columns,
  width: number,
  mayBeMatrix: boolean,
  multilabel?: readonly string[],
): CheckedColumns {
  checkNames(given);
  const flat = (value: unknown, column: string, precision: SeenPrecision = {}): Column => {
    const values = withoutArrow(value, precision);
    const joined = isNested(values) ? flatten(values as Column[], width, column) : asColumn(values, column);
    if (!precision.float32 || isTypedArray(joined)) return joined;
    return new Float32Array(joined.map((number) => (number ?? Number.NaN) as number));
  };
  if (!mayBeMatrix && isNested(given.labels)) {
    const reason = `expected one label, found a list: ${ADVICE_ON_LISTS}`;
    throw new RanksumError('INVALID_LABEL', reason, { column: 'labels', row: 0 });
  }
  const plainLabels = mayBeMatrix ? flat : asColumn;
  const labels = multilabel ? labelMatrixOf(given.labels, multilabel, 'labels') : plainLabels(given.labels, 'labels');
  const precision: SeenPrecision = {};
  const scores = given.scores === undefined ? undefined : flat(given.scores, 'scores', precision);
  const labelMatrix =
    multilabel || (mayBeMatrix && width > 1 && labels.length === scores?.length && labels.length % width === 0);
  const count = labelMatrix ? labels.length / width : labels.length;

  const measured = <Values extends GivenKeys>(values: Values, column: string, each = 1): Values => {
    if (values.length === count * each) return values;
    const needed = each > 1 ? `${count} labels and ${each} classes need ${count * each}` : `there are ${count} labels`;
    const isMatrix = column === 'scores' && each === 1 && values.length > 0 && values.length % count === 0;
    const hint = isMatrix ? `: give a matrix as one flat array, with the ${option('classes')} option` : '';
    const place = { column, row: Math.min(count, Math.floor(values.length / each)) };
    throw new RanksumError('LENGTH_MISMATCH', `found ${values.length} values, but ${needed}${hint}`, place);
  };
  const keys = (value: unknown, column: string): GivenKeys =>
    measured(isArrowVector(value) ? value : asColumn(value, column), column);
  const optional = (name: 'groups' | 'units' | 'items') =>
    given[name] === undefined ? undefined : keys(given[name], name);
  const { predicted, weights } = given;
  return {
    count,
    labels,
    scores: scores && (measured(scores, 'scores', width) as NumberColumn),
    predicted:
      predicted === undefined
        ? undefined
        : multilabel
          ? measured(labelMatrixOf(predicted, multilabel, 'predicted'), 'predicted', width)
          : measured(asColumn(predicted, 'predicted'), 'predicted'),
    halfPrecision: precision.float16 ?? (isTypedArray(scores) && String(scores[Symbol.toStringTag]) === 'Float16Array'),
    weights: weights === undefined ? undefined : (measured(asColumn(weights, 'weights'), 'weights') as NumberColumn),
    groups: optional('groups'),
    units: optional('units'),
    items: optional('items'),
    by: given.by
      ? Object.fromEntries(Object.entries(given.by).map(([name, values]) => [name, keys(values, name)]))
      : {},
  };
}

/** Labels as a vector, with each text in its one spelling. */
function toLabels(labels: Column, width: number, isSoft = false): Vector {
  if (width > 1) {
    const numbers = isTypedArray(labels) ? labels : isSoft ? toFloats(labels, SOFT_TARGETS, width) : toFlags(labels);
    return toVector(matrixStore(numbers, width));
  }
  const integers = isTypedArray(labels) ? labels : toIntegers(labels, false);
  if (integers) return numberVector(isBytes(integers) ? bytesIn(integers) : integers);
  if (!labels.some((label) => typeof label === 'string')) return objectVector(labels as Key[]);
  const { codes, firstRows } = numberValues(labels);
  const distinct = Array.from(firstRows, (row) => labels[row]);
  const keys = distinct.map((label) => (typeof label === 'string' ? labelOfText(label) : label));
  return pick(objectVector(keys), codes);
}

/** The values of a multilabel task's matrix as numbers. */
export function toFlags(values: readonly unknown[]): Float64Array {
  return filled(new Float64Array(values.length), (at) => toFlag(values[at]) ?? Number(values[at]));
}

/** The columns of a function's call. Its groups are not yet parsed. */
export function targetColumnsFor(
  given: Columns,
  { task, classes }: { task: string; classes?: readonly string[] },
  mayBeMatrix: boolean,
): TargetColumns {
  const [width, multilabel] = [classes?.length ?? 1, task === 'multilabel' ? classes : undefined];
  const { count, labels, scores, predicted, halfPrecision, weights, groups } = checkColumns(
    given,
    width,
    mayBeMatrix,
    multilabel,
  );
  const ids = groups && asColumn(groups, 'groups');
  return {
    count,
    labels: toLabels(labels, labels.length / count, !multilabel),
    scores: [scores && toFloats(scores, SCORES, width)],
    predicted: [predicted && toLabels(predicted, predicted.length / count)],
    halfPrecision: [halfPrecision],
    weights: weights && toFloats(weights, WEIGHTS),
    groups: ids && (isTypedArray(ids) ? numberVector(isBytes(ids) ? bytesIn(ids) : ids) : objectVector(ids)),
    by: {},
  };
}
