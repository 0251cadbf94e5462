// Finds a table's separator, header row and decimal mark from the start of its file.

import { isAmbiguous, numberOfText, trimField } from '../../../columns/cells/number-text.js';
import { isNumeric } from '../../../columns/cells/types.js';
import { quote, RanksumError } from '../../../errors.js';
import { bindColumns, fieldsOf, folded } from '../bindings.js';
import type { Input } from '../inputs.js';
import type { Head } from '../text/head.js';
import type { Binding, ReadOptions } from '../types.js';
import { isBlank, rowParser } from './parse.js';

/** The comma is last because it also occurs in numbers: 1;0,5 has two fields. */
const DELIMITERS = ['\t', ';', '|', ','];
const MAX_TITLE_LINES = 100;

export interface CsvLayout {
  delimiter: string;
  fieldCount: number;
  decimalComma: boolean;
  bindings: Binding[];
}

interface Table {
  delimiter: string;
  names: string[];
  /** The lines of the head above the first data row. */
  linesAbove: number;
}

function delimitersOf(asked: string | undefined, firstLine: string): string[] {
  if (asked === undefined) {
    const declared = /^"?sep=([\t -~])"?\s*$/i.exec(firstLine)?.[1];
    return declared === undefined ? DELIMITERS : [declared];
  }
  // A tab is hard to type into a command.
  const delimiter = asked === '\\t' || asked === 'tab' ? '\t' : asked;
  if (/^[^"\r\n\0\x80-\uffff]$/.test(delimiter)) return [delimiter];
  throw new RanksumError('INVALID_OPTION', `delimiter must be one ASCII character but a quote, not ${quote(asked)}`);
}

function sampleOf(lines: string[], delimiter: string): string[][] {
  return rowParser(delimiter)(lines.join('\n')).data.filter((row) => !isBlank(row));
}

function isNumber(text: string | undefined): boolean {
  return text !== undefined && !Number.isNaN(numberOfText(text));
}

/** The first line that names every column or, for the error that follows, the one that comes nearest. */
function findHeader(lines: string[], delimiters: string[], wanted: string[]): Table & { titleLines: number } {
  let best = { delimiter: delimiters[0], names: [] as string[], titleLines: 0, linesAbove: 0, matches: -1 };
  for (let index = 0; index < Math.min(lines.length, MAX_TITLE_LINES); index++) {
    // A quoted name may run over several lines.
    const text = lines.slice(index, index + (lines[index].includes('"') ? MAX_TITLE_LINES : 1)).join('\n');
    for (const delimiter of delimiters) {
      const [row = ['']] = rowParser(delimiter, 1)(text).data;
      if (isBlank(row)) continue;
      const names = row.map(trimField);
      const found = new Set(names.map(folded));
      const matches = wanted.filter((name) => found.has(name)).length;
      const isWider = names.length > best.names.length && (index === best.titleLines || !names.some(isNumber));
      if (matches > best.matches || (matches === best.matches && isWider)) {
        best = { delimiter, names, titleLines: index, linesAbove: index + row.join('').split('\n').length, matches };
      }
    }
    if (best.matches === wanted.length) break;
  }
  return best;
}

/** Without a header, the separator is the first that gives most rows the same two or more fields. */
function findColumns(lines: string[], delimiters: string[]): Table {
  const linesAbove = /^"?sep=/i.test(lines[0]) ? 1 : 0;
  const tables = delimiters.map((delimiter) => {
    const rows = sampleOf(lines.slice(linesAbove), delimiter);
    const names = (rows[0] ?? []).map((_, index) => String(index + 1));
    const fits = names.length > 1 && 2 * rows.filter((row) => row.length === names.length).length > rows.length;
    return { delimiter, names, linesAbove, fits };
  });
  return tables.find(({ fits }) => fits) ?? tables[tables.length - 1];
}

/** The first line of a title that would be read as data if it stood below the header, or −1. */
function findDataRow(title: string[], { delimiter, names }: Table, bindings: Binding[], numeric: number[]): number {
  const used = fieldsOf(bindings);
  return title.findIndex((line) => {
    const [row = []] = rowParser(delimiter)(line).data;
    if (row.length !== names.length || used.length === 0) return false;
    // Export details such as "Rows,500" fit a table of two columns, so there every value must be a number.
    const mustBeNumbers = names.length > 2 && numeric.length > 0 ? numeric : used;
    return mustBeNumbers.every((field) => isNumber(row[field])) && used.every((field) => row[field] !== '');
  });
}

/** Whether numbers have a decimal comma. It only decides what 1,234 and 1.234 mean: 0,5 and 0.5 are always read. */
function hasDecimalComma(numbers: string[], delimiter: string): boolean {
  const commas = numbers.filter((text) => text.includes(',') && !text.includes('.'));
  if (commas.some((text) => /^[^,]*,[^,]*$/.test(text) && isNumber(text))) return true;
  const hasPoint = numbers.some((text) => text.includes('.'));
  return delimiter === ';' && !hasPoint && commas.some((text) => isAmbiguous(text, false));
}

export function findLayout(
  { lines, line }: Head,
  input: Input,
  options: ReadOptions,
): CsvLayout & { linesAbove: number } {
  const { columns, header } = options;
  const delimiters = delimitersOf(options.delimiter, lines[0]);
  const folders = [...input.partition.keys()].map(folded);
  const wanted = columns.map(({ name }) => folded(name)).filter((name) => !folders.includes(name));
  const table = header ? findHeader(lines, delimiters, wanted) : { ...findColumns(lines, delimiters), titleLines: 0 };
  const { delimiter, names, linesAbove } = table;

  let advice = '';
  if (!header) advice = '; without a header, columns go by number';
  else if (names.some(isNumber)) advice = '; if the file has no header, say so and give the columns by number';
  else if (names.length === 1) advice = '; if its fields have another separator, give the delimiter';
  const bindings = bindColumns(columns, names, input, advice);

  const fields = fieldsOf(bindings.filter((_, index) => isNumeric(columns[index])));
  const stray = findDataRow(lines.slice(0, table.titleLines), table, bindings, fields);
  if (stray >= 0) {
    const reason = `this looks like a row of data, but the header is below it, on line ${line + table.titleLines}`;
    throw new RanksumError('INVALID_FILE', reason, { line: line + stray });
  }

  const numbers = sampleOf(lines.slice(linesAbove), delimiter).flatMap((row) => fields.map((at) => row[at] ?? ''));
  const decimalComma = hasDecimalComma(numbers, delimiter);
  return { delimiter, fieldCount: names.length, decimalComma, bindings, linesAbove };
}
