import type { Vocabulary } from '../columns/batch.js';
import { RanksumError } from '../errors.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { type ClassTable, classTable } from '../metrics/class-table.js';
import { groupMeans } from '../metrics/group-means.js';
import type { GroupMetric, OrderMetric, Outcome, Request, Spec } from '../metrics/metric.js';
import { meanOverClasses, orderOutcome, type Swept } from '../metrics/one-against-rest.js';
import { lacksProbabilities } from '../metrics/probabilities.js';
import type { Settings } from '../options/settings.js';
import type { Tally } from '../partial/partial.js';
import { sumOf } from '../partial/sums.js';
import {
  addHistogram,
  type Histogram,
  histogramOf,
  isUnsorted,
  type KeepPage,
  visitHistogram,
} from '../state/histogram.js';
import { type Query, type Questions, Sweep, sameQuery } from '../sweep/sweep.js';
import { type Work, waitFor } from '../work.js';
import { isAveraged } from './spec.js';

/** What it takes to read any tally of a job. */
export interface ReadContext extends Spec, Vocabulary {
  settings: Settings;
  keep: KeepPage;
  /** Sweeps unsorted rows somewhere else, or declines. */
  delegate?: (chunks: readonly ScoreRows[], questions: Questions) => Promise<Sweep> | undefined;
}

/** A tally's metrics, in the order asked for, and what they were read from. */
export interface Reading {
  outcomes: Outcome[];
  /** By class, or the only one. */
  sweeps: Sweep[];
  table?: ClassTable;
}

function* sweepHistogram(histogram: Histogram, queries: Query[], context: ReadContext): Work<Swept> {
  const { needs, settings, keep, delegate } = context;
  const questions = { queries, options: settings, weighted: needs.weighted };
  const elsewhere = isUnsorted(histogram, needs.sketchBins) ? delegate?.(histogram.chunks, questions) : undefined;
  if (elsewhere) return { sweep: yield* waitFor(elsewhere) };
  let sweep!: Sweep;
  yield* visitHistogram(histogram, needs.sketchBins, keep, (totals) => {
    sweep = new Sweep(questions, totals);
    return sweep.visit;
  });
  return { sweep, sketch: histogram.sketch };
}

function distinct(queries: (Query | undefined)[]): Query[] {
  const given = queries.filter((query) => query !== undefined);
  return given.filter((query, index) => given.findIndex((other) => sameQuery(query, other)) === index);
}

function* readOrder(
  tally: Tally,
  requests: Request<OrderMetric>[],
  extra: Query[],
  context: ReadContext,
): Work<[Outcome[], Sweep[]]> {
  const { needs, settings } = context;
  const queries = distinct(requests.map((request) => request.metric.query(request)));
  const pooled = needs.classes !== undefined && settings.average === 'micro';
  const swept: Swept[] = [];
  if (extra.length > 0 || (requests.length > 0 && !pooled)) {
    for (const histogram of tally.histograms)
      swept.push(yield* sweepHistogram(histogram, distinct([...queries, ...extra]), context));
  }
  let [only] = swept;
  if (pooled && requests.length > 0) {
    const all = histogramOf([]);
    for (const histogram of tally.histograms) addHistogram(all, histogram, needs.sketchBins);
    only = yield* sweepHistogram(all, queries, context);
  }
  const outcomes = requests.map((request) =>
    needs.classes && !pooled ? meanOverClasses(request, swept, needs) : orderOutcome(request, only, needs),
  );
  return [outcomes, swept.map(({ sweep }) => sweep)];
}

export function hasWeight({ sums }: Tally): boolean {
  return sumOf(sums, 'weight') > 0;
}

export function checkReadable(tally: Tally, droppedRows: number): void {
  if (sumOf(tally.sums, 'weight') === Infinity) {
    throw new RanksumError('INVALID_WEIGHT', 'the weights add up to more than a float can hold', { column: 'weights' });
  }
  if (hasWeight(tally)) return;
  const dropped = droppedRows > 0 ? `: all ${droppedRows} were dropped for missing values` : '';
  throw new RanksumError(
    'EMPTY_INPUT',
    tally.rows > 0 ? 'every row has a weight of zero' : `there are no rows${dropped}`,
  );
}

/** Reads the metrics of a tally that has weight. `extra` queries ride on the same sweep. */
export function* readTally(tally: Tally, context: ReadContext, extra: Query[] = []): Work<Reading> {
  const { requests, needs, settings, labels, groupKeys } = context;
  const ordered = requests.filter((request): request is Request<OrderMetric> => request.metric.needs === 'order');
  const grouped = requests.filter((request): request is Request<GroupMetric> => request.metric.needs === 'groups');
  const [orderOutcomes, sweeps] = yield* readOrder(tally, ordered, extra, context);
  const groupOutcomes = grouped.length > 0 ? yield* groupMeans(tally, groupKeys.count, grouped) : [];
  // The sampling correction is only defined for probabilities.
  const undecided =
    needs.threshold !== undefined && needs.trainSampleRate !== undefined
      ? lacksProbabilities(tally, settings)
      : undefined;
  const decides = !undecided && (needs.threshold !== undefined || needs.predicted !== undefined);
  const table = decides ? classTable(tally.sums, labels, needs, isAveraged(settings)) : undefined;

  const outcomes = requests.map((request) => {
    const { metric } = request;
    if (metric.needs === 'order') return orderOutcomes.shift() as Outcome;
    if (metric.needs === 'groups') return groupOutcomes.shift() as Outcome;
    if (metric.needs === 'decisions') return undecided ?? metric.finish(table as ClassTable, request);
    return metric.finish(tally, request);
  });
  return { outcomes, sweeps, table };
}
