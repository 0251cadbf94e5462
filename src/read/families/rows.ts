// The metrics that need several of a row's values together, and so read the rows that were kept whole.

import { option, RanksumError } from '../../errors.js';
import { leaveOutOfPairs } from '../../metrics/auc.js';
import type { RowColumns, RowsMetric, WholeRows } from '../../metrics/metric.js';
import type { ChunkColumns } from '../../state/chunks.js';
import { PartIndex } from '../../state/part-index.js';
import type { Work } from '../../work.js';
import { classWidth, countsRows, keptRowsSpec } from '../specs.js';
import { getState, listColumns, type ModelView, setOutcome } from '../view.js';

const PIECE_ROWS = 2 ** 18;
/** What a row takes while it is sorted, and what each of its scores takes in the copies that are sorted from. */
const [ROW_BYTES, SCORE_BYTES] = [48, 16];
/** A job may always hold this much at once, however low its memory limit. */
const LEAST_ROOM = 2 ** 28;

function openRows(
  index: PartIndex,
  { model, intervals, sums, resources }: ModelView,
  slice: number,
  label: string,
): WholeRows {
  const count = index.countRows(slice);
  const sampleSize = countsRows(model) ? sums.moveTo(slice).sum('weight') : count;
  const rename = ({ repeats, weights = repeats, folds, ...columns }: ChunkColumns) =>
    ({
      ...columns,
      scores: columns[`scores${model.index}`],
      weights,
      folds: intervals ? folds : undefined,
    }) as RowColumns;
  return {
    count,
    resampling: intervals ? { folds: model.folds, sampleSize, leaveOutOfPairs } : undefined,
    *pieces() {
      for (const piece of index.pieces(slice, PIECE_ROWS)) yield rename(piece);
    },
    all() {
      if (count * (ROW_BYTES + SCORE_BYTES * classWidth(model)) <= Math.max(resources.limit, LEAST_ROOM))
        return rename(index.countExtents(slice) === 1 ? [...index.pieces(slice)][0] : index.gather([slice]).columns);
      const reason = `${label} holds all ${count} rows at once, which do not fit: raise ${option('memoryLimit')}`;
      throw new RanksumError('LIMIT_EXCEEDED', reason, { option: 'memoryLimit' });
    },
  };
}

export function* readWholeRows(view: ModelView): Work {
  for (const column of listColumns<RowsMetric>(view, 'rows')) {
    const { metric, label } = column.request;
    const index = new PartIndex(getState(view, keptRowsSpec(view.model, [], true)).data.list);
    for (const slice of view.slices) {
      const lack = metric.checkScores?.(view.sums.moveTo(slice).range('scores'));
      setOutcome(column, slice, lack ?? (yield* metric.finish(openRows(index, view, slice, label), column.request)));
      yield 0;
    }
  }
}
