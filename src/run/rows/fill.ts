// The cells that have no value, and how they get one.
import { type Batch, withColumn } from '../../columns/batch.js';
import { concatenate } from '../../columns/concatenate.js';
import { type Flaw, MISSING } from '../../columns/flaws.js';
import { NOT_AVAILABLE } from '../../columns/key-text.js';
import { missingRows } from '../../columns/keys.js';
import { parseValue } from '../../columns/parse/index.js';
import { type ColumnRequest, missingCell } from '../../columns/request.js';
import type { Key } from '../../columns/types.js';
import { countUp, floatPrecision, objectStore, pick, type Vector } from '../../columns/vector.js';
import { quote } from '../../errors.js';
import { addCount, listFlawed, type RowTarget } from './step.js';

/** The level of a cell that was missing and has been filled. Its flaw stays until the rows that count are known. */
const FILLED = 0;

/** The column with this flaw in each row whose flag is 1. */
export function withFlaw(column: Vector, flags: Uint8Array, flaw: Flaw): Vector {
  const list = [...(column.flaws?.list ?? []), flaw];
  const codes = column.flaws?.codes.slice() ?? new Uint32Array(flags.length);
  for (let row = flags.indexOf(1); row >= 0; row = flags.indexOf(1, row + 1)) codes[row] = list.length;
  return { ...column, flaws: { codes, list } };
}

/** The column with a value in each row whose level is from MISSING to `most`. Its flaws stay. */
export function withValue(column: Vector, request: ColumnRequest, most: number, value: Key | null): Vector {
  const { length, flaws, store } = column;
  const [sources, flawed] = [countUp(length), listFlawed(column, MISSING, most)];
  for (let at = 0; at < flawed.length; at++) sources[flawed[at]] = length;
  const both = concatenate([{ ...column, flaws: undefined }, parseValue(value, request, floatPrecision(store))]);
  return { ...pick(both, sources), flaws };
}

/** Where a label can only be a number, NA and its like are missing values. */
function withoutNotAvailable(labels: Vector, { recipe: { labels: rules } }: RowTarget): Vector {
  const { store } = labels;
  const takesNumbers = rules.meaning !== 'class' || (rules.twoClasses && rules.positive === undefined);
  if (!takesNumbers || store.kind !== 'objects') return labels;
  return { ...labels, store: objectStore(store.values.map((label) => (NOT_AVAILABLE.has(label) ? null : label))) };
}

/**
 * Marks the missing values that `parse` does not, such as a stored NaN, where they may be filled or dropped. Any others
 * are left for the states to find, which costs them nothing.
 */
export function markMissing(batch: Batch, target: RowTarget): Batch {
  const { requests, inputs, recipe } = target;
  const droppable = recipe.dropMissing ? inputs.uses.filter((index) => requests[index].role !== 'slice') : [];
  return [...inputs.fill.map(([index]) => index), ...droppable].reduce((rows, index) => {
    const column = rows.columns[index];
    if (column.store.kind === 'lists') return rows;
    const missing = missingRows(index === inputs.labels[0] ? withoutNotAvailable(column, target) : column);
    if (!missing) return rows;
    for (const row of listFlawed(column, FILLED)) missing[row] = 0;
    return missing.includes(1)
      ? withColumn(rows, index, withFlaw(column, missing, missingCell(requests[index])))
      : rows;
  }, batch);
}

export function fill(batch: Batch, { requests, inputs }: RowTarget): Batch {
  return inputs.fill.reduce((rows, [index, value]) => {
    const { flaws } = rows.columns[index];
    if (!flaws) return rows;
    const reason = `took ${quote(value)} for each missing value of ${quote(requests[index].name)}`;
    const list = flaws.list.map((flaw) => (flaw.level === MISSING ? { ...flaw, level: FILLED, reason } : flaw));
    const filled = withValue(rows.columns[index], requests[index], MISSING, value);
    return withColumn(rows, index, { ...filled, flaws: { ...flaws, list } });
  }, batch);
}

/** Counts the filled cells of the rows that are left. No flaw is of use after that. */
export function countFilled(batch: Batch, { inputs, tally }: RowTarget): Batch {
  // A column that is read in two ways counts once.
  const counts = new Map<string, number>();
  for (const [index] of inputs.fill) {
    const column = batch.columns[index];
    const what = column.flaws?.list.find(({ level }) => level === FILLED)?.reason;
    if (what !== undefined && !counts.has(what)) counts.set(what, listFlawed(column, FILLED, FILLED).length);
  }
  for (const [what, count] of counts) addCount(tally, 'FILLED', what, count);
  return {
    ...batch,
    columns: batch.columns.map((column) => (column.flaws ? { ...column, flaws: undefined } : column)),
  };
}
