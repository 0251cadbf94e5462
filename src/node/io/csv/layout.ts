// How the rows of a delimited file are read: its dialect, its decimal mark, and the fields of the job's columns.
import { isAmbiguous } from '../../../columns/number-text.js';
import { FieldNames, folded, MAX_NAMES_LISTED } from '../../../columns/paths.js';
import { type ColumnRequest, readsNumbers } from '../../../columns/request.js';
import { option, RanksumError } from '../../../errors.js';
import type { Dialect, RecordRules } from '../../../kernel/text/tokens.js';
import { type Binding, bindColumns, findColumn, listBound, unknownColumn } from '../bindings.js';
import type { Input } from '../inputs.js';
import type { TextBlock } from '../text/blocks.js';
import type { ReadOptions } from '../types.js';
import { type FoundTable, findTable, isNumber } from './header.js';
import { firstRecord, type LineSample, type TextHead } from './sample.js';

export interface CsvLayout extends Dialect, RecordRules {
  decimalComma: boolean;
  bindings: Binding[];
  /** The lines of the head that are above the first row. */
  linesAbove: number;
}

export interface CsvPart extends TextBlock, CsvLayout {
  format: 'csv';
}

/** The first line of a title that would be read as data if it stood below the header, or −1. */
function findDataRow(title: string[], { sample, names }: FoundTable, used: number[], numeric: number[]): number {
  return title.findIndex((line) => {
    const row = firstRecord(line, sample.dialect.delimiter, sample.dialect.quote);
    if (row.length !== names.length || used.length === 0) return false;
    // Export details such as "Rows,500" fit a table of two columns, so there every value must be a number.
    const mustBeNumbers = names.length > 2 && numeric.length > 0 ? numeric : used;
    return mustBeNumbers.every((field) => isNumber(row[field])) && used.every((field) => row[field] !== '');
  });
}

/** Whether numbers have a decimal comma. It only decides what 1,234 and 1.234 mean: 0,5 and 0.5 are always read. */
function hasDecimalComma(sample: LineSample, numeric: number[]): boolean {
  const commas = sample.texts(numeric, ',').filter((text) => !text.includes('.'));
  if (commas.some((text) => /^[^,]*,[^,]*$/.test(text) && isNumber(text))) return true;
  const mayBeFractions = sample.dialect.delimiter === ';' && commas.some((text) => isAmbiguous(text, false));
  return mayBeFractions && sample.texts(numeric, '.').length === 0;
}

/** What to try where a column is not among a table's names. */
function adviceOn({ names }: FoundTable, { header }: ReadOptions): string {
  if (!header) return '; without a header, columns go by number';
  if (names.some((name) => name.includes('\ufffd'))) return `; the header is not UTF-8, so set ${option('encoding')}`;
  return names.length === 1 ? `; if its fields have another separator, set ${option('delimiter')}` : '';
}

/** Whether what was taken for the header is more likely a row: it has a number, or a value that recurs below it. */
function looksLikeRow({ names, sample }: FoundTable, columns: readonly ColumnRequest[]): boolean {
  const wanted = columns.map(({ name }) => folded(name));
  if (names.some((name) => !isNumber(name) && wanted.includes(folded(name)))) return false;
  const recurs = (name: string, field: number): boolean => name !== '' && sample.texts([field], name).includes(name);
  return names.some(isNumber) || names.slice(0, MAX_NAMES_LISTED).some(recurs);
}

/** The usual error lists the names that were found, which here would be somebody's data. */
function noHeader(column: string, { names }: FoundTable, { mayDiffer }: ReadOptions): RanksumError {
  const remedy = mayDiffer ? `name this input in ${option('headerless')}` : `set ${option('header', 'false')}`;
  const reason = `no such column, and the first row, of ${names.length} fields, looks like data: if the file has no header, ${remedy} and give the columns by number`;
  return new RanksumError('INVALID_FILE', reason, { column });
}

export function findLayout({ lines, line }: TextHead, input: Input, options: ReadOptions): CsvLayout {
  const { columns } = options;
  const table = findTable(lines, input, options);
  const { names, sample, titleLines, linesAbove } = table;
  if (!table.isWhole && lines.some((text) => text.includes('\0'))) {
    const reason = `this is a binary file of an unknown format; if it is UTF-16 text, set ${option('encoding', 'utf-16le')}`;
    throw new RanksumError('INVALID_FILE', reason);
  }
  const known = new FieldNames(names);
  const lacking = columns.filter(({ name }) => !findColumn(name, known, input));
  const isRow = options.header && lacking.length > 0 && looksLikeRow(table, columns);
  const required = lacking.length === columns.length ? lacking[0] : lacking.find(({ optional }) => !optional);
  if (isRow && required) throw noHeader(required.name, table, options);
  const advice = adviceOn(table, options);
  const bindings = bindColumns(columns, names, input, advice).map((binding) =>
    isRow && 'found' in binding ? { constant: null, found: [] } : binding,
  );
  // A cell of text can hold a list of numbers, but nothing with names or further lists in it.
  for (const [index, { path }] of listBound(bindings)) {
    if (!path?.some((step, depth) => depth > 0 || typeof step === 'string')) continue;
    if (!columns[index].optional) throw unknownColumn(columns[index].name, names, input, advice);
    bindings[index] = { constant: null, found: names };
  }

  const used = listBound(bindings).map(([, { field }]) => field);
  const numeric = listBound(bindings).flatMap(([index, { field }]) => (readsNumbers(columns[index]) ? field : []));
  const stray = findDataRow(lines.slice(0, titleLines), table, used, numeric);
  if (stray >= 0) {
    const reason = `this looks like a row of data, but the header is below it, on line ${line + titleLines}`;
    throw new RanksumError('INVALID_FILE', reason, { line: line + stray });
  }

  const decimalComma = hasDecimalComma(sample, numeric);
  return { ...sample.dialect, fieldCount: names.length, decimalComma, bindings, linesAbove };
}
