// Finds a table's separator, header row and decimal mark from the start of its file.

import { isAmbiguous, numberOfText, trimField } from '../../../columns/number-text.js';
import { folded } from '../../../columns/paths.js';
import { readsNumbers } from '../../../columns/request.js';
import { option, printable, quote, RanksumError } from '../../../errors.js';
import { type Dialect, type Quote, SPACES } from '../../../kernel/text/tokens.js';
import type { Note } from '../../../results.js';
import { bindColumns, fieldsOf, unknownColumn } from '../bindings.js';
import type { Input } from '../inputs.js';
import type { Head } from '../text/head.js';
import type { Binding, ColumnRequest, ReadOptions } from '../types.js';
import { firstRecord, Sample } from './sample.js';

/** The comma is last because it also occurs in numbers: 1;0,5 has two fields. */
const DELIMITERS = ['\t', ';', '|', ','];
const HIVE_DELIMITER = '\x01';
const MAX_TITLE_LINES = 100;
const TREC_COLUMNS: Record<string, string[] | undefined> = {
  trec: ['query', 'iteration', 'item', 'rank', 'score', 'run'],
  qrels: ['query', 'iteration', 'item', 'label'],
};

export interface CsvLayout extends Dialect {
  fieldCount: number;
  decimalComma: boolean;
  bindings: Binding[];
}

/** What a table is looked for in, and by. */
interface Search {
  lines: string[];
  delimiters: string[];
  /** Titles and names have spaces too, so these are tried only where the other delimiters give no table. */
  spaces: string[];
  quote: Quote | undefined;
  /** For each column, its folded name and that of the list which it may point into. */
  wanted: string[][];
  /** Those of them that the table must have. */
  required: string[][];
}

interface Table {
  names: string[];
  /** The lines of the head above the header, and above the first data row. */
  titleLines: number;
  linesAbove: number;
  /** The rows below the header. */
  sample: Sample;
  /** Whether the rows' first field was taken for a name, with no quotes to confirm it. */
  guessesRowNames?: boolean;
}

function delimitersOf(asked: string | undefined, lines: string[]): Pick<Search, 'delimiters' | 'spaces'> {
  if (asked === undefined) {
    const declared = /^"?sep=([\t !#-~])"?\s*$/i.exec(lines[0])?.[1];
    if (declared !== undefined) return { delimiters: [declared], spaces: [] };
    const hive = lines[0].includes(HIVE_DELIMITER) ? [HIVE_DELIMITER] : [];
    return { delimiters: [...hive, ...DELIMITERS], spaces: [SPACES, ' '] };
  }
  // A tab is hard to type into a command, and so is Hive's delimiter.
  const delimiter = asked === '\\t' || asked === 'tab' ? '\t' : /^\\(x|u00|0)01$/.test(asked) ? HIVE_DELIMITER : asked;
  if (/^[^"\r\n\0\x80-\uffff]$/.test(delimiter))
    return { delimiters: [delimiter], spaces: delimiter === ' ' ? [SPACES] : [] };
  const reason = `${option('delimiter')} must be one ASCII character but a quote, not ${quote(asked)}`;
  throw new RanksumError('INVALID_OPTION', reason, { option: 'delimiter' });
}

function isNumber(text: string | undefined): boolean {
  return text !== undefined && !Number.isNaN(numberOfText(text));
}

function countMatches(names: string[], wanted: string[][]): number {
  const found = new Set(names.map(folded));
  return wanted.filter((spellings) => spellings.some((name) => found.has(name))).length;
}

function namesAll({ names }: Table, { wanted, required }: Search): boolean {
  return countMatches(names, required) === required.length && countMatches(names, wanted) >= Math.min(1, wanted.length);
}

/** The share of its rows that have a field for each name. */
function fitOf({ sample, names }: Table): number {
  return sample.shareWith(names.length);
}

/** The first of the tables that fit best, if most of its rows do. */
function bestFit(tables: Table[]): Table | undefined {
  const best = Math.max(...tables.map(fitOf));
  return tables.find((table) => best > 0.5 && fitOf(table) === best);
}

function countComments(lines: string[]): number {
  const first = lines.findIndex((line) => !line.startsWith('#'));
  return first < 0 ? lines.length : first;
}

/** The first line that names every column or, for the error that follows, the one that comes nearest. */
function findHeader(search: Search, delimiters: string[]): Table {
  const { lines, quote, wanted } = search;
  let best = { delimiter: delimiters[0], names: [] as string[], titleLines: 0, linesAbove: 0, matches: -1 };
  for (let index = 0; index < Math.min(lines.length, MAX_TITLE_LINES) && best.matches < wanted.length; index++) {
    // A quoted name may run over several lines.
    const text = lines.slice(index, index + (lines[index].includes('"') ? MAX_TITLE_LINES : 1)).join('\n');
    for (const delimiter of delimiters) {
      const row = firstRecord(text, delimiter, quote);
      if (row.length === 0) continue;
      const names = row.map(trimField);
      const matches = countMatches(names, wanted);
      const isWider = names.length > best.names.length && (index === best.titleLines || !names.some(isNumber));
      if (matches > best.matches || (matches === best.matches && isWider)) {
        best = { delimiter, names, titleLines: index, linesAbove: index + row.join('').split('\n').length, matches };
      }
    }
  }
  return { ...best, sample: new Sample(lines.slice(best.linesAbove), best.delimiter, quote, best.names.length) };
}

function numberedTable({ lines, quote }: Search, delimiter: string, linesAbove: number): Table {
  const sample = new Sample(lines.slice(linesAbove), delimiter, quote);
  const names = Array.from({ length: sample.fieldCounts[0] ?? 0 }, (_, index) => String(index + 1));
  return { names, titleLines: 0, linesAbove, sample };
}

/** Without a header, the separator is the first that gives most rows the same two or more fields. */
function findColumns(search: Search, linesAbove: number): Table {
  const { lines, delimiters, spaces, wanted } = search;
  const tables = delimiters.map((delimiter) => numberedTable(search, delimiter, linesAbove));
  const table = tables.find((candidate) => candidate.names.length > 1 && fitOf(candidate) > 0.5);
  if (table !== undefined || wanted.every((spellings) => spellings.includes('1')))
    return table ?? tables[tables.length - 1];
  const spaced = spaces.map((delimiter) =>
    numberedTable(search, delimiter, Math.max(linesAbove, countComments(lines))),
  );
  return bestFit(spaced.filter(({ names }) => names.length > 1)) ?? tables[tables.length - 1];
}

/** NumPy's savetxt writes its header as a comment, with whatever separator the caller typed. */
function commentedTables(search: Search): Table[] {
  const comments = search.lines.slice(0, Math.min(countComments(search.lines), MAX_TITLE_LINES));
  if (comments.length === 0) return [];
  const table = findColumns(search, comments.length);
  return comments.flatMap((comment) =>
    [...DELIMITERS, SPACES]
      .map((delimiter) => firstRecord(comment.replace(/^#+\s*/, ''), delimiter, search.quote).map(trimField))
      .filter((names) => names.length === table.names.length || table.names.length === 0)
      .map((names) => ({ ...table, names })),
  );
}

/** R's write.table begins each row with its name, which is unique, and has no name for that column. */
function withRowNames(table: Table, { lines, quote }: Search): Table[] {
  const { titleLines, linesAbove } = table;
  const { delimiter } = table.sample.dialect;
  const names = ['', ...table.names];
  const sample = new Sample(lines.slice(linesAbove), delimiter, quote, names.length);
  if (sample.fieldCounts.length === 0 || sample.shareWith(names.length) < 1) return [];
  const rowNames = sample.texts([0]);
  const lastFields = sample.texts([names.length - 1]);
  if (new Set(rowNames).size < rowNames.length || lastFields.every((text) => text.trim() === '')) return [];
  const isQuoted = lines[titleLines].startsWith('"') && lines[linesAbove].startsWith('"');
  // With commas, the extra field may as well be the second half of 0,5.
  const isLikely =
    delimiter === ','
      ? isQuoted && sample.texts([...names.keys()].slice(1), '.').some(isNumber)
      : isQuoted || (rowNames.length > 1 && /\s/.test(delimiter));
  return isLikely ? [{ ...table, names, sample, guessesRowNames: !isQuoted }] : [];
}

function findTable(search: Search): Table {
  const nearest = findHeader(search, search.delimiters);
  if (namesAll(nearest, search) && fitOf(nearest) > 0.5) return nearest;
  const headed = [nearest, ...search.spaces.map((delimiter) => findHeader(search, [delimiter]))];
  const tables = [...commentedTables(search), ...headed.flatMap((table) => [table, ...withRowNames(table, search)])];
  // A faulty table is never passed over for one that seems to begin further down.
  const lowest = namesAll(nearest, search) ? nearest.titleLines : Infinity;
  const found = bestFit(tables.filter((table) => table.titleLines <= lowest && namesAll(table, search)));
  if (found !== undefined) return found;
  // The error that follows lists the names of the likeliest table.
  if (lowest < Infinity || nearest.names.length > 1) return nearest;
  return bestFit(tables.filter(({ names }) => names.length > 1)) ?? nearest;
}

function tableOf(search: Search, { format = 'csv', header }: ReadOptions): Table {
  const { lines } = search;
  const names = TREC_COLUMNS[format];
  if (names)
    return { ...numberedTable({ ...search, quote: search.quote ?? 'none' }, SPACES, countComments(lines)), names };
  return header ? findTable(search) : findColumns(search, /^"?sep=/i.test(lines[0]) ? 1 : 0);
}

/** The first line of a title that would be read as data if it stood below the header, or −1. */
function findDataRow(title: string[], { sample, names }: Table, bindings: Binding[], numeric: number[]): number {
  const used = fieldsOf(bindings);
  return title.findIndex((line) => {
    const row = firstRecord(line, sample.dialect.delimiter, sample.dialect.quote);
    if (row.length !== names.length || used.length === 0) return false;
    // Export details such as "Rows,500" fit a table of two columns, so there every value must be a number.
    const mustBeNumbers = names.length > 2 && numeric.length > 0 ? numeric : used;
    return mustBeNumbers.every((field) => isNumber(row[field])) && used.every((field) => row[field] !== '');
  });
}

/** Whether numbers have a decimal comma. It only decides what 1,234 and 1.234 mean: 0,5 and 0.5 are always read. */
function hasDecimalComma(sample: Sample, numeric: number[]): boolean {
  const commas = sample.texts(numeric, ',').filter((text) => !text.includes('.'));
  if (commas.some((text) => /^[^,]*,[^,]*$/.test(text) && isNumber(text))) return true;
  const mayBeFractions = sample.dialect.delimiter === ';' && commas.some((text) => isAmbiguous(text, false));
  return mayBeFractions && sample.texts(numeric, '.').length === 0;
}

/** What to try where a column is not among a table's names. */
function adviceOn({ names }: Table, { format = 'csv', header }: ReadOptions): string {
  if (TREC_COLUMNS[format]) return '';
  if (!header) return '; without a header, columns go by number';
  if (names.some((name) => name.includes('\ufffd'))) return `; the header is not UTF-8, so set ${option('encoding')}`;
  if (names.some(isNumber))
    return `; if the file has no header, set ${option('header', 'false')} and give the columns by number`;
  return names.length === 1 ? `; if its fields have another separator, set ${option('delimiter')}` : '';
}

export function findLayout(
  { lines, line }: Head,
  input: Input,
  options: ReadOptions,
): CsvLayout & { linesAbove: number; note?: Note } {
  const { columns } = options;
  const folders = [...input.partition.keys()].map(folded);
  const spellingsOf = (requests: ColumnRequest[]): string[][] =>
    requests
      .map(({ name }) => [folded(name), folded(name.replace(/\[\d+\]$/, ''))])
      .filter(([name]) => !folders.includes(name));
  const [wanted, required] = [columns, columns.filter(({ optional }) => !optional)].map(spellingsOf);
  const search = { lines, ...delimitersOf(options.delimiter, lines), quote: options.quote, wanted, required };
  const table = tableOf(search, options);
  const { names, sample, titleLines, linesAbove } = table;
  if (!namesAll(table, search) && lines.some((text) => text.includes('\0'))) {
    const reason = `this is a binary file of an unknown format; if it is UTF-16 text, set ${option('encoding', 'utf-16le')}`;
    throw new RanksumError('INVALID_FILE', reason);
  }
  const advice = adviceOn(table, options);
  const bindings = bindColumns(columns, names, input, advice);
  // A cell of text can hold a list of numbers, but nothing with names or further lists in it.
  for (const [index, binding] of bindings.entries()) {
    if (!('field' in binding) || !binding.path?.some((step, depth) => depth > 0 || typeof step === 'string')) continue;
    if (!columns[index].optional) throw unknownColumn(columns[index].name, names, input, advice);
    bindings[index] = { constant: null, found: names };
  }

  const numeric = fieldsOf(bindings.filter((_, index) => readsNumbers(columns[index])));
  const stray = findDataRow(lines.slice(0, titleLines), table, bindings, numeric);
  if (stray >= 0) {
    const reason = `this looks like a row of data, but the header is below it, on line ${line + titleLines}`;
    throw new RanksumError('INVALID_FILE', reason, { line: line + stray });
  }

  const message = `The header of ${printable(input.name)} is one name short, so the first field of each row was read as its name, as R writes it.`;
  const note = table.guessesRowNames ? { code: 'ROW_NAMES', message } : undefined;
  const decimalComma = hasDecimalComma(sample, numeric);
  return { ...sample.dialect, fieldCount: names.length, decimalComma, bindings, linesAbove, note };
}
