// Finds each slice's scores in a histogram or a sketch, and shares the sweeps out.
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { weighedRows } from '../../partial/tally.js';
import { isInMemory } from '../../state/chunks.js';
import { type Histogram, HistogramIndex } from '../../state/histogram.js';
import { joinOthers } from '../../state/sectors.js';
import { type Sketches, type SketchSpec, settleSketches } from '../../state/sketch.js';
import { joinSketches, NO_SKETCH, pagesOfSketch, type Sketch } from '../../state/sketch-bins.js';
import { sweepScores } from '../../sweep/scores.js';
import {
  type FindingOf,
  type Query,
  type Questions,
  type ReaderName,
  type Swept,
  sameQuery,
} from '../../sweep/sweep.js';
import { type Work, waitFor } from '../../work.js';
import { copyEstimates } from '../estimates.js';
import type { ReadTask, Workers } from '../platform.js';
import { countsRows, orderSpec } from '../specs.js';
import type { AskedModel, Family, ModelView, TargetReading } from '../view.js';
import { areSlicesShared, copiedBundle, type OrderBundle } from './order-bundle.js';
import { type ClassSweep, type OrderQuestions, type OrderResults, SliceReader, sweepRows } from './order-slice.js';

/** Slices go to another thread in bundles of about this many rows. */
const BUNDLE_ROWS = 2 ** 20;
/** Rows in shared memory need no copy, so a few bundles for each thread are enough to balance the work. */
const SHARED_BUNDLES_PER_THREAD = 4;
/** A slice this long is swept locally or shared among all threads, since copying it to one worker would cost too much. */
const LONG_ROWS = 2 ** 22;
/** What a row takes in a bundle and in the sort on another thread. */
const BUNDLE_ROW_BYTES = 64;

function* sweepSketch(sketch: Sketch, questions: Questions): Work<Swept> {
  const run = { [Symbol.iterator]: () => pagesOfSketch(sketch) };
  return yield* sweepScores({ chunks: [], runs: [run] }, { ...questions, folds: undefined });
}

/** A leave-out is the sketch that the other folds' rows would have made, which may be finer than the whole. */
function* sweepSketches(
  { data, spec }: { data: Sketches; spec: SketchSpec },
  parts: number[],
  questions: Questions,
  intervals: boolean,
): Work<ClassSweep> {
  const join = (a: Sketch, b: Sketch): Sketch => joinSketches(a, b, spec.bins);
  const byFold = Array.from({ length: spec.folds }, (_, fold) =>
    parts.map((part) => data.sketches.get(part * spec.folds + fold) ?? NO_SKETCH).reduce(join),
  );
  const sketch = byFold.reduce(join);
  const whole = yield* sweepSketch(sketch, questions);
  const leaveOuts: Swept[] = [];
  for (const [fold, others] of intervals && spec.folds > 1 ? joinOthers(byFold, NO_SKETCH, join).entries() : []) {
    if (byFold[fold] === NO_SKETCH) leaveOuts[fold] = whole;
    else if (others !== NO_SKETCH) leaveOuts[fold] = yield* sweepSketch(others, questions);
  }
  return { sketch, swept: Object.assign(whole, { without: (fold: number) => leaveOuts[fold] }) };
}

/** The sweeps of one model. */
class ModelOrder {
  readonly #view: ModelView;
  readonly #reading: TargetReading;
  readonly #model: AskedModel;
  readonly #requests: Request<OrderMetric>[];
  /** What the sections ask of all rows, and of each other slice. */
  readonly #queries: Query[][] = [];

  constructor(view: ModelView) {
    this.#view = view;
    this.#reading = view.reading;
    this.#model = view.model;
    this.#requests = view.columns<OrderMetric>('order').map(([request]) => request);
  }

  #queriesOf(slice: number): Query[] {
    const overall = slice > 0 && this.#model.followsAllRows ? this.#view.sweeps.get(0)?.[0] : undefined;
    this.#queries[Math.sign(slice)] ??= this.#model.queries({ reading: this.#reading, slice, overall });
    return this.#queries[Math.sign(slice)];
  }

  /** Each slice's rows, where its weights do not count them. */
  #rowsIn(slices: number[]): number[] | undefined {
    return countsRows(this.#model) ? undefined : slices.map((slice) => weighedRows(this.#reading.tally, slice));
  }

  #keep(slices: readonly number[], { estimates, found }: OrderResults): void {
    for (const [index, [, own]] of this.#view.columns('order').entries()) copyEstimates(own, estimates[index], slices);
    for (const [place, byClass] of found) {
      const queries = this.#queriesOf(slices[place]);
      const sweeps = byClass.map(({ totals, auc, findings }) => ({
        totals,
        auc: () => auc,
        find: <Name extends ReaderName>(query: Query<Name>) =>
          findings[queries.findIndex((asked) => sameQuery(asked, query))] as FindingOf<Name>,
      }));
      this.#view.sweeps.set(slices[place], sweeps);
    }
  }

  *tasks(): Iterable<ReadTask> {
    const model = this.#model;
    const isAsked = (slice: number): boolean => model.followsAllRows || this.#queriesOf(slice).length > 0;
    const slices = this.#reading.slices.filter((slice) => this.#requests.length > 0 || isAsked(slice));
    if (slices.length === 0) return;
    const { spec, data } = this.#reading.state(orderSpec(model, model.meaning === 'value' ? 'residuals' : 'scores'));
    const { classes, weighted, folds } = spec;
    const askedOf = (slice: number): OrderQuestions => ({
      settings: model.settings,
      labels: this.#requests.map(({ label }) => label),
      extra: this.#queriesOf(slice),
      classes,
      weighted,
      folds: folds > 1 ? folds : undefined,
      intervals: this.#reading.intervals,
    });
    if (spec.kind === 'histogram') yield* this.#histogramTasks(data as Histogram, slices, askedOf);
    else yield { rows: 0, local: () => this.#readSketches({ spec, data: data as Sketches }, slices, askedOf) };
  }

  *#readSketches(
    state: { spec: SketchSpec; data: Sketches },
    slices: number[],
    askedOf: (slice: number) => OrderQuestions,
  ): Work {
    yield* settleSketches(state.data, state.spec);
    for (const slice of slices) {
      const partOf = (own: number): number => slice * state.spec.classes + own;
      const reader = new SliceReader(askedOf(slice), 1, this.#requests);
      yield* reader.read(0, (classes, questions) =>
        sweepSketches(state, classes.map(partOf), questions, this.#reading.intervals),
      );
      this.#keep([slice], reader.results);
    }
  }

  *#sweepParts(
    index: HistogramIndex,
    parts: number[],
    questions: Questions,
    skippable: boolean,
  ): Work<ClassSweep | undefined> {
    const scores = index.findScores(parts);
    if (scores.runs.length > 0) return { swept: yield* sweepScores(scores, questions) };
    const { workers, onRows } = this.#reading.resources;
    const shared = questions.folds === undefined ? workers?.sweep(scores.chunks, questions, onRows) : undefined;
    return shared ? { swept: yield* waitFor(shared) } : yield* sweepRows(scores.chunks, questions, skippable);
  }

  *#readLocally(index: HistogramIndex, slices: number[], asked: OrderQuestions): Work {
    const reader = new SliceReader(asked, slices.length, this.#requests);
    const rows = this.#rowsIn(slices);
    for (const place of index.hasRuns ? slices.keys() : yield* reader.readShort(index.unsorted, slices)) {
      const partOf = (own: number): number => slices[place] * asked.classes + own;
      yield* reader.read(
        place,
        (classes, ...rest) => this.#sweepParts(index, classes.map(partOf), ...rest),
        rows?.[place],
      );
    }
    this.#keep(slices, reader.results);
  }

  async #readRemotely(workers: Workers, slices: number[], bundle: OrderBundle, transfer: ArrayBuffer[]): Promise<void> {
    this.#keep(
      slices,
      (await workers.run('order', { ...bundle, rows: this.#rowsIn(slices) }, transfer)) as OrderResults,
    );
  }

  *#histogramTasks(data: Histogram, slices: number[], askedOf: (slice: number) => OrderQuestions): Iterable<ReadTask> {
    const index = new HistogramIndex(data);
    const { tally, resources } = this.#reading;
    const { workers, free } = resources;
    const [overall, ...others] = slices;
    const { classes, folds } = askedOf(overall);
    const rowsOf = (some: number[]): number =>
      classes * some.reduce((rows, slice) => rows + tally.counts.rows[slice], 0);
    const canLeave = workers && data.runs.length === 0 && data.unsorted.list.every(isInMemory);
    const away = canLeave && workers.repay(rowsOf(folds ? slices : others) * (folds ? 4 : 1)) ? workers : undefined;
    const isShared = away && classes === 1 && areSlicesShared(data.unsorted.list);
    const mostRows = isShared ? rowsOf(others) / (SHARED_BUNDLES_PER_THREAD * away.threads) : BUNDLE_ROWS;
    const taskOf = (some: number[]): ReadTask => {
      const [rows, asked] = [rowsOf(some), askedOf(some[0])];
      const local = (): Work => this.#readLocally(index, some, asked);
      const leaves = away && (folds ? rows * BUNDLE_ROW_BYTES * away.threads <= free : some[0] > 0 && rows < LONG_ROWS);
      if (away && (some[0] > 0 ? isShared : leaves && areSlicesShared(data.unsorted.list, true))) {
        const parts = index.unsorted.range(some[0], some[some.length - 1] + 1);
        const remote = () => this.#readRemotely(away, some, { asked, parts, slices: some }, []);
        return { rows, local, remote, copiesNothing: true };
      }
      const remote = leaves
        ? () => this.#readRemotely(away, some, ...copiedBundle(index.unsorted, some, asked))
        : undefined;
      return { rows, local, remote };
    };

    // The sweep of all rows is the longest task. If remote, it starts first. If local, it runs last, while the workers finish.
    const first = taskOf([overall]);
    const leads = this.#model.followsAllRows || first.remote;
    if (leads) yield this.#model.followsAllRows ? { ...first, remote: undefined } : first;
    let [bundle, rows] = [[] as number[], 0];
    for (const slice of others) {
      bundle.push(slice);
      rows += classes * tally.counts.rows[slice];
      if (rows < mostRows && (isShared || bundle.length < BUNDLE_ROWS / 256) && slice !== others[others.length - 1])
        continue;
      yield taskOf(bundle);
      [bundle, rows] = [[], 0];
    }
    if (!leads) yield first;
  }
}

export const orderFamily: Family<OrderMetric> = {
  needs: (_request, model) => [orderSpec(model)],

  *tasks({ views }) {
    for (const view of views) yield* new ModelOrder(view).tasks();
  },
};
