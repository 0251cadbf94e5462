// Reads the metrics of order of one slice. This runs on any thread.
import type { Masses, ScoreRows } from '../../kernel/sort/layout.js';
import { NO_POSITIVES, type OrderMetric, type Outcome, type Request } from '../../metrics/metric.js';
import { requestOf } from '../../metrics/names.js';
import { type ClassOutcome, meanOverClasses } from '../../metrics/over-classes.js';
import type { Settings } from '../../options/settings.js';
import type { Sketch } from '../../state/sketch-bins.js';
import { sweepScores } from '../../sweep/scores.js';
import { type Query, type Questions, type Swept, sameQuery } from '../../sweep/sweep.js';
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
  /** By metric, its value without each fold. */
  leaveOuts: number[][];
  /** By class, where there are `extra` queries. */
  found: Found[];
}

export interface ClassSweep {
  swept: Swept & { without(fold: number): Swept };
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

export class SliceReader {
  readonly #asked: OrderQuestions;
  readonly #requests: Request<OrderMetric>[];
  readonly #queries: Query[];

  constructor(asked: OrderQuestions, requests?: Request<OrderMetric>[]) {
    this.#asked = asked;
    this.#requests = requests ?? asked.labels.map((label) => requestOf(label, asked.settings) as Request<OrderMetric>);
    this.#queries = distinct(this.#requests.map((request) => request.metric.query(request)));
  }

  /** For each metric, its outcome for all rows and then without each fold, each with the weight of the positives. */
  #finish(found: ClassSweep | undefined): ClassOutcome[][] {
    const { weighted, folds = 0, intervals } = this.#asked;
    const leaveOuts = Array.from({ length: intervals ? folds : 0 }, (_, fold) => found?.swept.without(fold));
    return this.#requests.map((request) => [
      { support: found?.swept.totals.positive ?? 0, outcome: bounded(request, found, weighted) },
      ...leaveOuts.map((swept) => ({ support: swept?.totals.positive ?? 0, outcome: outcomeOf(request, swept) })),
    ]);
  }

  *read(sweep: SweepClasses): Work<SliceOrder> {
    const { settings, extra, classes, weighted, folds } = this.#asked;
    const questionsOf = (queries: Query[]): Questions => ({ queries, options: settings, weighted, folds });
    const all = Array.from({ length: classes }, (_, own) => own);
    const isPooled = ({ options }: Request): boolean => classes > 1 && options.average === 'micro';
    const found: Found[] = [];
    const byClass: ClassOutcome[][][] = [];
    const readsEachClass = !this.#requests.every(isPooled);
    if (extra.length > 0 || readsEachClass) {
      const ofWhole = extra.map((query) => ({ ...query, isOfWhole: true }));
      const questions = questionsOf(extra.length > 0 ? distinct([...this.#queries, ...ofWhole]) : this.#queries);
      for (const own of all) {
        const one = yield* sweep([own], questions, classes > 1 && extra.length === 0);
        if (readsEachClass) byClass.push(this.#finish(one));
        if (!one || extra.length === 0) continue;
        found.push({
          totals: one.swept.totals,
          auc: one.swept.auc(),
          findings: extra.map((query) => one.swept.find(query)),
        });
      }
    }
    const pooled = this.#requests.some(isPooled)
      ? this.#finish(yield* sweep(all, questionsOf(this.#queries), false))
      : [];

    const order: SliceOrder = { outcomes: [], leaveOuts: [], found };
    for (const [index, request] of this.#requests.entries()) {
      const { className } = request;
      const own = className === undefined ? byClass : [byClass[settings.classes?.indexOf(className) as number]];
      const parts = isPooled(request) ? [pooled] : own;
      const [whole, ...leaveOuts] = parts[0][index].map(({ outcome }, at) =>
        parts.length > 1
          ? meanOverClasses(
              request,
              parts.map((results) => results[index][at]),
            )
          : outcome,
      );
      order.outcomes.push(whole);
      order.leaveOuts.push(leaveOuts.map(({ value }) => value));
    }
    return order;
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
