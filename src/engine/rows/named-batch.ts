import type { KeyColumn } from '../../columns/types.js';
import type { Place } from '../../errors.js';

/** Rows of the columns that a job's wiring asks for, in that order. Nothing changes them afterwards. */
export interface NamedBatch {
  rows: number;
  columns: KeyColumn[];
  /** For each column, whether its numbers were stored as float16. Absent where none was. */
  halfPrecision?: boolean[];
  /**
   * Where a row of this batch stands in its input or, given a column that was joined to it, in that one's.
   * Only called to report an error, so it may be slow.
   */
  placeOf(row: number, column?: number): Place;
  /** Why a joined column has no value in a row, if that is for want of a partner. */
  whyMissing?(row: number, column: number): string | undefined;
}
