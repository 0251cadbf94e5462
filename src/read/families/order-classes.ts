// Reads the metrics of order of one set of rows, from a sweep of each class against the rest.

import type { OrderMetric, Request } from '../../metrics/metric.js';
import {
  type ClassOutcome,
  meanOverClasses,
  NO_POSITIVES,
  type Outcome,
  subtractOthers,
} from '../../metrics/outcome.js';
import type { Settings } from '../../options/settings.js';
import { sumWeights } from '../../sweep/readers.js';
import { findQuery, jumps, type Query, type Questions, type Swept } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';

/** Sweeps the rows of some classes together. */
export type SweepClasses = (classes: number[], questions: Questions) => Work<Swept>;

export interface ClassQuestions extends Questions {
  options: Settings;
  classes: number;
  /** Whether sections want each class's sweep. */
  keepsSweeps?: boolean;
}

/** One metric's mean over classes. Replicates are added up as they come, since the classes may be many. */
class ClassMean {
  readonly #byClass: ClassOutcome[] = [];
  readonly #sums: number[] = [];
  readonly #weights: number[] = [];
  #inHalves = false;
  #rarest: Swept | undefined;

  constructor(readonly request: Request<OrderMetric>) {}

  #read(swept: Swept): Outcome {
    return sumWeights(swept) > 0 ? this.request.metric.finish(swept, this.request) : NO_POSITIVES;
  }

  add(swept: Swept, classes: number): void {
    const { request } = this;
    const outcome = this.#read(swept);
    this.#byClass.push([outcome, swept.positive]);
    if (!swept.leaveOuts || Number.isNaN(outcome.value)) return;
    const halves = jumps(request.metric.query?.(request)) ? swept.halves : undefined;
    const poolingError = halves ? this.#read(halves.pooled).value - outcome.value : 0;
    const isBySupport = classes > 1 && request.options.average === 'weighted';
    for (const [at, replicate] of (halves?.sweeps ?? swept.leaveOuts).entries()) {
      const weight = isBySupport ? replicate.positive : 1;
      const term = weight > 0 ? weight * (this.#read(replicate).value - poolingError) : 0;
      this.#sums[at] = (this.#sums[at] ?? 0) + term;
      this.#weights[at] = (this.#weights[at] ?? 0) + weight;
    }
    this.#inHalves = halves !== undefined;
    if (classes > 1 && !isBySupport && swept.positive < (this.#rarest?.positive ?? Infinity)) this.#rarest = swept;
  }

  finish(): Outcome {
    const [byClass, rarest] = [this.#byClass, this.#rarest];
    const classes = byClass.length > 1 ? byClass.length : undefined;
    const outcome = classes ? meanOverClasses(this.request.options, byClass) : byClass[0][0];
    if (this.#sums.length === 0) return outcome;
    const weights = rarest?.leaveOuts?.map((others) => subtractOthers(rarest.positive, others.positive));
    const basis = weights && { weights, what: 'positive rows', classes };
    const replicates = this.#sums.map((sum, at) => sum / this.#weights[at]);
    return { ...outcome, replicates, inHalves: this.#inHalves, basis };
  }
}

/** The distinct queries of some metrics, and then any others. */
export function listQueries(requests: readonly Request<OrderMetric>[], others: readonly Query[] = []): Query[] {
  const all = [...requests.flatMap((request) => request.metric.query?.(request) ?? []), ...others];
  return all.filter((query, at) => findQuery(all, query) === at);
}

/** Gives an outcome for each request and, with `keepsSweeps`, a sweep for each class. */
export function* readOrder(
  requests: readonly Request<OrderMetric>[],
  questions: ClassQuestions,
  sweep: SweepClasses,
): Work<{ outcomes: Outcome[]; sweeps: Swept[] }> {
  const { classes, keepsSweeps, options, rows } = questions;
  const means = requests.map((request) => new ClassMean(request));
  const pooled = means.filter(({ request }) => classes > 1 && request.options.average === 'micro');
  const ofOneClass = classes > 1 ? { ...questions, needsPositives: !keepsSweeps } : questions;
  const sweeps: Swept[] = [];
  for (let own = 0; own < classes && (keepsSweeps || pooled.length < means.length); own++) {
    const swept = yield* sweep([own], ofOneClass);
    for (const mean of means) {
      const { className } = mean.request;
      const takesClass = className === undefined ? !pooled.includes(mean) : className === options.classes?.[own];
      if (takesClass) mean.add(swept, classes);
    }
    if (keepsSweeps) sweeps.push({ ...swept, leaveOuts: undefined, halves: undefined, sketch: undefined });
  }
  if (pooled.length > 0) {
    const ofAll = { ...questions, queries: listQueries(requests), rows: rows && rows * classes };
    const swept = yield* sweep([...Array(classes).keys()], ofAll);
    for (const mean of pooled) mean.add(swept, classes);
  }
  return { outcomes: means.map((mean) => mean.finish()), sweeps };
}
