// Checks the columns that a caller gives, before any of their values is looked at.

import { bytesIn, filled, isBytes, isTypedArray, type TypedArray } from '../arrays.js';
import { type ErrorCode, option, quote, RanksumError } from '../errors.js';
import { isListVector, readArrowVector } from './arrow.js';
import { isArrowVector } from './arrow-types.js';
import { joinArrays } from './concatenate.js';
import { numberValues } from './distinct.js';
import { INVALID, refuseFlaws } from './flaws.js';
import { labelOfText } from './key-text.js';
import { parseLabelLists, toFlag } from './label-matrix.js';
import { ADVICE_ON_LISTS } from './labels.js';
import { isColumn } from './lists.js';
import { toIntegers } from './number-text.js';
import { SCORES, SOFT_TARGETS, toFloats, WEIGHTS } from './numbers.js';
import { Time, timeText } from './time/time.js';
import type { Column, Columns, GivenKeys, Key, TargetColumns } from './types.js';
import { listValues } from './values.js';
import type { Precision, Vector } from './vector.js';
import {
  areEven,
  floatPrecision,
  floatStore,
  isPlainNumbers,
  NUMBER,
  numberVector,
  objectVector,
  pick,
  toVector,
} from './vector.js';

const NAMES = ['labels', 'scores', 'predicted', 'weights', 'groups', 'units', 'items', 'by'];

const CODES = new Map<string, ErrorCode>([
  ['scores', 'INVALID_SCORE'],
  ['weights', 'INVALID_WEIGHT'],
]);

const NARROW_FLOATS: Record<string, Precision> = { Float32Array: 4, Float16Array: 2 };

/** The precision of a list's numbers. */
export function listPrecision(list: unknown): Precision {
  if (isArrowVector(list)) return list.length === 0 ? 8 : floatPrecision(readArrowVector(list.slice(0, 1))[0].store);
  return (isTypedArray(list) && NARROW_FLOATS[list[Symbol.toStringTag]]) || 8;
}

/** A typed array as it is, with no copy unless it is of float16. A Buffer becomes a plain view, whose `slice` copies. */
export function typedVector(values: TypedArray): Vector {
  if (listPrecision(values) === 2) return toVector(floatStore(new Float32Array(values as Float32Array), 2));
  return numberVector(isBytes(values) ? bytesIn(values) : values);
}

/** A chunk's values as a caller might have given them. */
function plainValues(chunk: Vector): unknown[] {
  const { store } = chunk;
  const scale = 'meaning' in store && store.meaning.as === 'decimal' ? store.meaning.scale : undefined;
  return listValues(chunk).map((value) => {
    if (value instanceof Time) return timeText(value);
    if (scale === undefined || value === null) return value;
    return scale > 0 ? Number(value) : BigInt(value as string);
  });
}

/** A chunk's own numbers, if it has no null and each row is one number or, with a `width`, a list of that many. */
function storedNumbers({ store, picks, length }: Vector, width?: number): TypedArray | undefined {
  if (picks) return undefined;
  if (store.kind !== 'lists') return isPlainNumbers(store) ? store.values : undefined;
  const isEven = width !== undefined && width > 1 && store.offsets[0] === 0 && areEven(store, width);
  return isEven ? storedNumbers(store.items)?.subarray(0, length * width) : undefined;
}

/** An Arrow vector's values, with its nulls as missing ones. Anything else stays as it is. */
export function withoutArrow(value: unknown, width?: number): unknown {
  if (!isArrowVector(value)) return value;
  const chunks = readArrowVector(value);
  const runs = chunks.flatMap((chunk) => storedNumbers(chunk, width) ?? []);
  if (runs.length < chunks.length || runs.length === 0) return chunks.flatMap(plainValues);
  return runs.length === 1 ? runs[0] : joinArrays(runs);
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

/** A column, or a list of rows as one row-major array. A missing row is a row of missing values. */
function flatten(given: unknown, width: number, column: string): Column {
  const rows = asColumn(withoutArrow(given, width), column) as unknown[];
  if (!isNested(rows)) return rows as Column;
  if (width === 1) {
    const reason = `found a list in each row: for a column per class, set ${option('classes')}`;
    throw new RanksumError(CODES.get(column) ?? 'INVALID_LABEL', reason, { column, row: 0 });
  }
  // Rows that are all f32 stay f32, since a threshold is rounded as the scores are.
  const isSingle = rows.every((row) => listPrecision(row) === 4);
  const size = rows.length * width;
  const flat = (isSingle ? new Float32Array(size) : new Array(size).fill(NaN)) as unknown[];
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
function toLabelMatrix(given: unknown, classes: readonly string[], column: string): TypedArray {
  const values = asColumn(given, column);
  const isList = (value: unknown): boolean =>
    typeof value === 'string' ? toFlag(value) === undefined : isColumn(value);
  if (!isTypedArray(values) && values.some(isList)) {
    const { store, flaws } = parseLabelLists(objectVector(values), classes);
    refuseFlaws(flaws, INVALID, column);
    return store.values;
  }
  if (values.length % classes.length !== 0) {
    const reason = `found ${values.length} values, which do not make rows of ${classes.length} classes`;
    throw new RanksumError('LENGTH_MISMATCH', reason, { column });
  }
  return isTypedArray(values)
    ? values
    : filled(new Float64Array(values.length), (at) => toFlag(values[at]) ?? Number(values[at]));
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

/** The plain columns that were given. A matrix is one row-major array, and keys may still be Arrow vectors. */
type PlainColumns = { labels: Column } & Partial<
  Record<'scores' | 'predicted' | 'weights', Column> & Record<'groups' | 'units' | 'items', GivenKeys>
>;

/** What a job's settings say of the shape of its columns. */
interface Shaping {
  task: string;
  classes?: readonly string[];
}

/** Checks that one model's columns are arrays of `count` rows. With `mayBeMatrix`, a label may have a value for each class. */
export function checkColumns(given: Columns, { task, classes }: Shaping, mayBeMatrix: boolean) {
  checkNames(given);
  const width = classes?.length ?? 1;
  const multilabel = task === 'multilabel' ? classes : undefined;
  if (!mayBeMatrix && isNested(given.labels)) {
    const reason = `expected one label, found a list: ${ADVICE_ON_LISTS}`;
    throw new RanksumError('INVALID_LABEL', reason, { column: 'labels', row: 0 });
  }
  const labels = multilabel
    ? toLabelMatrix(given.labels, multilabel, 'labels')
    : flatten(given.labels, width, 'labels');
  const precision = listPrecision(given.scores);
  let scores = given.scores === undefined ? undefined : flatten(given.scores, width, 'scores');
  if (Array.isArray(scores) && precision < 8) scores = new Float32Array(scores.map((score) => score ?? Number.NaN));
  const isMatrix = multilabel || (mayBeMatrix && labels.length === scores?.length && labels.length % width === 0);
  const count = isMatrix ? labels.length / width : labels.length;

  const measured = <Values extends GivenKeys>(values: Values, column: string, each = 1): Values => {
    if (values.length === count * each) return values;
    const needed = each > 1 ? `${count} labels and ${each} classes need ${count * each}` : `there are ${count} labels`;
    const mayBeFlat = column === 'scores' && each === 1 && values.length > 0 && values.length % count === 0;
    const hint = mayBeFlat ? `: give a matrix as one flat array, with the ${option('classes')} option` : '';
    const place = { column, row: Math.min(count, Math.floor(values.length / each)) };
    throw new RanksumError('LENGTH_MISMATCH', `found ${values.length} values, but ${needed}${hint}`, place);
  };
  const keys = (value: unknown, column: string): GivenKeys =>
    measured(isArrowVector(value) ? value : asColumn(value, column), column);
  const columns: PlainColumns = { labels };
  if (scores) columns.scores = measured(scores, 'scores', width);
  if (given.predicted !== undefined && multilabel)
    columns.predicted = measured(toLabelMatrix(given.predicted, multilabel, 'predicted'), 'predicted', width);
  for (const name of ['predicted', 'weights'] as const)
    if (given[name] !== undefined) columns[name] ??= measured(asColumn(given[name], name), name);
  for (const name of ['groups', 'units', 'items'] as const)
    if (given[name] !== undefined) columns[name] = keys(given[name], name);
  const by = Object.fromEntries(Object.entries(given.by ?? {}).map(([name, values]) => [name, keys(values, name)]));
  return { count, columns, by, halfPrecision: precision === 2 };
}

/** Labels with each text in its one spelling. Unlike `parse`, this needs no kernel of keys, and keeps true and false. */
function toLabels(labels: Column, width: number): Vector {
  if (width > 1)
    return numberVector(isTypedArray(labels) ? labels : toFloats(labels, SOFT_TARGETS, width), NUMBER, width);
  const integers = isTypedArray(labels) ? labels : toIntegers(labels, false);
  if (integers) return typedVector(integers);
  if (!labels.some((label) => typeof label === 'string')) return objectVector(labels as Key[]);
  const { codes, firstRows } = numberValues(labels);
  const distinct = Array.from(firstRows, (row) => labels[row]);
  return pick(objectVector(distinct.map((label) => (typeof label === 'string' ? labelOfText(label) : label))), codes);
}

/** The columns of a function's call. Its groups are not yet parsed. */
export function targetColumnsFor(given: Columns, shaping: Shaping, mayBeMatrix: boolean): TargetColumns {
  const { count, columns, halfPrecision } = checkColumns(given, shaping, mayBeMatrix);
  const { labels, scores, predicted, weights } = columns;
  const groups = columns.groups && asColumn(columns.groups, 'groups');
  return {
    count,
    labels: toLabels(labels, labels.length / count),
    scores: [scores && toFloats(scores, SCORES, scores.length / count)],
    predicted: [predicted && toLabels(predicted, predicted.length / count)],
    halfPrecision: [halfPrecision],
    weights: weights && toFloats(weights, WEIGHTS),
    groups: groups && (isTypedArray(groups) ? typedVector(groups) : objectVector(groups)),
    by: {},
  };
}
