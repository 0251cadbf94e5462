import type { ErrorCode } from '../../errors.js';
import type { ColumnRequest } from '../../node/io/types.js';

/** A run of one column's values as a format's library gives them, before they are read as numbers or keys. */
export interface Cells {
  values: ArrayLike<unknown>;
  /** The file stores these numbers, or those in these lists, in single precision. */
  float32?: boolean;
  /** Every value is a string. */
  isText?: boolean;
  /** The file writes one half as 0,5. */
  decimalComma?: boolean;
}

export const ERROR_CODES: Record<ColumnRequest['role'], ErrorCode> = {
  score: 'INVALID_SCORE',
  weight: 'INVALID_WEIGHT',
  target: 'INVALID_LABEL',
  label: 'INVALID_LABEL',
  group: 'INVALID_LABEL',
  slice: 'INVALID_LABEL',
};

export function isNumeric({ role }: ColumnRequest): boolean {
  return role === 'score' || role === 'weight' || role === 'target';
}
