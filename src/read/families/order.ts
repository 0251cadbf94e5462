// Finds each slice's scores in a histogram or a sketch, and shares the sweeps out among the threads.

import type { TypedArray } from '../../arrays.js';
import { filled } from '../../arrays.js';
import { isShared } from '../../kernel/copy.js';
import type { Scores } from '../../kernel/order/scores.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { weighedRows } from '../../partial/tally.js';
import type { Chunk, LoadedChunk } from '../../state/chunks.js';
import { isInMemory, rowsIn } from '../../state/chunks.js';
import type { Histogram, HistogramSpec } from '../../state/histogram.js';
import { HistogramIndex } from '../../state/histogram.js';
import type { PartIndex } from '../../state/part-index.js';
import type { ScoredSpec } from '../../state/scored-rows.js';
import { joinOthers } from '../../state/sectors.js';
import type { Sketches, SketchSpec } from '../../state/sketch.js';
import { settleSketches } from '../../state/sketch.js';
import type { Sketch } from '../../state/sketch-bins.js';
import { joinSketches, NO_SKETCH, pagesOfSketch } from '../../state/sketch-bins.js';
import { sweepScores } from '../../sweep/scores.js';
import type { Query, Questions, Swept } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';
import { waitFor } from '../../work.js';
import type { ReadTask } from '../platform.js';
import { countsRows, orderSpec } from '../specs.js';
import type { MetricColumn, ModelView, Resources } from '../view.js';
import { getState, listColumns } from '../view.js';
import type { SweepClasses } from './order-classes.js';
import { listQueries } from './order-classes.js';
import type { RangeResults, SliceRange } from './order-slices.js';
import { readSlices, sweepUnsorted } from './order-slices.js';

/** Slices that must be copied go to another thread in ranges of about this many rows, and at most this many slices. */
const [RANGE_ROWS, RANGE_SLICES] = [2 ** 20, 2 ** 12];
/** Rows in shared memory need no copy, so a few ranges for each thread are enough to balance the work. */
const SHARED_RANGES_PER_THREAD = 4;
/** A message copies the rows that are not shared, so those must be few. */
const ROWS_PER_COPIED_ROW = 64;
/** A slice this long is swept locally or by all threads together, since copying it to one would cost too much. */
const LONG_ROWS = 2 ** 22;
/** What a row with a fold takes in its copy, and in the sort on another thread. */
const SENT_ROW_BYTES = 64;

/** A leave-out is the sketch that the other folds' rows would have made, which may be finer than the whole. */
function* sweepSketches(data: Sketches, spec: SketchSpec, parts: number[], questions: Questions): Work<Swept> {
  const join = (a: Sketch, b: Sketch): Sketch => joinSketches(a, b, spec.bins);
  const sweep = (sketch: Sketch): Work<Swept> =>
    sweepScores(
      { chunks: [], runs: [{ [Symbol.iterator]: () => pagesOfSketch(sketch) }] },
      { ...questions, folds: undefined },
    );
  const byFold = Array.from({ length: spec.folds }, (_, fold) =>
    parts.map((part) => data.sketches.get(part * spec.folds + fold) ?? NO_SKETCH).reduce(join),
  );
  const sketch = byFold.reduce(join);
  const whole = yield* sweep(sketch);
  const leaveOuts: Swept['leaveOuts'] = questions.folds ? [] : undefined;
  for (const [fold, others] of leaveOuts ? joinOthers(byFold, NO_SKETCH, join).entries() : [])
    leaveOuts?.push(byFold[fold] === NO_SKETCH ? whole : others === NO_SKETCH ? undefined : yield* sweep(others));
  return { ...whole, leaveOuts, sketch: { ...sketch, weighted: spec.weighted } };
}

function sweepHistogram(
  { chunks, runs }: Scores,
  { workers, onRows }: Resources,
  questions: Questions,
  skippable: boolean,
): Work<Swept> | undefined {
  if (runs.length > 0) return sweepScores({ chunks, runs }, questions);
  const pooled = questions.folds ? undefined : workers?.sweep(chunks, questions, onRows);
  return pooled ? waitFor(pooled) : sweepUnsorted(chunks, questions, skippable);
}

/** Whether other threads can read the slices of a binary task where they are: slice 0, or else all the others. */
export function areSlicesShared(chunks: readonly Chunk[], ofAllRows = false): boolean {
  const own = chunks.filter(({ parts }) => parts.some((part) => (part === 0) === ofAllRows));
  const copied = own.filter(({ columns }) => !isShared((columns.scores as TypedArray).buffer));
  const [rows, copiedRows] = [own, copied].map((some) => some.reduce((sum, chunk) => sum + rowsIn(chunk), 0));
  return rows > ROWS_PER_COPIED_ROW * copiedRows;
}

function copyParts(index: PartIndex, from: number, to: number): LoadedChunk {
  const parts = Array.from({ length: to - from }, (_, at) => from + at);
  return { ...index.gather(parts), parts: Uint32Array.from(parts) };
}

/** The sweeps of one model. */
class ModelOrder {
  readonly #view: ModelView;
  readonly #columns: MetricColumn<OrderMetric>[];
  readonly #requests: Request<OrderMetric>[];
  /** Whether all rows must be swept before the slices' queries are known. */
  readonly #followsAllRows: boolean;

  constructor(view: ModelView) {
    this.#view = view;
    this.#columns = listColumns<OrderMetric>(view, 'order');
    this.#requests = this.#columns.map(({ request }) => request);
    this.#followsAllRows = view.model.sections.some(({ section }) => section.followsAllRows?.(view.model));
  }

  #askSections(ofSlices: boolean): Query[] {
    const { sections } = this.#view.model;
    return sections.flatMap(({ section, isOptional }) => section.queries?.(this.#view, ofSlices, isOptional) ?? []);
  }

  #describe(first: number, end: number, { classes, weighted, folds }: ScoredSpec): SliceRange {
    const { model, tally, intervals } = this.#view;
    const extra = this.#askSections(first > 0).map((query) => ({ ...query, isOfWhole: true }));
    const queries = listQueries(this.#requests, extra);
    const questions = {
      queries,
      options: model.settings,
      weighted,
      classes,
      keepsSweeps: extra.length > 0,
      folds: intervals && folds > 1 ? folds : undefined,
    };
    const rows = filled(new Float64Array(end - first), (at) => weighedRows(tally, first + at));
    return { first, rows, countsRows: countsRows(model), questions };
  }

  #keep({ first }: SliceRange, { estimates, sweeps }: RangeResults): void {
    for (const [at, { values, details }] of estimates.entries()) {
      const column = this.#columns[at];
      column.values.set(values, first);
      for (let place = 0; place < details.length; place++) column.details[first + place] = details[place];
    }
    for (const [place, byClass] of sweeps.entries()) this.#view.sweeps[first + place] = byClass;
  }

  *#readLocally(range: SliceRange, sweep: SweepClasses, unsorted?: PartIndex): Work {
    this.#keep(range, yield* readSlices(this.#requests, range, sweep, unsorted));
  }

  *#readSketches(data: Sketches, spec: SketchSpec, end: number): Work {
    yield* settleSketches(data, spec);
    const sweep: SweepClasses = (parts, questions) => sweepSketches(data, spec, parts, questions);
    yield* this.#readLocally(this.#describe(0, 1, spec), sweep);
    yield* this.#readLocally(this.#describe(1, end, spec), sweep);
  }

  *#listHistogramTasks(data: Histogram, spec: HistogramSpec, end: number): Iterable<ReadTask> {
    const { tally, resources, intervals } = this.#view;
    const [index, chunks, { classes }] = [new HistogramIndex(data), data.unsorted.list, spec];
    const countRows = (from: number, to: number): number =>
      classes * tally.counts.rows.subarray(from, to).reduce((sum, rows) => sum + rows, 0);
    const canLeave = data.runs.length === 0 && chunks.every(isInMemory);
    const workers =
      canLeave && resources.workers?.repay(intervals ? 4 * countRows(0, end) : countRows(1, end))
        ? resources.workers
        : undefined;
    const areShared = workers && classes === 1 && areSlicesShared(chunks);
    const sweep: SweepClasses = (parts, ...rest) => sweepHistogram(index.findScores(parts), resources, ...rest);

    const makeTask = (from: number, to: number): ReadTask => {
      const [rows, range] = [countRows(from, to), this.#describe(from, to, spec)];
      const local = (): Work => this.#readLocally(range, sweep, index.hasRuns ? undefined : index.unsorted);
      if (!workers || (from === 0 && this.#followsAllRows)) return { rows, local };
      const fits = intervals ? rows * SENT_ROW_BYTES * workers.threads <= resources.free : from > 0 && rows < LONG_ROWS;
      const copiesNothing = from > 0 ? areShared : fits && classes === 1 && areSlicesShared(chunks, true);
      const remote = async (): Promise<void> => {
        const copy = copiesNothing ? undefined : copyParts(index.unsorted, from * classes, to * classes);
        const transfer = Object.values(copy?.columns ?? {}).map(
          (column) => (column as TypedArray).buffer as ArrayBuffer,
        );
        const sent = {
          ...range,
          labels: this.#requests.map(({ label }) => label),
          parts: copy ? [copy] : index.unsorted.range(from, to),
        };
        this.#keep(range, (await workers.run('order', sent, transfer)) as RangeResults);
      };
      return { rows, local, remote: fits || copiesNothing ? remote : undefined, copiesNothing };
    };

    // The sweep of all rows is the longest task. If remote, it starts first. If local, it runs while the workers finish.
    const overall = makeTask(0, 1);
    const leads = this.#followsAllRows || overall.remote;
    if (leads) yield overall;
    const mostRows = areShared ? countRows(1, end) / (SHARED_RANGES_PER_THREAD * workers.threads) : RANGE_ROWS;
    for (let from = 1, to = 1, rows = 0; from < end; from = to, rows = 0) {
      while (to < end && rows < mostRows && (areShared || to - from < RANGE_SLICES))
        rows += classes * tally.counts.rows[to++];
      yield makeTask(from, to);
    }
    if (!leads) yield overall;
  }

  *listTasks(): Iterable<ReadTask> {
    const { model, slices } = this.#view;
    if (this.#requests.length + this.#askSections(false).length === 0) return;
    const asksSlices = this.#requests.length > 0 || this.#followsAllRows || this.#askSections(true).length > 0;
    const end = asksSlices ? slices[slices.length - 1] + 1 : 1;
    const { spec, data } = getState(this.#view, orderSpec(model, model.meaning === 'value' ? 'residuals' : 'scores'));
    if (spec.kind === 'histogram') yield* this.#listHistogramTasks(data as Histogram, spec, end);
    else yield { rows: 0, local: () => this.#readSketches(data as Sketches, spec, end) };
  }
}

export const listOrderTasks = (view: ModelView): Iterable<ReadTask> => new ModelOrder(view).listTasks();
