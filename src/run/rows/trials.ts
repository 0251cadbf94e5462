// A row of counts becomes a positive and a negative row, each with the number of rows that it stands for.
import { type Batch, takeBatch, withColumn } from '../../columns/batch.js';
import { numberVector, rowNumbers, rowsWhere } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import { addCount, badLevels, isCount, type RowTarget } from './step.js';

const areCounts = (positives: number, trials: number): boolean =>
  isCount(positives) && isCount(trials) && positives <= trials;

function readCounts({ columns }: Batch, { inputs }: RowTarget): [positives: Float64Array, trials: Float64Array] {
  return [rowNumbers(columns[inputs.labels[0]]), rowNumbers(columns[inputs.trials as number])];
}

/** Tells whether a row can be expanded. */
export function hasCountsAt(batch: Batch, target: RowTarget): (row: number) => boolean {
  if (target.inputs.trials === undefined) return () => true;
  const [positives, trials] = readCounts(batch, target);
  return (row) => areCounts(positives[row], trials[row]);
}

/** Leaves out the rows of 0 trials before they are checked, since they stand for no row at all. */
export function skipZeroTrials(batch: Batch, target: RowTarget): Batch {
  if (target.inputs.trials === undefined) return batch;
  const [positives, trials] = readCounts(batch, target);
  if (!trials.includes(0)) return batch;
  const levels = badLevels(batch.columns[target.inputs.trials]);
  const rows = rowsWhere(batch.rows, (row) => Boolean(trials[row] !== 0 || positives[row] || levels?.[row]));
  addCount(target.tally, 'ZERO_TRIALS', `rows with 0 ${option('trials')} stand for no row`, batch.rows - rows.length);
  return takeBatch(batch, rows);
}

function badCounts(batch: Batch, row: number, target: RowTarget): RanksumError {
  const [hits, all] = readCounts(batch, target).map((counts) => counts[row]);
  const advice =
    hits > 0 && hits < 1 ? `; for a rate, set ${option('softLabels')} and ${option('weight')} instead` : '';
  const reason = isCount(all)
    ? `expected a whole number of positives from 0 to the ${all} trials, found ${hits}${advice}`
    : `${option('trials')} must be a whole number of 0 or more, found ${all}`;
  const index = isCount(all) ? target.inputs.labels[0] : (target.inputs.trials as number);
  const place = { ...batch.placeOf(row, index), column: target.requests[index].name };
  return new RanksumError('INVALID_LABEL', reason, place);
}

export function expandTrials(batch: Batch, target: RowTarget): Batch {
  if (target.inputs.trials === undefined) return batch;
  const [positives, trials] = readCounts(batch, target);
  const most = 2 * batch.rows;
  const [rows, labels, repeats] = [new Uint32Array(most), new Uint8Array(most), new Float64Array(most)];
  let [count, total] = [0, 0];
  for (let row = 0; row < batch.rows; row++) {
    if (!areCounts(positives[row], trials[row])) throw badCounts(batch, row, target);
    total += trials[row];
    for (let label = 1; label >= 0; label--) {
      rows[count] = row;
      labels[count] = label;
      repeats[count] = label === 1 ? positives[row] : trials[row] - positives[row];
      // A row that would stand for none is overwritten by the next.
      count += Number(repeats[count] > 0);
    }
  }
  if (total > Number.MAX_SAFE_INTEGER)
    throw new RanksumError('LIMIT_EXCEEDED', 'more than 2^53 trials, which can no longer be counted exactly');
  const expanded = takeBatch(batch, rows.subarray(0, count));
  expanded.tags = { ...expanded.tags, repeats: repeats.slice(0, count) };
  return withColumn(expanded, target.inputs.labels[0], numberVector(labels.slice(0, count)));
}
