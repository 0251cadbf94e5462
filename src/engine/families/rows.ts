// The metrics that need several of a row's values together, and so read the rows that were kept whole.
import { option, RanksumError } from '../../errors.js';
import type { Measure, Request, RowColumns, RowsMetric, WholeRows } from '../../metrics/metric.js';
import type { ChunkColumns } from '../../state/chunks.js';
import { countExtents, PartIndex } from '../../state/part-index.js';
import type { Work } from '../../work.js';
import { countsRows, keptRowsNeed, sumsNeed, widthOf } from '../needs.js';
import type { Task } from '../platform.js';
import { type AskedHead, type Estimate, type Family, type Opened, SliceView, type TargetReading } from '../view.js';

const PIECE_ROWS = 2 ** 18;
/** What a row takes while it is sorted, and what each of its scores takes in the copies that are sorted from. */
const [ROW_BYTES, SCORE_BYTES] = [48, 16];
/** A job may always hold this much at once, however low its memory limit. */
const LEAST_ROOM = 2 ** 28;

function wholeRowsOf(index: PartIndex, { reading, head, slice, sums }: SliceView, label: string): WholeRows {
  const extents = index.extentsOf(slice);
  const count = countExtents(extents);
  const folds = reading.intervals && head.folds > 1 ? head.folds : undefined;
  const named = (columns: ChunkColumns): RowColumns =>
    ({
      ...columns,
      scores: columns[`scores${head.model}`],
      weights: columns.weights ?? columns.repeats,
      folds: folds && columns.folds,
    }) as unknown as RowColumns;
  return {
    count,
    folds,
    sampleSize: countsRows(head) ? sums.totals().sum('weight') : count,
    *pieces() {
      for (const { chunk, from, to } of extents) {
        for (let at = from; at < to; at += PIECE_ROWS)
          yield named(index.read({ chunk, from: at, to: Math.min(to, at + PIECE_ROWS) }));
      }
    },
    all() {
      if (count * (ROW_BYTES + SCORE_BYTES * widthOf(head)) > Math.max(reading.resources.limit, LEAST_ROOM)) {
        const reason = `${label} holds all ${count} rows at once, which do not fit: raise ${option('memoryLimit')}`;
        throw new RanksumError('LIMIT_EXCEEDED', reason, { option: 'memoryLimit' });
      }
      return named(extents.length === 1 ? index.read(extents[0]) : index.gather(extents));
    },
  };
}

class OpenedRows implements Opened<RowsMetric> {
  readonly #reading: TargetReading;
  /** By request, then by slice. */
  readonly #measures = new Map<Request, Measure[]>();

  constructor(reading: TargetReading) {
    this.#reading = reading;
  }

  *#measure(head: AskedHead, request: Request<RowsMetric>): Work {
    const reading = this.#reading;
    const { data } = reading.state(keptRowsNeed(head, [head.model], true));
    const index = reading.once(data, () => new PartIndex(data.chunks.list));
    const measures: Measure[] = [];
    this.#measures.set(request, measures);
    for (const slice of reading.slices) {
      const view = new SliceView(reading, head, slice);
      const { metric, label } = request;
      const lack = metric.checks?.lack(view.sums.totals());
      measures[slice] = lack ?? (yield* metric.measure(wholeRowsOf(index, view, label), request));
      yield 0;
    }
  }

  *tasks(): Iterable<Task> {
    for (const head of this.#reading.heads) {
      for (const request of head.requests)
        if (request.metric.family === 'rows')
          yield { rows: 0, here: () => this.#measure(head, request as Request<RowsMetric>) };
    }
  }

  estimate(request: Request<RowsMetric>, { slice }: SliceView): Estimate {
    const { without = [], ...outcome } = (this.#measures.get(request) as Measure[])[slice];
    return { ...outcome, without: (fold) => without[fold] };
  }
}

export const rowsFamily: Family<RowsMetric> = {
  needs: ({ metric }, head) => [keptRowsNeed(head, [head.model], true), sumsNeed(head, metric.checks?.terms ?? [])],
  open: (reading) => new OpenedRows(reading),
};
