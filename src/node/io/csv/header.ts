// Finds a table's separator and header row from the start of its file.
import { numberOfText, trimField } from '../../../columns/number-text.js';
import { folded } from '../../../columns/paths.js';
import type { ColumnRequest } from '../../../columns/request.js';
import { option, quote, RanksumError } from '../../../errors.js';
import { type Quote, SPACES } from '../../../kernel/text/tokens.js';
import type { Input } from '../inputs.js';
import type { ReadOptions } from '../types.js';
import { firstRecord, LineSample } from './sample.js';

/** The comma is last because it also occurs in numbers: 1;0,5 has two fields. */
const DELIMITERS = ['\t', ';', '|', ','];
const HIVE_DELIMITER = '\x01';
const MAX_TITLE_LINES = 100;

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

export interface FoundTable {
  names: string[];
  /** The lines of the head above the header, and above the first data row. */
  titleLines: number;
  linesAbove: number;
  /** The rows below the header. */
  sample: LineSample;
}

function delimitersToTry(asked: string | undefined, lines: string[]): Pick<Search, 'delimiters' | 'spaces'> {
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

export function isNumber(text: string | undefined): boolean {
  return text !== undefined && !Number.isNaN(numberOfText(text));
}

function countMatches(names: string[], wanted: string[][]): number {
  const found = new Set(names.map(folded));
  return wanted.filter((spellings) => spellings.some((name) => found.has(name))).length;
}

function namesAll({ names }: FoundTable, { wanted, required }: Search): boolean {
  return countMatches(names, required) === required.length && countMatches(names, wanted) >= Math.min(1, wanted.length);
}

/** The share of its rows that have a field for each name. */
function fitOf({ sample, names }: FoundTable): number {
  return sample.shareWith(names.length);
}

/** The first of the tables that fit best, if most of its rows do. */
function bestFit(tables: FoundTable[]): FoundTable | undefined {
  const best = Math.max(...tables.map(fitOf));
  return tables.find((table) => best > 0.5 && fitOf(table) === best);
}

function countComments(lines: string[]): number {
  const first = lines.findIndex((line) => !line.startsWith('#'));
  return first < 0 ? lines.length : first;
}

/** The first line that names every column or, for the error that follows, the one that comes nearest. */
function findHeader(search: Search, delimiters: string[]): FoundTable {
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
  return { ...best, sample: new LineSample(lines.slice(best.linesAbove), best.delimiter, quote, best.names.length) };
}

function numberedTable({ lines, quote }: Search, delimiter: string, linesAbove: number): FoundTable {
  const sample = new LineSample(lines.slice(linesAbove), delimiter, quote);
  const names = Array.from({ length: sample.fieldCounts[0] ?? 0 }, (_, index) => String(index + 1));
  return { names, titleLines: 0, linesAbove, sample };
}

/** Without a header, the separator is the first that gives most rows the same two or more fields. */
function findColumns(search: Search, linesAbove: number): FoundTable {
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
function commentedTables(search: Search): FoundTable[] {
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

/**
 * R's write.table begins each row with its name, which is unique, and has no name for that column. Only its quotes, around
 * texts and never around numbers, tell that from a last column whose name is missing.
 */
function withRowNames(table: FoundTable, { lines, quote }: Search): FoundTable[] {
  const { titleLines, linesAbove } = table;
  const { delimiter } = table.sample.dialect;
  const names = ['', ...table.names];
  const sample = new LineSample(lines.slice(linesAbove), delimiter, quote, names.length);
  if (sample.fieldCounts.length === 0 || sample.shareWith(names.length) < 1) return [];
  const rowNames = sample.texts([0]);
  const lastFields = sample.texts([names.length - 1]);
  if (new Set(rowNames).size < rowNames.length || lastFields.every((text) => text.trim() === '')) return [];
  const isQuoted = lines[titleLines].startsWith('"') && lines[linesAbove].startsWith('"');
  const quotesNumbers = firstRecord(lines[linesAbove], delimiter, 'none').every((text) => text.startsWith('"'));
  const isCounted = rowNames.every((name, row) => name === String(row + 1));
  const fields = [...names.keys()].slice(1);
  if (!isQuoted || (quotesNumbers && (!isCounted || sample.texts(fields).some(isNumber)))) return [];
  // With commas, the extra field may as well be the second half of 0,5.
  return delimiter !== ',' || sample.texts(fields, '.').some(isNumber) ? [{ ...table, names, sample }] : [];
}

function findHeadedTable(search: Search): FoundTable {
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

/** The likeliest table, and whether it names all the columns that it must. */
export function findTable(lines: string[], input: Input, options: ReadOptions): FoundTable & { isWhole: boolean } {
  const { columns, delimiter, mayDiffer, header } = options;
  const folders = [...input.partition.keys()].map(folded);
  const spell = (requests: ColumnRequest[]): string[][] =>
    requests
      .map(({ name }) => [folded(name), folded(name.replace(/\[\d+\]$/, ''))])
      .filter(([name]) => !folders.includes(name));
  const [wanted, required] = [columns, columns.filter(({ optional }) => !optional)].map(spell);
  const search = { lines, ...delimitersToTry(delimiter, lines), quote: options.quote, wanted, required };
  if (mayDiffer && delimiter !== undefined && !lines.some((line) => line.includes(search.delimiters[0])))
    Object.assign(search, delimitersToTry(undefined, lines));
  const table = header ? findHeadedTable(search) : findColumns(search, /^"?sep=/i.test(lines[0]) ? 1 : 0);
  return { ...table, isWhole: namesAll(table, search) };
}
