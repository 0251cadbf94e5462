// The forms of a multilabel task's true and predicted labels. Each becomes a row-major matrix of rows × classes values.

import { isBytes } from '../arrays.js';
import { option, quote, RanksumError } from '../errors.js';
import { FlawList, INVALID, MISSING } from './flaws.js';
import { labelOfText } from './key-text.js';
import { isMissing, plainKeys } from './keys.js';
import { toList } from './lists.js';
import { listValues } from './values.js';
import { matrixStore, type Numbers, toVector, type Vector } from './vector.js';

/** Bytes if every value is 0 or 1. A missing value is NaN. */
export type LabelMatrix = Uint8Array | Float64Array;

const ITEM = /\s*(?:("(?:[^"\\]|\\.)*")|'([^']*)'|([^,]+))\s*,?/gy;

/** The items of a list as JSON, Python, NumPy, DuckDB or PostgreSQL writes it, or else those between bars or commas. */
function itemsOfText(text: string, isClass: (item: string) => boolean): string[] {
  const inner = /^\[.*\]$|^\{.*\}$/s.test(text) ? text.slice(1, -1).trim() : undefined;
  const items = inner === undefined ? text.split(text.includes('|') ? '|' : ',') : itemsInBrackets(inner, isClass);
  if (!isClass(text)) return items;
  if (items[0] === text || !items.every(isClass)) return [text];
  // Nobody writes the class 1 with a decimal comma, as 1,0.
  if (/^\d+,0$/.test(text)) return items;
  throw new RanksumError('INVALID_LABEL', `${quote(text)} is both a class and a list of them: write lists as JSON`);
}

export function itemsInBrackets(inner: string, isClass: (item: string) => boolean): string[] {
  if (inner !== '' && !/[,"']/.test(inner) && !isClass(inner)) return inner.split(/\s+/);
  return Array.from(inner.matchAll(ITEM), ([, double, single, bare]) => single ?? bare ?? unquoted(double));
}

function unquoted(text: string): string {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function keyOf(item: unknown): unknown {
  if (typeof item === 'string') return labelOfText(item);
  return typeof item === 'boolean' || typeof item === 'bigint' ? Number(item) : item;
}

/** A value of a matrix: from 0 to 1, or NaN if it is missing. Undefined for anything else. */
export function toFlag(item: unknown): number | undefined {
  const key = keyOf(item);
  if (isMissing(key)) return Number.NaN;
  return typeof key === 'number' && key >= 0 && key <= 1 ? key : undefined;
}

function narrowed(matrix: Float64Array): LabelMatrix {
  for (let index = 0; index < matrix.length; index++) if (matrix[index] !== 0 && matrix[index] !== 1) return matrix;
  return new Uint8Array(matrix);
}

/** Reads cells that each hold a list: of the names of the row's classes, or of a 0 or 1 for every class. */
class ListReader {
  readonly #classes: readonly string[];
  /** By a class's name, and by each other spelling of it that has been met. */
  readonly #columns = new Map<unknown, number>();
  /** With just the classes 0 and 1, the list [0, 1] could be of either form. It is taken as a row of a matrix. */
  readonly #neverNames: boolean;
  #hasFlags: boolean | undefined;

  constructor(classes: readonly string[]) {
    this.#classes = classes;
    for (const [column, name] of classes.entries()) this.#columns.set(name, column);
    this.#neverNames = classes.every((name) => name === '0' || name === '1');
  }

  #columnOf(item: unknown): number | undefined {
    const known = this.#columns.get(item);
    if (known !== undefined || typeof item === 'object') return known;
    const column = this.#columns.get(String(item)) ?? this.#columns.get(String(keyOf(item)));
    if (column !== undefined) this.#columns.set(item, column);
    return column;
  }

  #itemsOf(cell: unknown): unknown[] {
    if (typeof cell === 'string') return itemsOfText(cell.trim(), (item) => this.#columnOf(item) !== undefined);
    const list = toList(cell);
    if (list) return Array.isArray(list) ? list : Array.from({ length: list.length }, (_, index) => list.at(index));
    const advice = `for a column per class, name them all in ${option('label')}`;
    throw new RanksumError('INVALID_LABEL', `expected a list of classes, found ${quote(cell)}: ${advice}`);
  }

  /** Writes a cell's row into the matrix, from `start` on. */
  read(cell: unknown, matrix: Float64Array, start: number): void {
    const items = this.#itemsOf(cell);
    const width = this.#classes.length;
    const isFlags = items.length > 0 && items.every((item) => toFlag(item) !== undefined);
    const hasFlags = isFlags && items.length === width;
    const columns = hasFlags ? [] : items.map((item) => this.#columnOf(item));
    const isNames = !this.#neverNames && !columns.includes(undefined) && !(isFlags && items.length > 2);
    // One list of another form than the rest is more likely cut short than meant so.
    if (hasFlags ? this.#hasFlags === false : this.#hasFlags || (isFlags && !isNames)) {
      const reason = hasFlags
        ? 'this list has a 0 or 1 for each class, but earlier ones name their classes'
        : `expected a list of ${width} values, one per class, but found ${items.length}`;
      throw new RanksumError('LENGTH_MISMATCH', reason);
    }
    this.#hasFlags = hasFlags;
    for (let index = 0; index < items.length; index++) {
      const column = hasFlags ? index : columns[index];
      if (column === undefined) {
        const listed = `${this.#classes.slice(0, 10).map(quote).join(', ')}${width > 10 ? ', …' : ''}`;
        throw new RanksumError('INVALID_LABEL', `the label ${quote(items[index])} is not one of the classes ${listed}`);
      }
      matrix[start + column] = hasFlags ? (toFlag(items[index]) as number) : 1;
    }
  }
}

/** The matrix of a column of lists. */
export function parseLabelLists(vector: Vector, classes: readonly string[]): Vector<Numbers> {
  const { store, picks, length } = vector;
  if (store.kind === 'numbers' && store.width === classes.length && !picks) return vector as Vector<Numbers>;
  const values = listValues(vector);
  const width = classes.length;
  const matrix = new Float64Array(values.length * width);
  const reader = new ListReader(classes);
  const flaws = new FlawList(values.length);
  // The same few sets of classes come again and again, so each text is read once.
  const firstStarts = new Map<string, number>();
  for (let row = 0, start = 0; row < values.length; row++, start += width) {
    const cell = values[row];
    const earlier = typeof cell === 'string' ? firstStarts.get(cell) : undefined;
    try {
      if (earlier !== undefined) matrix.copyWithin(start, earlier, earlier + width);
      else if (isMissing(keyOf(cell))) matrix.fill(Number.NaN, start, start + width);
      else reader.read(cell, matrix, start);
      if (typeof cell === 'string' && earlier === undefined) firstStarts.set(cell, start);
    } catch (error) {
      if (!(error instanceof RanksumError)) throw error;
      matrix.fill(Number.NaN, start, start + width);
      flaws.add(row, cell, () => ({ level: INVALID, code: error.code, reason: error.wording }));
    }
  }
  const narrow = narrowed(matrix);
  const advice = `write [] for a row with no class or, if that is what an empty cell means, set ${option('fill')} to [] for this column; for partly labelled rows, set ${option('missingLabels', 'skip')}`;
  for (let index = 0; !isBytes(narrow) && index < matrix.length; index++) {
    const row = Math.floor(index / width);
    if (Number.isNaN(matrix[index]) && !flaws.flaws?.codes[row])
      flaws.add(row, null, () => ({ level: MISSING, code: 'INVALID_LABEL', reason: `a label is missing: ${advice}` }));
  }
  return { length, store: matrixStore(narrow, width), flaws: flaws.flaws };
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
  return toVector(matrixStore(narrowed(matrix), width));
}
