// The forms of a multilabel task's true and predicted labels. Each becomes a row-major matrix of rows × classes values.

import { type ErrorCode, option, quote, RanksumError } from '../errors.js';
import { type Flaw, FlawList, INVALID, isFlaw, MISSING } from './flaws.js';
import { labelOfText } from './key-text.js';
import { isMissing, plainKeys } from './keys.js';
import { describeStranger } from './labels.js';
import { inBrackets, splitItems, toList } from './lists.js';
import { cellGetter } from './values.js';
import { NUMBER, type Numbers, numberVector, type Vector } from './vector.js';

function toKey(item: unknown): unknown {
  if (typeof item === 'string') return labelOfText(item);
  return typeof item === 'boolean' || typeof item === 'bigint' ? Number(item) : item;
}

/** A value of a matrix: from 0 to 1, or NaN if it is missing. Undefined for anything else. */
export function toFlag(item: unknown): number | undefined {
  const key = toKey(item);
  if (isMissing(key)) return Number.NaN;
  return typeof key === 'number' && key >= 0 && key <= 1 ? key : undefined;
}

/** As bytes if every value is 0 or 1. */
function toMatrix(values: Float64Array, width: number): Vector<Numbers> {
  let flags = 0;
  while (values[flags] === 0 || values[flags] === 1) flags++;
  return numberVector(flags === values.length ? new Uint8Array(values) : values, NUMBER, width);
}

const invalid = (reason: string, code: ErrorCode = 'INVALID_LABEL'): Flaw => ({ level: INVALID, code, reason });

/** The items of a list as JSON, Python, NumPy, DuckDB or PostgreSQL writes it, or else those between bars or commas. */
function splitLabels(text: string, isClass: (item: string) => boolean): string[] | Flaw {
  const inner = inBrackets(text);
  const items = inner === undefined ? text.split(text.includes('|') ? '|' : ',') : splitItems(inner, isClass);
  if (!isClass(text)) return items;
  if (items[0] === text || !items.every(isClass)) return [text];
  // Nobody writes the class 1 with a decimal comma, as 1,0.
  return /^\d+,0$/.test(text)
    ? items
    : invalid(`${quote(text)} is both a class and a list of them: write lists as JSON`);
}

/** Gives a function that writes a cell to its row of the matrix. A cell names the row's classes, or has a 0 or 1 for each. */
function listReader(classes: readonly string[]): (cell: unknown, row: Float64Array) => Flaw | undefined {
  /** By a class's name, and by each other spelling of it that has been met. */
  const columns = new Map<unknown, number>(classes.map((name, column) => [name, column]));
  /** With just the classes 0 and 1, the list [0, 1] could be of either form. It is taken as a row of a matrix. */
  const neverNames = classes.every((name) => name === '0' || name === '1');
  let hadFlags: boolean | undefined;

  function findColumn(item: unknown): number | undefined {
    if (columns.has(item) || typeof item === 'object') return columns.get(item);
    const column = columns.get(String(item)) ?? columns.get(String(toKey(item)));
    if (column !== undefined) columns.set(item, column);
    return column;
  }

  function listItems(cell: unknown): unknown[] | Flaw {
    if (typeof cell === 'string') return splitLabels(cell.trim(), (item) => findColumn(item) !== undefined);
    const list = toList(cell);
    if (list) return Array.isArray(list) ? list : Array.from({ length: list.length }, (_, index) => list.at(index));
    const advice = `for a column per class, name them all in ${option('label')}`;
    return invalid(`expected a list of classes, found ${quote(cell)}: ${advice}`);
  }

  return (cell, row) => {
    const items = listItems(cell);
    if (isFlaw(items)) return items;
    const areFlags = items.length > 0 && items.every((item) => toFlag(item) !== undefined);
    const hasFlags = areFlags && items.length === classes.length;
    const places = hasFlags ? [] : items.map(findColumn);
    const areNames = !neverNames && !places.includes(undefined) && !(areFlags && items.length > 2);
    // One list of another form than the rest is more likely cut short than meant so.
    if (hasFlags && hadFlags === false)
      return invalid('this list has a 0 or 1 for each class, but earlier ones name their classes', 'LENGTH_MISMATCH');
    if (!hasFlags && (hadFlags || (areFlags && !areNames)))
      return invalid(
        `expected a list of ${classes.length} values, one per class, but found ${items.length}`,
        'LENGTH_MISMATCH',
      );
    hadFlags = hasFlags;
    if (places.includes(undefined)) return invalid(describeStranger(items[places.indexOf(undefined)], classes));
    for (let at = 0; at < items.length; at++) row[places[at] ?? at] = hasFlags ? (toFlag(items[at]) as number) : 1;
    return undefined;
  };
}

/** The matrix of a column of lists. */
export function parseLabelLists(vector: Vector, classes: readonly string[]): Vector<Numbers> {
  const { store, picks, length } = vector;
  const width = classes.length;
  if (store.kind === 'numbers' && store.width === width && !picks) return vector as Vector<Numbers>;
  const [cellAt, read] = [cellGetter(vector), listReader(classes)];
  const [matrix, own] = [new Float64Array(length * width), new Float64Array(width)];
  const advice = `write [] for a row with no class or, if that is what an empty cell means, set ${option('fill')} to [] for this column; for partly labelled rows, set ${option('missingLabels', 'skip')}`;
  const missing: Flaw = { level: MISSING, code: 'INVALID_LABEL', reason: `a label is missing: ${advice}` };
  // The same few sets of classes come again and again, so each sound text is read once.
  const firstStarts = new Map<unknown, number>();
  const flaws = new FlawList(length);
  for (let row = 0; row < length; row++) {
    const cell = cellAt(row);
    const earlier = typeof cell === 'string' ? firstStarts.get(cell) : undefined;
    if (earlier !== undefined) {
      matrix.copyWithin(row * width, earlier, earlier + width);
      continue;
    }
    const flaw = isMissing(toKey(cell)) ? missing : read(cell, own.fill(0));
    matrix.set(flaw ? own.fill(NaN) : own, row * width);
    if (own.includes(NaN)) flaws.add(row, flaw?.reason, () => flaw ?? missing);
    else if (typeof cell === 'string') firstStarts.set(cell, row * width);
  }
  return { ...toMatrix(matrix, width), flaws: flaws.flaws };
}

/** The matrix of a column per class, each with its name for an error. */
export function matrixOfColumns(columns: readonly [name: string, column: Vector][]): Vector<Numbers> {
  const width = columns.length;
  const matrix = new Float64Array(width * columns[0][1].length);
  for (const [index, [name, column]] of columns.entries()) {
    const values = plainKeys(column);
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      const flag = value === 0 || value === 1 ? value : toFlag(value);
      if (flag === undefined) {
        const reason = `expected 0 or 1 in a class's column, found ${quote(value)}`;
        throw new RanksumError('INVALID_LABEL', reason, { row, column: name });
      }
      matrix[row * width + index] = flag;
    }
  }
  return toMatrix(matrix, width);
}
