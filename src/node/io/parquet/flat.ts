import { type FlatStore, pick, type Vector } from '../../../columns/vector.js';
import { WINDOW_VALUES } from '../../../kernel/parquet/memory.js';
import type { FieldReader } from '../columnar/rows.js';
import { ColumnPages, tooFewValues } from './column.js';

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
    const { picks, full = count } = page.definitions?.picks(count, this.leaf.definition) ?? {};
    return picks ? pick(page.values(full), picks, true) : page.values(count);
  }
}
