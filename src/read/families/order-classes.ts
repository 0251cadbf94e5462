// Reads the metrics of order of one set of rows, from a sweep of each class against the rest.

import type { ScoreRows } from '../../kernel/sort/layout.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import type { ClassOutcome, Outcome } from '../../metrics/outcome.js';
import { meanOverClasses, NO_POSITIVES } from '../../metrics/outcome.js';
import type { Settings } from '../../options/settings.js';
import { sumWeights } from '../../sweep/reader.js';
import type { Query, Questions, Swept } from '../../sweep/sweep.js';
import { findQuery, jumps } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';
import { subtractOthers } from './folds.js';

/** Sweeps some classes together. With `skippable`, it may give nothing where they have no positive row. */
export type SweepClasses = (classes: number[], questions: Questions, skippable: boolean) => Work<Swept> | undefined;

export const hasPositive = (chunks: readonly ScoreRows[]): boolean =>
  chunks.some(({ positives }) => positives.includes(1));

function finishSweep(swept: Swept | undefined, request: Request<OrderMetric>): Outcome {
  return swept && sumWeights(swept) > 0 ? request.metric.finish(swept, request) : NO_POSITIVES;
}

/** One metric's mean over classes. Replicates are added up as they come, since the classes may be many. */
class ClassMean {
  readonly request: Request<OrderMetric>;
  readonly #byClass: ClassOutcome[] = [];
  readonly #sums: number[] = [];
  readonly #weights: number[] = [];
  #inHalves = false;
  #rarest: Swept | undefined;

  constructor(request: Request<OrderMetric>) {
    this.request = request;
  }

  add(swept: Swept | undefined, classes: number): void {
    const { request } = this;
    const outcome = finishSweep(swept, request);
    this.#byClass.push([outcome, swept?.positive ?? 0]);
    if (!swept?.leaveOuts || Number.isNaN(outcome.value)) return;
    const halves = jumps(request.metric.query?.(request)) ? swept.halves : undefined;
    const poolingError = halves ? finishSweep(halves.pooled, request).value - outcome.value : 0;
    const isBySupport = classes > 1 && request.options.average === 'weighted';
    for (const [at, replicate] of (halves?.sweeps ?? swept.leaveOuts).entries()) {
      const weight = isBySupport ? (replicate?.positive ?? 0) : 1;
      const term = weight > 0 ? weight * (finishSweep(replicate, request).value - poolingError) : 0;
      this.#sums[at] = (this.#sums[at] ?? 0) + term;
      this.#weights[at] = (this.#weights[at] ?? 0) + weight;
    }
    this.#inHalves = halves !== undefined;
    if (classes > 1 && !isBySupport && swept.positive < (this.#rarest?.positive ?? Infinity)) this.#rarest = swept;
  }

  finish(): Outcome {
    const [byClass, rarest] = [this.#byClass, this.#rarest];
    const outcome = byClass.length > 1 ? meanOverClasses(this.request.options, byClass) : byClass[0][0];
    if (this.#sums.length === 0) return outcome;
    const weights = rarest?.leaveOuts?.map((others) => subtractOthers(rarest.positive, others?.positive ?? 0));
    const basis = weights && {
      weights,
      what: 'positive rows',
      classes: byClass.length > 1 ? byClass.length : undefined,
    };
    const replicates = this.#sums.map((sum, at) => sum / this.#weights[at]);
    return { ...outcome, replicates, inHalves: this.#inHalves, basis };
  }
}

/** The distinct queries of some metrics, and then any others. */
export function listQueries(requests: readonly Request<OrderMetric>[], others: readonly Query[] = []): Query[] {
  const all = [...requests.flatMap((request) => request.metric.query?.(request) ?? []), ...others];
  return all.filter((query, at) => findQuery(all, query) === at);
}

export interface ClassQuestions extends Questions {
  options: Settings;
  classes: number;
  /** Whether sections want each class's sweep. */
  keepsSweeps?: boolean;
}

export function* estimateClasses(
  requests: readonly Request<OrderMetric>[],
  questions: ClassQuestions,
  sweep: SweepClasses,
): Work<{ outcomes: Outcome[]; sweeps: Swept[] }> {
  const { classes, keepsSweeps, options, rows } = questions;
  const means = requests.map((request) => new ClassMean(request));
  const pooled = means.filter(({ request }) => classes > 1 && request.options.average === 'micro');
  const sweeps: Swept[] = [];
  for (let own = 0; own < classes && (keepsSweeps || pooled.length < means.length); own++) {
    const work = sweep([own], questions, classes > 1 && !keepsSweeps);
    const swept = work && (yield* work);
    for (const mean of means) {
      const { className } = mean.request;
      if (className === undefined ? !pooled.includes(mean) : className === options.classes?.[own])
        mean.add(swept, classes);
    }
    if (keepsSweeps) sweeps.push({ ...(swept as Swept), leaveOuts: undefined, halves: undefined, sketch: undefined });
  }
  if (pooled.length > 0) {
    const asked = { ...questions, queries: listQueries(requests), rows: rows && rows * classes };
    const swept = yield* sweep([...Array(classes).keys()], asked, false) as Work<Swept>;
    for (const mean of pooled) mean.add(swept, classes);
  }
  return { outcomes: means.map((mean) => mean.finish()), sweeps };
}
