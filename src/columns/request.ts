import { type ErrorCode, quote, RanksumError } from '../errors.js';
import { type Condition, comparesNumbers } from './conditions/condition.js';
import type { Cut } from './cut.js';
import { type Flaw, INVALID, MISSING } from './flaws.js';

/** A column that a job reads, and what `parse` is to make of it. Plain data. */
export interface ColumnRequest {
  /** As the user typed it; a number from 1 where the file has no header. */
  name: string;
  /**
   * What the values are for. Score, weight, target and value are numbers. A label is a class or a grade. A group, a
   * join's key and a slice are keys. A condition gives 1 for each row that meets it, and 0 for the others.
   */
  role: 'score' | 'weight' | 'target' | 'value' | 'label' | 'group' | 'key' | 'slice' | 'condition';
  condition?: Condition;
  /** The slices are ranges of a number, or spans of time. */
  cut?: Cut;
  /** The slices are for `explain`, which takes numbers, times and lists as they are. */
  isSearched?: boolean;
  /** The zone in which times are spelled and cut. */
  timeZone?: string;
  /** Each cell is a list of this many numbers, and the column becomes a row-major matrix. */
  listLength?: number;
  /** Each cell gives the length of its list. A number gives 1, a missing value 0, and any other text or a boolean `WORD`. */
  lengthOnly?: boolean;
  /** Each cell is a list of labels among these classes, and the column becomes a row-major matrix. */
  classes?: readonly string[];
  /** Each cell is a list, and the rest of the request is of its items: rows to be, or the ids of one query. */
  lists?: 'exploded' | 'ids';
  /** The scores are ranks, of which the lowest is the best. */
  isRank?: boolean;
  /** The scores are marks whose mean is taken, so true and false are 1 and 0. */
  isMark?: boolean;
  /** The labels may be grades or probabilities, and name no class but 0, 1 and −1. */
  isQuantity?: boolean;
  /** A missing value is a value like any other. */
  keepMissing?: boolean;
  /** A file need not have it, since it may be in another that is joined to it. */
  optional?: boolean;
  /** What the job adds to the error for a word where a number belongs. */
  adviceOnWords?: string;
  /** The error if no column is spelled just so. The job also reads this name in another letter case, as another column. */
  ifInexact?: string;
}

/** See `ColumnRequest.lengthOnly`. */
export const WORD = -1;

export function isNumeric({ role }: Pick<ColumnRequest, 'role'>): boolean {
  return role === 'score' || role === 'weight' || role === 'target' || role === 'value';
}

/** Whether the cells are read as numbers, be it only to compare or cut them. */
export function readsNumbers(request: ColumnRequest): boolean {
  const { condition, cut } = request;
  return condition ? comparesNumbers(condition) : isNumeric(request) || Array.isArray(cut);
}

/** `found` is the input's own name for the column, or for the field that its path starts in. */
export function checkSpelling({ name, ifInexact }: ColumnRequest, found: string): void {
  if (ifInexact !== undefined && !name.startsWith(found)) throw new RanksumError('INVALID_OPTION', ifInexact);
}

export function errorCode({ role }: ColumnRequest): ErrorCode {
  if (role === 'score') return 'INVALID_SCORE';
  return role === 'weight' ? 'INVALID_WEIGHT' : 'INVALID_LABEL';
}

/** What a message calls one of the column's cells. */
export function cellName({ role, name }: ColumnRequest): string {
  if (role === 'key') return `the key ${quote(name)}`;
  return role === 'condition' ? 'the value' : `the ${role}`;
}

export function invalidCell(request: ColumnRequest, reason: string, option?: string): Flaw {
  return { level: INVALID, code: errorCode(request), reason, option };
}

/** A cell that spells a missing value, as `null` does, is quoted. */
export function missingCell(request: ColumnRequest, cell?: unknown): Flaw {
  const spelling = typeof cell === 'string' && cell.trim() !== '' ? `: ${quote(cell)}` : '';
  return { level: MISSING, code: errorCode(request), reason: `${cellName(request)} is missing${spelling}` };
}
