import type { Cells } from '../../../columns/cells/types.js';
import { BatchBuilder } from '../batch.js';
import type { Binding, FileBatch, ReadOptions } from '../types.js';
import type { Piece } from './blocks.js';

/** The records of one piece, without its blank ones. */
export interface Records<Field> {
  count: number;
  cellsOf(field: Field): Cells;
  lineOf(record: number): number;
}

/** Reads a block of text as one batch. */
export function readPieces<Field>(
  file: string,
  { pieces, bindings }: { pieces: Piece[]; bindings: Binding<Field>[] },
  options: ReadOptions,
  parse: (piece: Piece) => Records<Field>,
): Iterable<FileBatch> {
  const firstRows: number[] = [];
  const batch = new BatchBuilder(bindings, options, (row) => {
    // Parsing a piece again for the rare error is cheaper than keeping every row's line.
    const index = firstRows.findLastIndex((first) => first <= row);
    return { file, line: parse(pieces[index]).lineOf(row - firstRows[index]) };
  });
  for (const piece of pieces) {
    firstRows.push(batch.rows);
    const { count, cellsOf } = parse(piece);
    batch.add(count, cellsOf);
  }
  return batch.finish();
}
