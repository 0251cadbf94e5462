// Reads the metrics of order of one slice. This runs on any thread.
import type { Masses, ScoreRows } from '../../kernel/sort/layout.js';
import { NO_POSITIVES, type OrderMetric, type Outcome, type Request } from '../../metrics/metric.js';
import { requestOf } from '../../metrics/names.js';
import { type ClassOutcome, meanOverClasses } from '../../metrics/over-classes.js';
import type { Settings } from '../../options/settings.js';
import type { Sketch } from '../../state/sketch-bins.js';
import { countHalves } from '../../sweep/halves.js';
import { sweepScores } from '../../sweep/scores.js';
import { type Halves, jumps, type Query, type Questions, type Swept, sameQuery } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';

/** What is asked of each slice. Plain data. */
export interface OrderQuestions {
  settings: Settings;
  /** The metrics' names in a report. */
  labels: string[];
  /** What sections read besides, of each class. */
  extra: Query[];
  classes: number;
  weighted: boolean;
  /** Set where the rows have folds. */
  folds?: number;
  intervals: boolean;
}

/** What one class against the rest gave for the `extra` queries. */
export interface Found {
  totals: Masses;
  auc: number;
  findings: unknown[];
}

/** Plain data. */
export interface SliceOrder {
  /** By metric. */
  outcomes: Outcome[];
  /** By metric, where there are intervals: its value without each fold or, if it jumps, on each half-sample. */
  replicates: Float64Array[];
  /** By metric, where there are intervals and several classes: the positives in each fold of its rarest class. */
  rarest: (Float64Array | undefined)[];
  /** By class, where there are `extra` queries. */
  found: Found[];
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
  readonly #sums: Float64Array;
  readonly #weights: Float64Array;
  #leastSupport = Infinity;
  rarest: Float64Array | undefined;

  constructor(request: Request<OrderMetric>, asked: OrderQuestions) {
    const folds = asked.intervals ? (asked.folds ?? 0) : 0;
    this.#request = request;
    this.#asked = asked;
    this.#inHalves = folds > 0 && jumps(request.metric.query(request));
    this.#sums = new Float64Array(this.#inHalves ? countHalves(folds) : folds);
    this.#weights = new Float64Array(this.#sums.length);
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
    this.rarest = new Float64Array(this.#asked.folds as number).map((_, fold) => {
      const own = support - (swept.without(fold)?.totals.positive ?? 0);
      return own > 1e-12 * support ? own : 0;
    });
  }

  outcome(): Outcome {
    return this.#classes.length > 1 ? meanOverClasses(this.#request, this.#classes) : this.#classes[0].outcome;
  }

  replicates(): Float64Array {
    return this.#sums.map((sum, at) => sum / this.#weights[at]);
  }
}

export class SliceReader {
  readonly #asked: OrderQuestions;
  readonly #requests: Request<OrderMetric>[];
  readonly #queries: Query[];

  constructor(asked: OrderQuestions, requests?: Request<OrderMetric>[]) {
    this.#asked = asked;
    this.#requests = requests ?? asked.labels.map((label) => requestOf(label, asked.settings) as Request<OrderMetric>);
    this.#queries = distinct(this.#requests.map((request) => request.metric.query(request)));
  }

  /** `rows` is the number of the slice's rows, where their masses do not count them. */
  *read(sweep: SweepClasses, rows?: number): Work<SliceOrder> {
    const { settings, extra, classes, weighted, folds } = this.#asked;
    const questionsOf = (queries: Query[]): Questions => ({ queries, options: settings, weighted, folds, rows });
    const all = Array.from({ length: classes }, (_, own) => own);
    const isPooled = ({ options }: Request): boolean => classes > 1 && options.average === 'micro';
    const means = this.#requests.map((request) => new ClassMean(request, this.#asked));
    const found: Found[] = [];
    if (extra.length > 0 || !this.#requests.every(isPooled)) {
      const ofWhole = extra.map((query) => ({ ...query, isOfWhole: true }));
      const questions = questionsOf(extra.length > 0 ? distinct([...this.#queries, ...ofWhole]) : this.#queries);
      for (const own of all) {
        const one = yield* sweep([own], questions, classes > 1 && extra.length === 0);
        for (const [index, request] of this.#requests.entries()) {
          const isRead = request.className === undefined || request.className === settings.classes?.[own];
          if (isRead && !isPooled(request)) means[index].add(one);
        }
        if (!one || extra.length === 0) continue;
        found.push({
          totals: one.swept.totals,
          auc: one.swept.auc(),
          findings: extra.map((query) => one.swept.find(query)),
        });
      }
    }
    if (this.#requests.some(isPooled)) {
      const pooled = yield* sweep(all, { ...questionsOf(this.#queries), rows: rows && rows * classes }, false);
      for (const [index, request] of this.#requests.entries()) if (isPooled(request)) means[index].add(pooled);
    }
    const resampled = this.#asked.intervals ? means : [];
    return {
      outcomes: means.map((mean) => mean.outcome()),
      replicates: resampled.map((mean) => mean.replicates()),
      rarest: resampled.map((mean) => mean.rarest),
      found,
    };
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
