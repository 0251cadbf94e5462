// The steps that make a target's rows of a batch, in their order. A step that does not apply gives its batch back.
import { type Batch, takeBatch, withColumn } from '../../columns/batch.js';
import { type Flaw, flawAt, flawLevels, INVALID, MISSING, UNREADABLE } from '../../columns/flaws.js';
import { rowNumbers, type Vector } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import { compareAll, keepBoth } from '../../kernel/codes.js';
import { countClassRows } from '../../partial/class-rows.js';
import { readLabels, withInputPlaces } from './columns.js';
import { dropEmptyLists, explode } from './explode.js';
import { countFilled, fill, markMissing, withValue } from './fill.js';
import { applySteps, keepRows, levelAt, listFlawed, listLeftOut, type RowStep, type RowTarget } from './step.js';
import { expandTrials, hasCountsAt, skipZeroTrials } from './trials.js';

/** Leaves out the columns that only other targets read. */
function selectColumns(batch: Batch, { inputs }: RowTarget): Batch {
  const columns: Vector[] = [];
  for (const index of inputs.exploded ? [...inputs.uses, ...inputs.exploded] : inputs.uses)
    columns[index] = batch.columns[index];
  for (const { column } of [...inputs.where, ...(inputs.otherSide ?? [])]) columns[column] = batch.columns[column];
  for (const [index] of inputs.fill) columns[index] = batch.columns[index];
  return { ...batch, columns };
}

/** The error for a cell that has a flaw. */
function cellError(batch: Batch, row: number, index: number, { requests }: RowTarget): RanksumError {
  const { code, reason, option: remedy } = flawAt(batch.columns[index].flaws, row) as Flaw;
  const place = { ...batch.placeOf(row, index), column: requests[index].name, option: remedy };
  return new RanksumError(code, batch.whyMissing?.(row, index) ?? reason, place);
}

/** 1 for each row that meets all the conditions. A cell with a flaw meets none, unless its level is `spared`. */
export function meetAll({ columns }: Batch, conditions: readonly { column: number }[], spared?: number): Uint8Array {
  const flags = conditions.map(({ column }) => {
    const [given, levels] = [rowNumbers<Uint8Array>(columns[column]), flawLevels(columns[column].flaws)];
    if (!levels) return given;
    const met = keepBoth(given, compareAll(levels, MISSING, [1, 0, 0]));
    for (const row of spared ? listFlawed(columns[column], spared, spared) : []) met[row] = 1;
    return met;
  });
  return flags.reduce((all, met) => keepBoth(met, all));
}

/** A cell that cannot be compared is an error, unless another condition leaves its row out. */
function where(batch: Batch, target: RowTarget): Batch {
  const { inputs, tally } = target;
  if (inputs.where.length === 0) return batch;
  const [rest, leftOut] = keepRows(batch, meetAll(batch, inputs.where, INVALID), target);
  tally.filteredRows = (tally.filteredRows ?? 0) + leftOut;
  for (const { column } of inputs.where) {
    const [row] = listFlawed(rest.columns[column], INVALID);
    if (row !== undefined) throw cellError(rest, row, column, target);
  }
  const onBothSides = inputs.otherSide ? meetAll(rest, inputs.otherSide).indexOf(1) : -1;
  if (onBothSides < 0) return rest;
  const reason = `the row meets both ${option('baselineWhere')} and ${option('candidateWhere')}: give them conditions that exclude each other`;
  throw new RanksumError('INVALID_OPTION', reason, { ...rest.placeOf(onBothSides), option: 'candidateWhere' });
}

/** Counts the dropped rows whose true class is known. */
function countDroppedClasses(batch: Batch, kept: Uint8Array, target: RowTarget): void {
  const { inputs, recipe, tally } = target;
  if (inputs.labels.length === 0 || inputs.rowGroups === 'queries') return;
  const truths = [...inputs.labels, inputs.trials ?? []].flat().map((index) => batch.columns[index]);
  const hasCounts = hasCountsAt(batch, target);
  const isKnown = (row: number): boolean => truths.every((column) => levelAt(column, row) === 0) && hasCounts(row);
  const areAllKnown = inputs.trials === undefined && truths.every(({ flaws }) => !flaws);
  const rows = areAllKnown ? listLeftOut(kept) : listLeftOut(kept).filter(isKnown);
  const dropped = expandTrials(takeBatch(batch, rows), target);
  withInputPlaces(dropped, target, () =>
    countClassRows(tally.facts, 'dropped', readLabels(dropped, target), recipe.labels),
  );
}

/** Of the bad cells that no filter has left out and no value has filled, throws for a column's first, or drops their rows. */
function checkCells(given: Batch, target: RowTarget): Batch {
  const { requests, inputs, recipe, tally } = target;
  let batch = given;
  let kept: Uint8Array | undefined;
  for (const index of inputs.uses) {
    const flawed = listFlawed(given.columns[index]);
    if (flawed.length === 0) continue;
    const request = requests[index];
    const mayLack = request.role === 'slice' || request.keepMissing;
    const allowed = recipe.dropMissing ? UNREADABLE : mayLack ? MISSING : 0;
    kept ??= new Uint8Array(batch.rows).fill(1);
    for (let at = 0; at < flawed.length; at++) {
      const row = flawed[at];
      if (kept[row] === 1 && levelAt(given.columns[index], row) > allowed) throw cellError(batch, row, index, target);
      if (!mayLack) kept[row] = 0;
    }
    // A row without a partner holds another row's value.
    if (mayLack && batch.whyMissing)
      batch = withColumn(batch, index, withValue(batch.columns[index], request, INVALID, null));
  }
  if (!kept?.includes(0)) return batch;
  countDroppedClasses(batch, kept, target);
  const [rest, leftOut] = keepRows(batch, kept, target);
  tally.droppedRows += leftOut;
  return rest;
}

const STEPS: RowStep<RowTarget>[] = [
  selectColumns,
  explode,
  markMissing,
  fill,
  where,
  skipZeroTrials,
  dropEmptyLists,
  checkCells,
  countFilled,
  expandTrials,
];

export function chooseRows(batch: Batch, target: RowTarget): Batch {
  return applySteps(batch, STEPS, target);
}
