// Reads the metrics of order of consecutive slices. This runs on any thread.

import type { ScoreRows } from '../../kernel/sort/layout.js';
import { countPairsByPart, MOST_PART_ROWS } from '../../kernel/sort/parts.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { parseRequest } from '../../metrics/names.js';
import type { Chunk } from '../../state/chunks.js';
import type { PartTable } from '../../state/part-index.js';
import { PartIndex } from '../../state/part-index.js';
import { readScoreRows } from '../../state/scored-rows.js';
import { sweepScores } from '../../sweep/scores.js';
import type { Questions, Swept } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';
import type { Estimates } from '../view.js';
import { emptyEstimates, setOutcome } from '../view.js';
import type { ClassQuestions, SweepClasses } from './order-classes.js';
import { estimateClasses, hasPositive } from './order-classes.js';

/** Plain data. */
export interface SliceRange {
  first: number;
  /** Each slice's rows that have weight. One without any is skipped. */
  rows: Float64Array;
  /** Whether a sum of weights is a number of rows. */
  countsRows: boolean;
  questions: ClassQuestions;
}

/** Plain data. Each slice is at its place in the range. */
export interface RangeResults {
  /** By metric. */
  estimates: Estimates[];
  sweeps: Swept[][];
}

/** Short slices are gathered until they have this many rows. */
const BLOCK_ROWS = 2 ** 15;

/** Counts the pairs of a range's short slices, many at a time. Returns the places of the others. */
function* countShort(
  { first, rows }: SliceRange,
  index: PartIndex,
  visit: (place: number, swept: Swept) => void,
): Work<number[]> {
  const others: number[] = [];
  for (let place = 0; place < rows.length; ) {
    const [places, starts]: number[][] = [[], [0]];
    for (; place < rows.length && starts[places.length] < BLOCK_ROWS; place++) {
      if (rows[place] > MOST_PART_ROWS) others.push(place);
      if (rows[place] > MOST_PART_ROWS || rows[place] === 0) continue;
      starts.push(starts[places.push(place) - 1] + rows[place]);
    }
    if (places.length === 0) break;
    const found = countPairsByPart(
      index.gather(places.map((own) => first + own)).columns as unknown as ScoreRows,
      starts,
    );
    for (let at = 0; at < places.length; at++) {
      const [pairs, negative, positive] = [found[3 * at], found[3 * at + 1], found[3 * at + 2]];
      visit(places[at], { negative, positive, auc: pairs / (2 * negative * positive), queries: [], findings: [] });
    }
    yield starts[places.length];
  }
  return others;
}

/** `sweep` takes parts in place of classes. `unsorted` is given where it has all the rows. */
export function* readSlices(
  requests: readonly Request<OrderMetric>[],
  range: SliceRange,
  sweep: SweepClasses,
  unsorted?: PartIndex,
): Work<RangeResults> {
  const { first, rows, countsRows, questions } = range;
  const { classes, weighted, folds, queries } = questions;
  const results: RangeResults = { estimates: requests.map(() => emptyEstimates(rows.length)), sweeps: [] };
  const finishShort = (place: number, swept: Swept): void => {
    for (let at = 0; at < requests.length; at++)
      setOutcome(results.estimates[at], place, requests[at].metric.finish(swept, requests[at]));
  };
  const needsOnlyPairs =
    classes === 1 && !weighted && !folds && queries.length === 0 && unsorted?.has('weights') === false;
  for (const place of needsOnlyPairs ? yield* countShort(range, unsorted, finishShort) : rows.keys()) {
    if (rows[place] === 0) continue;
    const asked = countsRows ? questions : { ...questions, rows: rows[place] };
    const toParts = (some: number[]): number[] => some.map((own) => (first + place) * classes + own);
    const { outcomes, sweeps } = yield* estimateClasses(requests, asked, (some, ...rest) =>
      sweep(toParts(some), ...rest),
    );
    for (const [at, outcome] of outcomes.entries()) setOutcome(results.estimates[at], place, outcome);
    if (questions.keepsSweeps) results.sweeps[place] = sweeps;
  }
  return results;
}

export function sweepUnsorted(
  chunks: readonly ScoreRows[],
  questions: Questions,
  skippable: boolean,
): Work<Swept> | undefined {
  return skippable && !hasPositive(chunks) ? undefined : sweepScores({ chunks, runs: [] }, questions);
}

/** A range with its rows and its metrics' names, on its way to another thread. */
export interface SentSlices extends SliceRange {
  labels: string[];
  parts: Chunk[] | PartTable;
}

export function readSentSlices(sent: SentSlices): Work<RangeResults> {
  const requests = sent.labels.map((label) => parseRequest(label, sent.questions.options) as Request<OrderMetric>);
  const index = new PartIndex(sent.parts);
  const readParts = (parts: number[]): ScoreRows[] => parts.flatMap((part) => readScoreRows(index, part));
  return readSlices(requests, sent, (parts, ...rest) => sweepUnsorted(readParts(parts), ...rest), index);
}
