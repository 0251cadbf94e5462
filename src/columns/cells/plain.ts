// Bytes and codes as a value for each row: the slow, general form that every rare case can be read from.
import { keyTextAt } from '../../kernel/keys/text.js';
import { type Column, isCodedColumn, isTextColumn, type KeyColumn, type TextColumn } from '../types.js';
import type { AnyCells, Cells } from './types.js';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function textAt({ bytes, offsets, codes }: TextColumn, row: number): string {
  const entry = codes ? codes[row] : row;
  return decoder.decode(bytes.subarray(offsets[entry], offsets[entry + 1]));
}

export function plainCells(cells: AnyCells): Cells {
  if ('values' in cells) return cells;
  if ('texts' in cells) {
    const { texts, decimalComma } = cells;
    return { values: Array.from({ length: texts.length }, (_, row) => textAt(texts, row)), decimalComma };
  }
  const entries = plainCells(cells.dictionary);
  return { ...entries, values: Array.from(cells.codes, (code) => entries.values[code]) };
}

export function plainKeys(column: KeyColumn): Column {
  if (isTextColumn(column)) return Array.from({ length: column.length }, (_, row) => keyTextAt(column, row));
  return isCodedColumn(column) ? Array.from(column.codes, (code) => column.values[code]) : column;
}
