// Reads the metrics of order of one slice. This runs on any thread.
import type { ClassWeights, ScoreRows } from '../../kernel/sort/layout.js';
import { countPairsByPart, MOST_PART_ROWS } from '../../kernel/sort/parts.js';
import { NO_POSITIVES, type OrderMetric, type Outcome, type Request } from '../../metrics/metric.js';
import { parseRequest } from '../../metrics/names.js';
import { type ClassOutcome, meanOverClasses } from '../../metrics/over-classes.js';
import type { Settings } from '../../options/settings.js';
import type { PartIndex } from '../../state/part-index.js';
import type { Sketch } from '../../state/sketch-bins.js';
import { countHalves } from '../../sweep/halves.js';
import { sweepScores } from '../../sweep/scores.js';
import { type Halves, jumps, type Query, type Questions, type Swept, sameQuery } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';
import { type Estimates, emptyEstimates, getReplicates, setOutcome } from '../estimates.js';

/** What is asked of each slice. Plain data. */
export interface OrderQuestions {
  settings: Settings;
  /** The metrics' names in a report. */
  labels: string[];
  /** Further queries that sections ask of each class. */
  extra: Query[];
  classes: number;
  weighted: boolean;
  /** Set where the rows have folds. */
  folds?: number;
  intervals: boolean;
}

/** What one class against the rest gave for the `extra` queries. */
export interface Found {
  totals: ClassWeights;
  auc: number;
  findings: unknown[];
}

/** What some slices gave, each at its place in their list. Plain data. */
export interface OrderResults {
  /** By metric. */
  estimates: Estimates[];
  /** By slice, then by class, where there are `extra` queries. */
  found: Map<number, Found[]>;
}

export interface ClassSweep {
  swept: Swept & { without(fold: number): Swept; halves?: Halves };
  sketch?: Sketch;
}

/** Sweeps some of a slice's classes together. With `skippable`, it may give nothing where they have no positive row. */
export type SweepClasses = (
  classes: number[],
  questions: Questions,
  skippable: boolean,
) => Work<ClassSweep | undefined>;

function distinct(queries: (Query | undefined)[]): Query[] {
  const given = queries.filter((query) => query !== undefined);
  return given.filter((query, index) => given.findIndex((other) => sameQuery(query, other)) === index);
}

function outcomeOf(request: Request<OrderMetric>, swept: Swept | undefined): Outcome {
  return swept && swept.totals.negative + swept.totals.positive > 0
    ? request.metric.finish(swept, request)
    : NO_POSITIVES;
}

function bounded(request: Request<OrderMetric>, found: ClassSweep | undefined, weighted: boolean): Outcome {
  const outcome = outcomeOf(request, found?.swept);
  if (!found?.sketch || Number.isNaN(outcome.value)) return outcome;
  return { ...outcome, bounds: request.metric.bound?.(outcome.value, found.sketch, found.swept, weighted) };
}

/** One metric's mean over classes, each against the rest. Replicates are added up as they come, since classes may be many. */
class ClassMean {
  readonly #request: Request<OrderMetric>;
  readonly #asked: OrderQuestions;
  readonly #inHalves: boolean;
  readonly #classes: ClassOutcome[] = [];
  readonly #sums: number[];
  readonly #weights: number[];
  #leastSupport = Infinity;
  /** The positives in each fold of the rarest class. */
  #rarest: Float64Array | undefined;

  constructor(request: Request<OrderMetric>, asked: OrderQuestions) {
    const folds = asked.intervals ? (asked.folds ?? 0) : 0;
    this.#request = request;
    this.#asked = asked;
    this.#inHalves = folds > 0 && jumps(request.metric.query(request));
    this.#sums = new Array(this.#inHalves ? countHalves(folds) : folds).fill(0);
    this.#weights = this.#sums.slice();
  }

  add(found: ClassSweep | undefined): void {
    const request = this.#request;
    const support = found?.swept.totals.positive ?? 0;
    const outcome = bounded(request, found, this.#asked.weighted);
    this.#classes.push({ support, outcome });
    if (!found || this.#sums.length === 0 || Number.isNaN(outcome.value)) return;
    const { swept } = found;
    const halves = this.#inHalves ? swept.halves : undefined;
    const poolingError = halves ? outcomeOf(request, halves.pooled).value - outcome.value : 0;
    const isBySupport = this.#asked.classes > 1 && request.options.average === 'weighted';
    for (let at = 0; at < this.#sums.length; at++) {
      const replicate = halves ? halves.sweeps[at] : swept.without(at);
      const weight = isBySupport ? (replicate?.totals.positive ?? 0) : 1;
      if (weight > 0) this.#sums[at] += weight * (outcomeOf(request, replicate).value - poolingError);
      this.#weights[at] += weight;
    }
    if (this.#asked.classes === 1 || isBySupport || support >= this.#leastSupport) return;
    this.#leastSupport = support;
    this.#rarest = new Float64Array(this.#asked.folds as number).map((_, fold) => {
      const own = support - (swept.without(fold)?.totals.positive ?? 0);
      return own > 1e-12 * support ? own : 0;
    });
  }

  write(estimates: Estimates, slice: number): void {
    const [request, classes, sums] = [this.#request, this.#classes, this.#sums];
    setOutcome(estimates, slice, classes.length > 1 ? meanOverClasses(request, classes) : classes[0].outcome);
    if (sums.length === 0) return;
    getReplicates(estimates, slice, sums.length).set(sums.map((sum, at) => sum / this.#weights[at]));
    estimates.inHalves = this.#inHalves;
    if (!this.#rarest) return;
    const isMean = request.className === undefined && request.options.average !== 'micro';
    estimates.bases.set(slice, {
      weights: this.#rarest,
      what: 'positive rows',
      classes: isMean ? this.#asked.classes : undefined,
    });
  }
}

/** Short slices are gathered until they have this many rows. */
const BLOCK_ROWS = 2 ** 15;

/** One part's counts from `countPairsByPart`, for the metrics that ask no query. */
class CountedPairs implements Swept {
  readonly totals: ClassWeights;
  readonly #pairs: number;

  constructor(found: Float64Array, at: number) {
    this.#pairs = found[at];
    this.totals = { negative: found[at + 1], positive: found[at + 2] };
  }

  auc(): number {
    return this.#pairs / (2 * this.totals.negative * this.totals.positive);
  }

  find(): never {
    throw new Error('a finding was read, but never asked for');
  }
}

/** Reads a list of slices. */
export class SliceReader {
  readonly results: OrderResults;
  readonly #asked: OrderQuestions;
  readonly #requests: Request<OrderMetric>[];
  /** What is asked of each class against the rest, and of all classes pooled, where anything is. */
  readonly #ofEach: Query[] | undefined;
  readonly #ofPooled: Query[] | undefined;

  constructor(asked: OrderQuestions, slices: number, requests?: Request<OrderMetric>[]) {
    this.#asked = asked;
    this.#requests =
      requests ?? asked.labels.map((label) => parseRequest(label, asked.settings) as Request<OrderMetric>);
    this.results = { estimates: this.#requests.map(() => emptyEstimates(slices)), found: new Map() };
    const queries = distinct(this.#requests.map((request) => request.metric.query(request)));
    const pooled = this.#requests.filter((request) => this.#isPooled(request));
    if (asked.extra.length > 0 || pooled.length < this.#requests.length)
      this.#ofEach = distinct([...queries, ...asked.extra.map((query) => ({ ...query, isOfWhole: true }))]);
    if (pooled.length > 0) this.#ofPooled = queries;
  }

  #isPooled({ options }: Request): boolean {
    return this.#asked.classes > 1 && options.average === 'micro';
  }

  /** Reads a block of slices that need only their pairs counted. */
  #readPairs(index: PartIndex, slices: readonly number[], places: readonly number[], starts: readonly number[]): void {
    const rows = index.gather(places.map((place) => slices[place])).columns as unknown as ScoreRows;
    const found = countPairsByPart(rows, starts);
    for (const [metric, request] of this.#requests.entries()) {
      const estimates = this.results.estimates[metric];
      places.forEach((place, at) => {
        setOutcome(estimates, place, request.metric.finish(new CountedPairs(found, 3 * at), request));
      });
    }
  }

  /**
   * Reads together the short slices of which only an unweighted AUC is asked, and returns the places of the others.
   * The index has all their rows.
   */
  *readShort(index: PartIndex, slices: readonly number[]): Work<number[]> {
    const { classes, weighted, folds } = this.#asked;
    if (classes > 1 || weighted || folds || this.#ofEach?.length !== 0 || index.has('weights'))
      return [...slices.keys()];
    const others: number[] = [];
    let places: number[] = [];
    let starts = [0];
    for (let place = 0; place < slices.length; place++) {
      const rows = index.countRows(slices[place]);
      if (rows > MOST_PART_ROWS) others.push(place);
      else starts.push(starts[places.push(place) - 1] + rows);
      const total = starts[places.length];
      if (total === 0 || (total < BLOCK_ROWS && place < slices.length - 1)) continue;
      this.#readPairs(index, slices, places, starts);
      places = [];
      starts = [0];
      yield total;
    }
    return others;
  }

  /** `place` is the slice's place in the list. `rows` is the number of its rows, where their weights do not count them. */
  *read(place: number, sweep: SweepClasses, rows?: number): Work {
    const { settings: options, extra, classes, weighted, folds } = this.#asked;
    const requests = this.#requests;
    const means = requests.map((request) => new ClassMean(request, this.#asked));
    const found: Found[] = [];
    for (let own = 0; this.#ofEach && own < classes; own++) {
      const questions = { queries: this.#ofEach, options, weighted, folds, rows };
      const one = yield* sweep([own], questions, classes > 1 && extra.length === 0);
      for (let index = 0; index < requests.length; index++) {
        const { className } = requests[index];
        const isRead = className === undefined || className === options.classes?.[own];
        if (isRead && !this.#isPooled(requests[index])) means[index].add(one);
      }
      if (!one || extra.length === 0) continue;
      found.push({
        totals: one.swept.totals,
        auc: one.swept.auc(),
        findings: extra.map((query) => one.swept.find(query)),
      });
    }
    if (this.#ofPooled) {
      const all = Array.from({ length: classes }, (_, own) => own);
      const pooled = yield* sweep(
        all,
        { queries: this.#ofPooled, options, weighted, folds, rows: rows && rows * classes },
        false,
      );
      for (const [index, request] of requests.entries()) if (this.#isPooled(request)) means[index].add(pooled);
    }
    for (let index = 0; index < means.length; index++) means[index].write(this.results.estimates[index], place);
    if (found.length > 0) this.results.found.set(place, found);
  }
}

/** Sweeps rows that are all in memory, unless they may be skipped. */
export function* sweepRows(
  chunks: readonly ScoreRows[],
  questions: Questions,
  skippable: boolean,
): Work<ClassSweep | undefined> {
  if (skippable && !chunks.some(({ positives }) => positives.includes(1))) return undefined;
  return { swept: yield* sweepScores({ chunks, runs: [] }, questions) };
}
