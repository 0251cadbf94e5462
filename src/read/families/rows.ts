// The metrics that need several of a row's values together, and so read the rows that were kept whole.
import { option, RanksumError } from '../../errors.js';
import type { Measure, Request, RowColumns, RowsMetric, WholeRows } from '../../metrics/metric.js';
import { pairMeansWithout } from '../../metrics/one-against-one.js';
import type { ChunkColumns } from '../../state/chunks.js';
import { PartIndex } from '../../state/part-index.js';
import type { Work } from '../../work.js';
import { type Estimates, getReplicates, setOutcome } from '../estimates.js';
import { classWidth, countsRows, keptRowsSpec, sumsSpec } from '../specs.js';
import type { Family, ModelView } from '../view.js';

const PIECE_ROWS = 2 ** 18;
/** What a row takes while it is sorted, and what each of its scores takes in the copies that are sorted from. */
const [ROW_BYTES, SCORE_BYTES] = [48, 16];
/** A job may always hold this much at once, however low its memory limit. */
const LEAST_ROOM = 2 ** 28;

function wholeRowsOf(index: PartIndex, view: ModelView, slice: number, label: string): WholeRows {
  const { reading, model } = view;
  const count = index.countRows(slice);
  const folds = reading.intervals && model.folds > 1 ? model.folds : undefined;
  const named = (columns: ChunkColumns): RowColumns =>
    ({
      ...columns,
      scores: columns[`scores${model.index}`],
      weights: columns.weights ?? columns.repeats,
      folds: folds && columns.folds,
    }) as unknown as RowColumns;
  return {
    count,
    folds,
    sampleSize: countsRows(model) ? view.sums(slice).totals().sum('weight') : count,
    pairMeansWithout: folds ? (all, asked) => pairMeansWithout(all, folds, asked) : undefined,
    *pieces() {
      for (const piece of index.pieces(slice, PIECE_ROWS)) yield named(piece);
    },
    all() {
      if (count * (ROW_BYTES + SCORE_BYTES * classWidth(model)) > Math.max(reading.resources.limit, LEAST_ROOM)) {
        const reason = `${label} holds all ${count} rows at once, which do not fit: raise ${option('memoryLimit')}`;
        throw new RanksumError('LIMIT_EXCEEDED', reason, { option: 'memoryLimit' });
      }
      return named(index.countExtents(slice) === 1 ? [...index.pieces(slice)][0] : index.gather([slice]).columns);
    },
  };
}

function* readMetric(index: PartIndex, view: ModelView, request: Request<RowsMetric>, estimates: Estimates): Work {
  const { metric, label } = request;
  for (const slice of view.reading.slices) {
    const lack: Measure | undefined = metric.checks?.lack(view.sums(slice).totals());
    const { without, halves, ...outcome } =
      lack ?? (yield* metric.measure(wholeRowsOf(index, view, slice, label), request));
    setOutcome(estimates, slice, outcome);
    const replicates = halves ?? without ?? [];
    if (replicates.length > 0) getReplicates(estimates, slice, halves?.length ?? view.model.folds).set(replicates);
    estimates.inHalves ||= halves !== undefined;
    yield 0;
  }
}

export const rowsFamily: Family<RowsMetric> = {
  needs: ({ metric }, model) => [keptRowsSpec(model, [model.index], true), sumsSpec(model, metric.checks?.terms ?? [])],

  *tasks(reading) {
    let index: PartIndex | undefined;
    for (const view of reading.views) {
      for (const column of view.columns<RowsMetric>('rows')) {
        const parts =
          index ?? new PartIndex(reading.state(keptRowsSpec(view.model, [view.model.index], true)).data.list);
        index = parts;
        yield { rows: 0, local: () => readMetric(parts, view, ...column) };
      }
    }
  },
};
