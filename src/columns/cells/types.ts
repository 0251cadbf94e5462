import type { ErrorCode } from '../../errors.js';
import type { TextColumn } from '../types.js';

/** A run of one column's values as a format's library gives them, before they are read as numbers or keys. */
export interface Cells {
  values: ArrayLike<unknown>;
  /** The file stores these numbers, or those in these lists, in single precision. */
  float32?: boolean;
  /** The values are floats, one for each row, and none is NaN. */
  isComplete?: boolean;
  /** Whether a NaN among the floats stands for a null. */
  isNull?: (row: number) => boolean;
  /** The file writes one half as 0,5. */
  decimalComma?: boolean;
}

/** Cells of text that are still UTF-8 bytes. */
export interface TextCells {
  texts: TextColumn;
  decimalComma?: boolean;
}

/** Cells that point into a dictionary. What is made of a dictionary is kept for as long as that object lives. */
export interface CodedCells {
  dictionary: Cells | TextCells;
  /** Each is below the dictionary's length. A null is an entry too. */
  codes: Uint32Array;
}

export type AnyCells = Cells | TextCells | CodedCells;

export interface ColumnRequest {
  /** As the user typed it; a number from 1 where the file has no header. */
  name: string;
  /**
   * What the values are for, which decides how text is read and which error a bad value gives:
   * score, weight, target and value are numbers; label is a class or a grade; group and slice are keys, kept exact.
   */
  role: 'score' | 'weight' | 'target' | 'value' | 'label' | 'group' | 'slice';
  /** Each cell is a list of this many numbers, returned as one row-major matrix. */
  listLength?: number;
  /** Each cell gives the length of its list. A number gives 1, a missing value 0, and any other text or a boolean `WORD`. */
  lengthOnly?: boolean;
  /** Each cell is a list of labels among these classes, returned as one row-major matrix. */
  classes?: readonly string[];
  /** A missing value of this column is handed on, even where those of the others are refused. */
  keepMissing?: boolean;
  /** A bad cell is no error yet: see ./flaws.ts. Missing values must be kept too. */
  lenient?: boolean;
  /** A file need not have it, since it may be in another that is joined to it. */
  optional?: boolean;
}

export const ERROR_CODES: Record<ColumnRequest['role'], ErrorCode> = {
  score: 'INVALID_SCORE',
  weight: 'INVALID_WEIGHT',
  target: 'INVALID_LABEL',
  value: 'INVALID_LABEL',
  label: 'INVALID_LABEL',
  group: 'INVALID_LABEL',
  slice: 'INVALID_LABEL',
};

export function isNumeric({ role }: ColumnRequest): boolean {
  return role === 'score' || role === 'weight' || role === 'target' || role === 'value';
}

export function countCells(cells: AnyCells): number {
  return ('dictionary' in cells ? cells.codes : 'texts' in cells ? cells.texts : cells.values).length;
}

/** See `ColumnRequest.lengthOnly`. */
export const WORD = -1;
