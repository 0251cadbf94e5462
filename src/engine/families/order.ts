// Finds each slice's scores in a histogram or a sketch, and shares the sweeps out.
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { weighedRows } from '../../partial/tally.js';
import { isInMemory } from '../../state/chunks.js';
import { type Histogram, HistogramIndex } from '../../state/histogram.js';
import { othersOf } from '../../state/sectors.js';
import { type Sketches, type SketchSpec, settleSketches } from '../../state/sketch.js';
import { joinSketches, NO_SKETCH, pagesOfSketch, type Sketch } from '../../state/sketch-bins.js';
import { sweepScores } from '../../sweep/scores.js';
import {
  type FindingOf,
  jumps,
  type Query,
  type Questions,
  type ReaderName,
  type Swept,
  sameQuery,
} from '../../sweep/sweep.js';
import { type Work, waitFor } from '../../work.js';
import { countsRows, orderNeed, widthOf } from '../needs.js';
import type { Task, Workers } from '../platform.js';
import type { AskedHead, Estimate, Family, Opened, SliceView, TargetReading } from '../view.js';
import { areSlicesShared, copiedBundle, type OrderBundle } from './order-bundle.js';
import { type ClassSweep, type OrderQuestions, type SliceOrder, SliceReader, sweepRows } from './order-slice.js';

/** Slices go to another thread in bundles of about this many rows. */
const BUNDLE_ROWS = 2 ** 20;
/** Rows in shared memory need no copy, so their bundles are only as many as it takes to even out the threads' work. */
const SHARED_BUNDLES_PER_THREAD = 4;
/** From this many rows on, copying a slice to one thread saves less than sweeping it here, or on all of them. */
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
  for (const [fold, others] of intervals && spec.folds > 1 ? othersOf(byFold, NO_SKETCH, join).entries() : []) {
    if (byFold[fold] === NO_SKETCH) leaveOuts[fold] = whole;
    else if (others !== NO_SKETCH) leaveOuts[fold] = yield* sweepSketch(others, questions);
  }
  return { sketch, swept: Object.assign(whole, { without: (fold: number) => leaveOuts[fold] }) };
}

/** The sweeps of one head. */
class HeadOrder {
  readonly requests: Request<OrderMetric>[];
  /** By slice. */
  readonly orders = new Map<number, SliceOrder>();
  readonly #reading: TargetReading;
  readonly #head: AskedHead;
  /** What the sections ask of all rows, and of each other slice. */
  readonly #queries: Query[][] = [];

  constructor(reading: TargetReading, head: AskedHead) {
    this.#reading = reading;
    this.#head = head;
    this.requests = head.requests.filter(
      (request): request is Request<OrderMetric> => request.metric.family === 'order',
    );
  }

  #queriesOf(slice: number): Query[] {
    const overall = slice > 0 && this.#head.followsAllRows ? this.sweptOf(0)[0] : undefined;
    this.#queries[Math.sign(slice)] ??= this.#head.queries({ reading: this.#reading, slice, overall });
    return this.#queries[Math.sign(slice)];
  }

  /** Each slice's rows, where its masses do not count them. */
  #rowsIn(slices: number[]): number[] | undefined {
    return countsRows(this.#head) ? undefined : slices.map((slice) => weighedRows(this.#reading.tally, slice));
  }

  sweptOf(slice: number): Swept[] {
    const queries = this.#queriesOf(slice);
    return (this.orders.get(slice) as SliceOrder).found.map(({ totals, auc, findings }) => ({
      totals,
      auc: () => auc,
      find: <Name extends ReaderName>(query: Query<Name>) =>
        findings[queries.findIndex((asked) => sameQuery(asked, query))] as FindingOf<Name>,
    }));
  }

  *tasks(): Iterable<Task> {
    const head = this.#head;
    const isAsked = (slice: number): boolean => head.followsAllRows || this.#queriesOf(slice).length > 0;
    const slices = this.#reading.slices.filter((slice) => this.requests.length > 0 || isAsked(slice));
    if (slices.length === 0) return;
    const { spec, data } = this.#reading.state(orderNeed(head, head.meaning === 'value' ? 'residuals' : 'scores'));
    const { classes, weighted, folds } = spec;
    const askedOf = (slice: number): OrderQuestions => ({
      settings: head.settings,
      labels: this.requests.map(({ label }) => label),
      extra: this.#queriesOf(slice),
      classes,
      weighted,
      folds: folds > 1 ? folds : undefined,
      intervals: this.#reading.intervals,
    });
    if (spec.kind === 'histogram') yield* this.#histogramTasks(data as Histogram, slices, askedOf);
    else yield { rows: 0, here: () => this.#readSketches({ spec, data: data as Sketches }, slices, askedOf) };
  }

  *#readSketches(
    state: { spec: SketchSpec; data: Sketches },
    slices: number[],
    askedOf: (slice: number) => OrderQuestions,
  ): Work {
    yield* settleSketches(state.data, state.spec);
    for (const slice of slices) {
      const partOf = (own: number): number => slice * state.spec.classes + own;
      const order = yield* new SliceReader(askedOf(slice), this.requests).read((classes, questions) =>
        sweepSketches(state, classes.map(partOf), questions, this.#reading.intervals),
      );
      this.orders.set(slice, order);
    }
  }

  *#sweepParts(
    index: HistogramIndex,
    parts: number[],
    questions: Questions,
    skippable: boolean,
  ): Work<ClassSweep | undefined> {
    const scores = index.scoresOf(parts);
    if (scores.runs.length > 0) return { swept: yield* sweepScores(scores, questions) };
    const { workers, onRows } = this.#reading.resources;
    const shared = questions.folds === undefined ? workers?.sweep(scores.chunks, questions, onRows) : undefined;
    return shared ? { swept: yield* waitFor(shared) } : yield* sweepRows(scores.chunks, questions, skippable);
  }

  *#readHere(index: HistogramIndex, slices: number[], asked: OrderQuestions): Work {
    const reader = new SliceReader(asked, this.requests);
    for (const slice of slices) {
      const partOf = (own: number): number => slice * asked.classes + own;
      this.orders.set(
        slice,
        yield* reader.read(
          (classes, ...rest) => this.#sweepParts(index, classes.map(partOf), ...rest),
          this.#rowsIn([slice])?.[0],
        ),
      );
      yield 0;
    }
  }

  async #readElsewhere(
    workers: Workers,
    slices: number[],
    bundle: OrderBundle,
    transfer: ArrayBuffer[],
  ): Promise<void> {
    const orders = (await workers.run('order', { ...bundle, rows: this.#rowsIn(slices) }, transfer)) as SliceOrder[];
    for (const [at, slice] of slices.entries()) this.orders.set(slice, orders[at]);
  }

  *#histogramTasks(data: Histogram, slices: number[], askedOf: (slice: number) => OrderQuestions): Iterable<Task> {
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
    const taskOf = (some: number[]): Task => {
      const [rows, asked] = [rowsOf(some), askedOf(some[0])];
      const here = (): Work => this.#readHere(index, some, asked);
      if (isShared && some[0] > 0) {
        const parts = index.unsorted.range(some[0], some[some.length - 1] + 1);
        const elsewhere = () => this.#readElsewhere(away, some, { asked, parts, slices: some }, []);
        return { rows, here, elsewhere, copiesNothing: true };
      }
      const leaves = away && (folds ? rows * BUNDLE_ROW_BYTES * away.threads <= free : some[0] > 0 && rows < LONG_ROWS);
      const elsewhere = leaves
        ? () => this.#readElsewhere(away, some, ...copiedBundle(index.unsorted, some, asked))
        : undefined;
      return { rows, here, elsewhere };
    };

    // The longest task starts first if it leaves. If it stays, this thread does it while the others finish theirs.
    const first = taskOf([overall]);
    const leads = this.#head.followsAllRows || first.elsewhere;
    if (leads) yield this.#head.followsAllRows ? { ...first, elsewhere: undefined } : first;
    let [bundle, rows] = [[] as number[], 0];
    for (const slice of others) {
      bundle.push(slice);
      rows += rowsOf([slice]);
      if (rows < mostRows && (isShared || bundle.length < BUNDLE_ROWS / 256) && slice !== others.at(-1)) continue;
      yield taskOf(bundle);
      [bundle, rows] = [[], 0];
    }
    if (!leads) yield first;
  }
}

export class OpenedOrder implements Opened<OrderMetric> {
  readonly #heads: HeadOrder[];

  constructor(reading: TargetReading) {
    this.#heads = reading.heads.map((head) => new HeadOrder(reading, head));
  }

  *tasks(): Iterable<Task> {
    for (const head of this.#heads) yield* head.tasks();
  }

  estimate(request: Request<OrderMetric>, { head, slice }: SliceView): Estimate {
    const { requests, orders } = this.#heads[head.model];
    const { outcomes, replicates, rarest } = orders.get(slice) as SliceOrder;
    const index = requests.indexOf(request);
    const weights = rarest[index];
    const isMean = request.className === undefined && request.options.average !== 'micro';
    return {
      ...outcomes[index],
      without: (fold) => replicates[index][fold],
      halves: jumps(request.metric.query(request)) ? replicates[index] : undefined,
      basis: () => weights && { weights, what: 'positive rows', classes: isMean ? widthOf(head) : undefined },
    };
  }

  /** Each class against the rest, with the findings of the queries that the head's sections asked for this slice. */
  sweptOf({ head, slice }: Pick<SliceView, 'head' | 'slice'>): Swept[] {
    return this.#heads[head.model].sweptOf(slice);
  }
}

export const orderFamily: Family<OrderMetric, OpenedOrder> = {
  needs: (_request, head) => [orderNeed(head)],
  open: (reading) => new OpenedOrder(reading),
};
