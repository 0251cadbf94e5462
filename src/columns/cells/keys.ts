import { isBigIntArray, isTypedArray, type TypedArray } from '../../arrays.js';
import { option, quote, RanksumError } from '../../errors.js';
import { TextBuilder } from '../../kernel/keys/text.js';
import { numberEntries, numberRows, numberValues } from '../distinct.js';
import { matrixOfLists } from '../label-matrix.js';
import type { Key, KeyColumn } from '../types.js';
import { type Flaw, FlawList, INVALID, MISSING, withFlaws } from './flaws.js';
import { type Ids, strictText, trimmedIds } from './id-text.js';
import { narrowest, pick } from './integers.js';
import { groupOfText, labelOfText, sliceOfText } from './key-text.js';
import { plainInteger } from './number-text.js';
import { shortestFloat32 } from './shown.js';
import {
  type AnyCells,
  type Cells,
  type CodedCells,
  type ColumnRequest,
  countCells,
  ERROR_CODES,
  type TextCells,
} from './types.js';

type Role = ColumnRequest['role'];

/** How a column's cells are read. */
interface Reading extends Pick<Cells, 'float32' | 'decimalComma'> {
  role: Role;
  keepMissing: boolean;
  /** Where the column is lenient. */
  flaws?: FlawList;
}

/** Stands for a cell whose bytes are not UTF-8. */
const NOT_TEXT = Symbol();

/** The cells in the narrowest array that holds them, if all are 32-bit integers. */
function toIntegers(values: ArrayLike<unknown>, role: Role): Uint8Array | Int32Array | undefined {
  let integers: Uint8Array | Int32Array = new Uint8Array(values.length);
  let largest = 255;
  for (let row = 0; row < values.length; row++) {
    const cell = values[row];
    let value = NaN;
    if (typeof cell === 'number') value = cell;
    else if (typeof cell === 'string') value = plainInteger(cell);
    else if (typeof cell === 'bigint' || (typeof cell === 'boolean' && role === 'label')) value = Number(cell);
    if ((value | 0) !== value) return undefined;
    if (value >>> 0 > largest) {
      integers = new Int32Array(integers);
      largest = 2 ** 32;
    }
    integers[row] = value;
  }
  return integers;
}

/** Null for a missing value, and undefined for one that cannot be a key. */
function keyOf(cell: unknown, { role, float32, decimalComma }: Reading): Key | null | undefined {
  switch (typeof cell) {
    case 'string':
      if (role === 'group') return groupOfText(cell);
      return role === 'label' ? labelOfText(cell, decimalComma) : sliceOfText(cell);
    case 'number':
      if (Number.isNaN(cell)) return null;
      return float32 ? shortestFloat32(cell) : cell;
    case 'boolean':
      return role === 'label' ? Number(cell) : cell;
    case 'bigint':
      return cell;
    default:
      return cell === null || cell === undefined ? null : undefined;
  }
}

function flawOf(cell: unknown, isMissing: boolean, role: Role): Flaw {
  if (cell === NOT_TEXT) {
    const reason = `the text is not UTF-8: for a text file, set ${option('encoding')} to its own`;
    return { level: INVALID, code: 'INVALID_FILE', reason, option: 'encoding' };
  }
  const code = ERROR_CODES[role];
  if (!isMissing) return { level: INVALID, code, reason: `the ${role} is ${quote(cell)}, not a single value` };
  const spelling = typeof cell === 'string' && cell.trim() !== '' ? `: ${quote(cell)}` : '';
  return { level: MISSING, code, reason: `the ${role} is missing${spelling}` };
}

/** A cell's key. `row` is for the error, if it has none or must not be missing. */
function checkedKey(cell: unknown, reading: Reading, row: number): Key | null {
  const { role, keepMissing, flaws } = reading;
  const key = keyOf(cell, reading);
  if (key !== null && key !== undefined) return key;
  if (key === null && (role === 'slice' || (keepMissing && !(flaws && cell)))) return null;
  const describe = (): Flaw => flawOf(cell, key === null, role);
  if (flaws) {
    flaws.add(row, cell, describe);
    return null;
  }
  const { code, reason, option: name } = describe();
  throw new RanksumError(code, reason, { row, option: name });
}

/** Gives each row the flaw of the first row with its code, which alone has been read. */
function spreadFlaws({ flaws: list }: Reading, codes: Uint32Array, firstRows: number[]): void {
  const flaws = list?.flaws;
  if (flaws)
    flaws.codes = pick(
      Uint32Array.from(firstRows, (row) => flaws.codes[row]),
      codes,
    );
}

function cellAt(cells: Cells | TextCells, index: number): unknown {
  if ('values' in cells) return cells.values[index];
  const { bytes, offsets, codes } = cells.texts;
  const entry = codes ? codes[index] : index;
  return strictText(bytes, offsets[entry], offsets[entry + 1]) ?? NOT_TEXT;
}

function integersOf(values: ArrayLike<unknown>, role: Role): TypedArray | undefined {
  return narrowest(values) ?? (isBigIntArray(values) ? values : toIntegers(values, role));
}

/** Rows as integers, if all their keys are, and otherwise as codes. */
function columnOf(keys: (Key | null)[], codes: Uint32Array, role: Role): KeyColumn {
  const integers = toIntegers(keys, role);
  return integers ? pick(integers, codes) : { length: codes.length, values: keys, codes };
}

/** Labels and slices have few distinct values, so each is read once. */
function classesOfCells(cells: Cells | TextCells, reading: Reading): KeyColumn {
  const integers = 'values' in cells && integersOf(cells.values, reading.role);
  if (integers) return integers;
  const { codes, firstRows } = 'values' in cells ? numberValues(cells.values) : numberRows(cells.texts, reading.role);
  const keys = firstRows.map((row) => checkedKey(cellAt(cells, row), reading, row));
  spreadFlaws(reading, codes, firstRows);
  return columnOf(keys, codes, reading.role);
}

/** What has been made of each dictionary so far, by role. Labels and slices are read only once a row holds them. */
const translations = new WeakMap<object, Partial<Record<Role, unknown>>>();

function translationOf<Made>(dictionary: object, role: Role, make: () => Made): Made {
  const byRole = translations.get(dictionary) ?? {};
  translations.set(dictionary, byRole);
  byRole[role] ??= make();
  return byRole[role] as Made;
}

/** With this many rows for each entry, reading a whole dictionary costs less than finding the entries in use. */
const ROWS_PER_ENTRY = 64;

/** Slices keep their codes, since they are numbered later in any case. Undefined where some entry is no key. */
function slicesOfCodes({ dictionary, codes }: CodedCells, reading: Reading): KeyColumn | undefined {
  const length = countCells(dictionary);
  if (ROWS_PER_ENTRY * length > codes.length) return undefined;
  const values = Array.from({ length }, (_, entry) => keyOf(cellAt(dictionary, entry), reading));
  return values.every((key) => key !== undefined) ? { length: codes.length, values, codes } : undefined;
}

function classesOfCodes({ dictionary, codes: entries }: CodedCells, reading: Reading): KeyColumn {
  const slices = reading.role === 'slice' && slicesOfCodes({ dictionary, codes: entries }, reading);
  if (slices) return slices;
  const known = translationOf(dictionary, reading.role, (): (Key | null)[] => []);
  const { codes, firstRows } = numberEntries(entries);
  const keys = firstRows.map((row) => {
    const entry = entries[row];
    // A missing value is read again, since that may be an error this time.
    known[entry] ??= checkedKey(cellAt(dictionary, entry), reading, row);
    return known[entry];
  });
  spreadFlaws(reading, codes, firstRows);
  return columnOf(keys, codes, reading.role);
}

/** Every cell as an id. One that is none becomes empty, and is reported only if a row holds it. */
function idsOf(cells: Cells | TextCells, reading: Reading): Ids | TypedArray {
  if ('texts' in cells) return trimmedIds(cells.texts);
  const { values } = cells;
  const integers = integersOf(values, 'group');
  if (integers) return integers;
  const texts = new TextBuilder(values.length);
  for (let index = 0; index < values.length; index++) {
    texts.addValue(keyOf(values[index], reading), index, 'group');
  }
  return { ids: texts.column(), hasEmpty: true };
}

function groupsOf(cells: Cells | TextCells, codes: Uint32Array | undefined, reading: Reading): KeyColumn {
  const made = codes ? translationOf(cells, 'group', () => idsOf(cells, reading)) : idsOf(cells, reading);
  if (isTypedArray(made)) return codes ? pick(made, codes) : made;
  const { ids, hasEmpty } = made;
  const { offsets } = ids;
  const { length } = codes ?? ids;
  for (let row = 0; hasEmpty && row < length; row++) {
    const entry = codes ? codes[row] : row;
    if (offsets[entry] === offsets[entry + 1]) checkedKey(cellAt(cells, entry), reading, row);
  }
  return codes ? { ...ids, length, codes } : ids;
}

/**
 * The keys of a label, group or slice column: integers in a typed array or else, for groups, a TextColumn and, for the
 * others, a CodedColumn. An error's row counts from the first cell.
 */
export function toKeys(given: AnyCells, request: ColumnRequest, keepAllMissing: boolean): KeyColumn {
  const { role, classes, keepMissing = keepAllMissing } = request;
  if (classes) return matrixOfLists(given, classes, keepMissing, request.lenient);
  const cells = 'dictionary' in given ? given.dictionary : given;
  const flaws = request.lenient ? new FlawList(countCells(given)) : undefined;
  const reading = {
    role,
    keepMissing,
    flaws,
    decimalComma: cells.decimalComma,
    float32: 'values' in cells && cells.float32,
  };
  const codes = 'dictionary' in given ? given.codes : undefined;
  if (role === 'group') return withFlaws(groupsOf(cells, codes, reading), flaws?.flaws);
  const keys = 'dictionary' in given ? classesOfCodes(given, reading) : classesOfCells(given, reading);
  return withFlaws(keys, flaws?.flaws);
}
