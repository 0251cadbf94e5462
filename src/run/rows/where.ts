import type { Batch } from '../../columns/batch.js';
import { INVALID } from '../../columns/flaws.js';
import { rowNumbers } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import { keepBoth } from '../../kernel/codes.js';
import { badLevels, cellError, keepRows, type RowTarget } from './step.js';

/** 1 for each row that meets all the conditions. A cell with a flaw meets none, unless its level is `spared`. */
export function meetAll({ columns }: Batch, conditions: readonly { column: number }[], spared?: number): Uint8Array {
  const flags = conditions.map(({ column }) => {
    const [met, levels] = [rowNumbers<Uint8Array>(columns[column]), badLevels(columns[column])];
    return levels ? met.map((flag, row) => (levels[row] === 0 ? flag : Number(levels[row] === spared))) : met;
  });
  return flags.reduce((all, met) => keepBoth(met, all));
}

/** A cell that cannot be compared is an error, unless another condition leaves its row out. */
export function where(batch: Batch, target: RowTarget): Batch {
  const { inputs, tally } = target;
  if (inputs.where.length === 0) return batch;
  const [rest, leftOut] = keepRows(batch, meetAll(batch, inputs.where, INVALID), target);
  tally.filteredRows = (tally.filteredRows ?? 0) + leftOut;
  for (const { column } of inputs.where) {
    const row = badLevels(rest.columns[column])?.indexOf(INVALID) ?? -1;
    if (row >= 0) throw cellError(rest, row, column, target);
  }
  const onBothSides = inputs.otherSide ? meetAll(rest, inputs.otherSide).indexOf(1) : -1;
  if (onBothSides < 0) return rest;
  const reason = `the row meets both ${option('baselineWhere')} and ${option('candidateWhere')}: give them conditions that exclude each other`;
  throw new RanksumError('INVALID_OPTION', reason, { ...rest.placeOf(onBothSides), option: 'candidateWhere' });
}
