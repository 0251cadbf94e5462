// A row of counts becomes a positive and a negative row, each with the number of rows that it stands for.
import { type Batch, takeBatch, withColumn } from '../../columns/batch.js';
import { numberVector, rowNumbers } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import { expandCounts, setRows } from '../../kernel/codes.js';
import { addCount, isCount, levelAt, type RowTarget } from './step.js';

function readCounts({ columns }: Batch, { inputs }: RowTarget): [positives: Float64Array, trials: Float64Array] {
  return [rowNumbers(columns[inputs.labels[0]]), rowNumbers(columns[inputs.trials as number])];
}

/** Tells whether a row can be expanded. */
export function hasCountsAt(batch: Batch, target: RowTarget): (row: number) => boolean {
  if (target.inputs.trials === undefined) return () => true;
  const [positives, trials] = readCounts(batch, target);
  return (row) => isCount(positives[row]) && isCount(trials[row]) && positives[row] <= trials[row];
}

/** Leaves out the rows of 0 trials before they are checked, since they stand for no row at all. */
export function skipZeroTrials(batch: Batch, target: RowTarget): Batch {
  if (target.inputs.trials === undefined) return batch;
  const [positives, trials] = readCounts(batch, target);
  if (!trials.includes(0)) return batch;
  const column = batch.columns[target.inputs.trials];
  const kept = new Uint8Array(batch.rows).fill(1);
  for (let row = trials.indexOf(0); row >= 0; row = trials.indexOf(0, row + 1))
    if (!positives[row] && levelAt(column, row) === 0) kept[row] = 0;
  const rows = setRows(kept);
  addCount(target.tally, 'ZERO_TRIALS', `rows with 0 ${option('trials')} stand for no row`, batch.rows - rows.length);
  return takeBatch(batch, rows);
}

function describeFault(hits: number, all: number): string {
  if (!isCount(all)) return `${option('trials')} must be a whole number of 0 or more, found ${all}`;
  const advice =
    hits > 0 && hits < 1 ? `; for a rate, set ${option('softLabels')} and ${option('weight')} instead` : '';
  return `expected a whole number of positives from 0 to the ${all} trials, found ${hits}${advice}`;
}

export function expandTrials(batch: Batch, target: RowTarget): Batch {
  const { inputs, requests } = target;
  if (inputs.trials === undefined) return batch;
  const [positives, trials] = readCounts(batch, target);
  const { rows, labels, repeats } = expandCounts(positives, trials, (row) => {
    const index = isCount(trials[row]) ? inputs.labels[0] : (inputs.trials as number);
    const place = { ...batch.placeOf(row, index), column: requests[index].name };
    throw new RanksumError('INVALID_LABEL', describeFault(positives[row], trials[row]), place);
  });
  const expanded = takeBatch(batch, rows);
  expanded.tags = { ...expanded.tags, repeats };
  return withColumn(expanded, inputs.labels[0], numberVector(labels));
}
