// A table in memory as batches of the columns that a job asks for. Its values are read as a file's are.
import { toKeys } from '../columns/cells/keys.js';
import { toNumbers } from '../columns/cells/numbers.js';
import { type ColumnRequest, isNumeric } from '../columns/cells/types.js';
import { isColumn } from '../columns/given.js';
import type { NamedBatch } from '../engine/batches.js';
import { quote, RanksumError, relocate } from '../errors.js';
import { until } from '../in-order.js';
import { invalidOption } from '../options/rules.js';

/** An object of named columns, or a sync or async iterable of such objects or of rows. */
export type Table = object;

type Piece = Record<string, ArrayLike<unknown>>;

const BATCH_ROWS = 2 ** 16;

function pieceOfRows(rows: Record<string, unknown>[]): Piece {
  return Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));
}

export async function* piecesOf(table: Table, signal: AbortSignal | undefined): AsyncGenerator<Piece> {
  if (typeof table !== 'object' || table === null) throw invalidOption(`expected a table, found ${quote(table)}`);
  if (!(Symbol.iterator in table || Symbol.asyncIterator in table)) return yield table as Piece;
  const rows: Record<string, unknown>[] = [];
  for await (const item of until(table as Iterable<Record<string, unknown>>, signal)) {
    if (Object.values(item).every(isColumn)) yield item as Piece;
    else if (rows.push(item) === BATCH_ROWS) yield pieceOfRows(rows.splice(0));
  }
  if (rows.length > 0) yield pieceOfRows(rows);
}

export function batchOf(
  piece: Piece,
  requests: readonly ColumnRequest[],
  keepMissing: boolean,
  firstRow: number,
): NamedBatch {
  const rows = piece[requests[0].name]?.length;
  const columns = requests.map((request) => {
    const { name: column } = request;
    const values = piece[column];
    if (!isColumn(values)) throw new RanksumError('INVALID_OPTION', 'no such column', { column });
    if (values.length !== rows)
      throw new RanksumError('LENGTH_MISMATCH', `found ${values.length} values, not ${rows}`, { column });
    try {
      // A copy, since the caller may reuse a batch's arrays.
      return (isNumeric(request) ? toNumbers : toKeys)({ values: values.slice() }, request, keepMissing);
    } catch (error) {
      throw error instanceof RanksumError ? relocate(error, { row: firstRow + (error.row ?? 0), column }) : error;
    }
  });
  return { rows, columns, placeOf: (row) => ({ row: firstRow + row }) };
}
