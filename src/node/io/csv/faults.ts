import { folded } from '../../../columns/paths.js';
import type { ColumnRequest } from '../../../columns/request.js';
import { option, RanksumError } from '../../../errors.js';
import { SPACES, type TakenRows } from '../../../kernel/text/tokens.js';
import type { FileBatch } from '../types.js';
import type { CsvLayout } from './layout.js';

const NO_QUOTING = `if the file has no quoting, set ${option('quote', 'none')}`;
const QUOTE_FAULTS = {
  'open quote': `a quote is never closed: the file is truncated, or a quote inside a field is not doubled; ${NO_QUOTING}`,
  'text after quote': `text follows a closing quote: a quote inside a quoted field must be doubled; ${NO_QUOTING}`,
  'reads both ways':
    `a quote opens a field of several lines, but each of them is also a whole row: ${NO_QUOTING}, as for ` +
    `PostgreSQL and Hive, and otherwise ${option('quote', 'double')} or, for Spark, ${option('quote', 'backslash')}`,
};

export const OPEN_QUOTE_ADVICE = `: a quote may have been left open; ${NO_QUOTING}`;

/** The error for the first record of a piece. */
export function recordFault({ tokens, fault }: TakenRows, layout: CsvLayout, line: number) {
  if (fault !== undefined && fault !== 'field count') {
    return new RanksumError('INVALID_FILE', QUOTE_FAULTS[fault], { line, option: 'quote' });
  }
  const { delimiter, fieldCount } = layout;
  const found = tokens.fieldCount(0);
  const text = Buffer.from(tokens.recordText(0)).toString();
  // The row is not quoted, since it may hold private columns that the job does not read.
  const reason = `expected ${fieldCount} fields, but found ${found}`;
  const lines = text.split(/[\r\n]+/).slice(0, -1);
  if (text.includes('"') && lines.length > 0 && lines.every((row) => row.split(delimiter).length === fieldCount)) {
    return new RanksumError('INVALID_FILE', `${reason}; ${NO_QUOTING}`, { line, option: 'quote' });
  }
  if (delimiter === SPACES && text.split(' ').length === fieldCount) {
    const advice = `if each space ends a field, even an empty one, set ${option('delimiter', ' ')}`;
    return new RanksumError('INVALID_FILE', `${reason}; ${advice}`, { line, option: 'delimiter' });
  }
  const mayLackName = found === fieldCount + 1 && !layout.hasComments;
  const advice = mayLackName ? "; if a column has no name in the header, as R's row names have none, give it one" : '';
  return new RanksumError('INVALID_FILE', reason + advice, { line });
}

export function lateEscapes(line: number): RanksumError {
  const reason = `a backslash escapes a quote here, which changes values above: set ${option('quote', 'backslash')}`;
  return new RanksumError('INVALID_FILE', reason, { line, option: 'quote' });
}

/**
 * Files that were put end to end bring their headers along. A header is no number, but among true and predicted labels it
 * would pass for a row of two more classes.
 */
export function checkNoHeader({ columns, placeOf }: FileBatch, requests: readonly ColumnRequest[]): void {
  const labels = [...requests.keys()].filter((index) => requests[index].role === 'label');
  const entries = labels.map((index) => {
    const [{ store, picks }, name] = [columns[index], folded(requests[index].name)];
    const isName = (value: unknown): boolean =>
      typeof value === 'string' && value.length === name.length && folded(value) === name;
    return store.kind === 'objects' && picks ? store.values.findIndex(isName) : -1;
  });
  if (labels.length < 2 || entries.includes(-1)) return;
  const isHeader = (row: number): boolean => labels.every((index, at) => columns[index].picks?.[row] === entries[at]);
  const row = columns[labels[0]].picks?.findIndex((_, own) => isHeader(own)) ?? -1;
  if (row >= 0)
    throw new RanksumError('INVALID_FILE', 'the header comes again here: give each file by its own path', placeOf(row));
}
