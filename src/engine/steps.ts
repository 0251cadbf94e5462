// A batch is filled whole before any limit is checked, and its states may keep each row many times. So it is cut first.

import { flawsOf, withFlaws } from '../columns/cells/flaws.js';
import { takeRange } from '../columns/select.js';
import type { Recipe } from '../partial/recipe.js';
import type { NamedBatch } from './rows/named-batch.js';

/** The values that one step may add. It does not depend on the limit or the threads, so neither does a sum's last bit. */
const STEP_VALUES = 2 ** 23;
/** A slice may have a single row of each class, whose entry in the index weighs more than its score. */
const SLICED_CLASS_VALUES = 4;
/** With more classes than a few, each row may start counts of its own in its slice or fold, on the JS heap. */
const [FEW_CLASSES, CLASS_COUNT_VALUES] = [16, 32];

/** What the states keep of one row at most, as a number of scores. */
export function valuesKept({ states, crosses, labels }: Recipe): number {
  let values = 0;
  for (const spec of states) {
    if (spec.kind === 'keyedRows') values += spec.models + crosses.length;
    else if (spec.kind === 'classSums') values += spec.width;
    else if (spec.kind === 'classCounts' && !labels.twoClasses && (labels.classes?.length ?? Infinity) > FEW_CLASSES)
      values += CLASS_COUNT_VALUES * (crosses.length + Number(spec.folds > 1 || spec.confusion));
    else if (spec.kind === 'keptRows') values += spec.width * (spec.sliced ? 1 + crosses.length : 1);
    else if (spec.kind === 'histogram' || spec.kind === 'sketch')
      values += spec.classes * (1 + crosses.length * (spec.classes > 1 ? SLICED_CLASS_VALUES : 1));
  }
  return Math.max(1, values);
}

/** The batch itself or, where it would add too much at once, even shares of it. */
export function* stepsOf(batch: NamedBatch, recipes: readonly Recipe[]): Generator<NamedBatch> {
  const steps = Math.ceil((batch.rows * recipes.reduce((sum, recipe) => sum + valuesKept(recipe), 0)) / STEP_VALUES);
  if (steps <= 1) return yield batch;
  const step = Math.ceil(batch.rows / steps);
  for (let from = 0; from < batch.rows; from += step) {
    const to = Math.min(batch.rows, from + step);
    const columns = batch.columns.map((column) => {
      const width = column.length / batch.rows;
      const flaws = flawsOf(column);
      return withFlaws(
        takeRange(column, from * width, to * width),
        flaws && { ...flaws, codes: flaws.codes.subarray(from, to) },
      );
    });
    const { placeOf, whyMissing } = batch;
    yield {
      ...batch,
      rows: to - from,
      columns,
      placeOf: (row, column) => placeOf(from + row, column),
      whyMissing: whyMissing && ((row, column) => whyMissing(from + row, column)),
    };
  }
}
