import { WINDOW_VALUES } from '../../../kernel/parquet/memory.js';
import type { FieldReader } from '../columnar/rows.js';
import { type FlatStore, pick, type Vector } from '../columnar/vector.js';
import { ColumnPages, tooFewValues } from './column.js';

/** For each level, the position of its value among those that are stored, or NULL. It has no branch to mispredict. */
export function picksOfLevels(levels: Int32Array, full: number): Int32Array {
  const picks = new Int32Array(levels.length);
  for (let row = 0, next = 0; row < levels.length; row++) {
    const isNull = (levels[row] - full) >> 31;
    picks[row] = next | isNull;
    next += 1 + isNull;
  }
  return picks;
}

/** Reads a column that is in no list, so that each entry is a row. */
export class FlatReader extends ColumnPages implements FieldReader {
  readonly lends = true;

  read(most: number): Vector {
    const vector = this.window(this.available(most));
    this.rowsLeft -= vector.length;
    if (this.rowsLeft === 0 && this.page?.left === 0) this.close();
    return vector;
  }

  protected pass(most: number): number {
    return this.window(most).length;
  }

  private window(most: number): Vector<FlatStore> {
    const page = this.openPage();
    if (page === undefined) throw tooFewValues();
    const count = Math.min(most, page.left, WINDOW_VALUES);
    page.left -= count;
    const { definition } = this.leaf;
    if (page.definitions === undefined || page.definitions.pass(count, definition)) return page.values(count);
    const { levels, full } = page.definitions.levels(count, definition);
    if (full === count) return page.values(count);
    const picks = picksOfLevels(levels, definition);
    return pick(page.values(full), picks, true);
  }
}
