import { quote, RanksumError } from '../../../errors.js';
import type { Piece } from '../text/blocks.js';
import { countLineEnds, textOf } from '../text/decode.js';
import { type Records, readPieces } from '../text/read.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { isBlank, type RowParser, rowParser } from './parse.js';
import type { CsvPart } from './plan.js';

/** Spark's quoted fields, in which a backslash escapes a quote or a backslash, as RFC 4180 writes them. */
function withDoubledQuotes(text: string): string {
  let inQuotes = false;
  return text.replace(/\\["\\]|"/g, (mark) => {
    if (mark === '"') inQuotes = !inQuotes;
    if (mark === '"' || !inQuotes) return mark;
    return mark === '\\"' ? '""' : '\\';
  });
}

function allFull(rows: string[][], fieldCount: number): boolean {
  for (let row = 0; row < rows.length; row++) if (rows[row].length !== fieldCount || isBlank(rows[row])) return false;
  return true;
}

function columnOf(rows: string[][], field: number): string[] {
  const column = new Array<string>(rows.length);
  for (let row = 0; row < rows.length; row++) column[row] = rows[row][field];
  return column;
}

function parsePiece(part: CsvPart, piece: Piece, parse: RowParser): Records<number> {
  const { delimiter, fieldCount, decimalComma } = part;
  const text = textOf(part, piece);
  const { data, errors } = parse(piece.quoting === 'backslash' ? withDoubledQuotes(text) : text);

  function lineOfRow(row: string[]): number {
    const above = data.slice(0, data.indexOf(row));
    return above.reduce((line, fields) => line + 1 + countLineEnds(fields.join('')), piece.line);
  }

  if (errors.length > 0) {
    const line = lineOfRow(data[errors[0].row ?? 0]);
    throw new RanksumError('INVALID_FILE', 'the quotes of a field are not balanced', { line });
  }
  // Most pieces have no blank row but the one after their last line end.
  if (isBlank(data[data.length - 1])) data.pop();
  const rows = allFull(data, fieldCount) ? data : data.filter((row) => !isBlank(row));
  const ragged = rows === data ? undefined : rows.find((row) => row.length !== fieldCount);
  if (ragged !== undefined) {
    const reason = `expected ${fieldCount} fields, but found ${ragged.length} in ${quote(ragged.join(delimiter))}`;
    throw new RanksumError('INVALID_FILE', reason, { line: lineOfRow(ragged) });
  }
  return {
    count: rows.length,
    cellsOf: (field) => ({ values: columnOf(rows, field), isText: true, decimalComma }),
    lineOf: (record) => lineOfRow(rows[record]),
  };
}

export function readCsv(file: string, part: CsvPart, options: ReadOptions): Iterable<FileBatch> {
  const parse = rowParser(part.delimiter);
  return readPieces(file, part, options, (piece) => parsePiece(part, piece, parse));
}
