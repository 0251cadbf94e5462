// Reads the metrics of order of every slice. The slices are cut into ranges, which may be read on other threads.

import { filled, type TypedArray } from '../../arrays.js';
import { isShared } from '../../kernel/copy.js';
import type { ScoreRows } from '../../kernel/sort/layout.js';
import { countPairsByPart, MOST_PART_ROWS } from '../../kernel/sort/parts.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { parseRequest } from '../../metrics/names.js';
import { weighedRows } from '../../partial/tally.js';
import { type Chunk, isInMemory, rowsIn } from '../../state/chunks.js';
import { type Histogram, HistogramIndex, type HistogramSpec } from '../../state/histogram.js';
import { PartIndex, type PartTable } from '../../state/part-index.js';
import { readScoreRows, type ScoredSpec } from '../../state/scored-rows.js';
import { type Sketches, type SketchSpec, settleSketches } from '../../state/sketch.js';
import { sweepScores, sweepSketches } from '../../sweep/scores.js';
import { NOTHING_SWEPT, type Query, type Swept } from '../../sweep/sweep.js';
import { type Work, waitFor } from '../../work.js';
import type { ReadTask } from '../platform.js';
import { countsRows, orderSpec } from '../specs.js';
import { type Estimates, emptyEstimates, getState, listColumns, type ModelView, setOutcome } from '../view.js';
import { type ClassQuestions, listQueries, readOrder, type SweepClasses } from './order-classes.js';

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
/** Short slices are gathered until they have this many rows. */
const BLOCK_ROWS = 2 ** 15;

/** Consecutive slices, and what is asked of them. Plain data. */
interface SliceRange {
  /** The metrics' names. */
  labels: string[];
  first: number;
  /** Each slice's rows that have weight. One without any is skipped. */
  rows: Float64Array;
  /** Whether a sum of weights is a number of rows. */
  countsRows: boolean;
  questions: ClassQuestions;
}

/** Each slice is at its place in the range. Plain data. */
export interface RangeResults {
  /** By metric. */
  estimates: Estimates[];
  sweeps: Swept[][];
}

/** From `place` on, a block of short slices, and where each starts in it. Longer ones are added to `others`. */
function takeBlock(rows: Float64Array, place: number, others: number[]) {
  const [places, starts]: number[][] = [[], [0]];
  for (; place < rows.length && starts[places.length] < BLOCK_ROWS; place++) {
    if (rows[place] > MOST_PART_ROWS) others.push(place);
    else if (rows[place] > 0) starts.push(starts[places.push(place) - 1] + rows[place]);
  }
  return { places, starts, end: place };
}

type VisitShort = (place: number, swept: Swept) => void;

function visitCounts(places: number[], found: Float64Array, visit: VisitShort): void {
  const swept = { ...NOTHING_SWEPT };
  for (let at = 0; at < places.length; at++) {
    swept.negative = found[3 * at + 1];
    swept.positive = found[3 * at + 2];
    swept.auc = found[3 * at] / (2 * swept.negative * swept.positive);
    visit(places[at], swept);
  }
}

/** Counts the pairs of a range's short slices, many at a time. Returns the places of the others. */
function* countShort({ first, rows }: SliceRange, index: PartIndex, visit: VisitShort): Work<number[]> {
  const others: number[] = [];
  let block = takeBlock(rows, 0, others);
  for (; block.places.length > 0; block = takeBlock(rows, block.end, others)) {
    const { places, starts } = block;
    const { columns } = index.gather(places.map((place) => first + place));
    visitCounts(places, countPairsByPart(columns as unknown as ScoreRows, starts), visit);
    yield starts[places.length];
  }
  return others;
}

/** `sweep` takes parts in place of classes. `unsorted` is given where it has all the rows. */
function* readRange(range: SliceRange, sweep: SweepClasses, unsorted?: PartIndex): Work<RangeResults> {
  const { labels, first, rows, countsRows, questions } = range;
  const { classes, weighted, folds, queries, options } = questions;
  const requests = labels.map((label) => parseRequest(label, options) as Request<OrderMetric>);
  const results: RangeResults = { estimates: labels.map(() => emptyEstimates(rows.length)), sweeps: [] };
  const finishShort = (place: number, swept: Swept): void => {
    for (let at = 0; at < requests.length; at++)
      setOutcome(results.estimates[at], place, requests[at].metric.finish(swept, requests[at]));
  };
  const needsOnlyPairs =
    classes === 1 && !weighted && !folds && queries.length === 0 && unsorted?.has('weights') === false;
  for (const place of needsOnlyPairs ? yield* countShort(range, unsorted, finishShort) : rows.keys()) {
    if (rows[place] === 0) continue;
    const asked = countsRows ? questions : { ...questions, rows: rows[place] };
    const toPart = (own: number): number => (first + place) * classes + own;
    const { outcomes, sweeps } = yield* readOrder(requests, asked, (some, own) => sweep(some.map(toPart), own));
    for (const [at, outcome] of outcomes.entries()) setOutcome(results.estimates[at], place, outcome);
    if (questions.keepsSweeps) results.sweeps[place] = sweeps;
  }
  return results;
}

/** Reads a range that was sent to another thread with its rows. */
export function readSentRange({ parts, ...range }: SliceRange & { parts: Chunk[] | PartTable }): Work<RangeResults> {
  const index = new PartIndex(parts);
  const sweep: SweepClasses = (some, questions) =>
    sweepScores({ chunks: some.flatMap((part) => readScoreRows(index, part)), runs: [] }, questions);
  return readRange(range, sweep, index);
}

function askSections(view: ModelView, ofSlices: boolean): Query[] {
  return view.model.sections.flatMap(({ section, isOptional }) => section.queries?.(view, ofSlices, isOptional) ?? []);
}

/** Whether all rows must be swept before the slices' queries are known. */
function followsAllRows({ model }: ModelView): boolean {
  return model.sections.some(({ section }) => section.followsAllRows?.(model));
}

function describeRange(view: ModelView, { classes, weighted, folds }: ScoredSpec, first: number, end: number) {
  const { model, tally, intervals } = view;
  const requests = listColumns<OrderMetric>(view, 'order').map(({ request }) => request);
  const ofSections = askSections(view, first > 0).map((query) => ({ ...query, isOfWhole: true }));
  const questions = {
    queries: listQueries(requests, ofSections),
    options: model.settings,
    weighted,
    classes,
    keepsSweeps: ofSections.length > 0,
    folds: intervals && folds > 1 ? folds : undefined,
  };
  const rows = filled(new Float64Array(end - first), (at) => weighedRows(tally, first + at));
  return { labels: requests.map(({ label }) => label), first, rows, countsRows: countsRows(model), questions };
}

function keepRange(view: ModelView, first: number, { estimates, sweeps }: RangeResults): void {
  for (const [at, column] of listColumns(view, 'order').entries()) {
    const { values, details } = estimates[at];
    column.values.set(values, first);
    for (let place = 0; place < details.length; place++) column.details[first + place] = details[place];
  }
  for (const [place, byClass] of sweeps.entries()) view.sweeps[first + place] = byClass;
}

function* readHere(view: ModelView, range: SliceRange, sweep: SweepClasses, unsorted?: PartIndex): Work {
  keepRange(view, range.first, yield* readRange(range, sweep, unsorted));
}

function* readSketches(view: ModelView, data: Sketches, spec: SketchSpec, end: number): Work {
  yield* settleSketches(data, spec);
  const sweep: SweepClasses = (parts, questions) => sweepSketches(data, spec, parts, questions);
  yield* readHere(view, describeRange(view, spec, 0, 1), sweep);
  yield* readHere(view, describeRange(view, spec, 1, end), sweep);
}

/** Whether other threads can read the slices of a binary task where they are: slice 0, or else all the others. */
export function areSlicesShared(chunks: readonly Chunk[], ofAllRows = false): boolean {
  const own = chunks.filter(({ parts }) => parts.some((part) => (part === 0) === ofAllRows));
  const copied = own.filter(({ columns }) => !isShared((columns.scores as TypedArray).buffer));
  const [rows, copiedRows] = [own, copied].map((some) => some.reduce((sum, chunk) => sum + rowsIn(chunk), 0));
  return rows > ROWS_PER_COPIED_ROW * copiedRows;
}

/** A copy of some parts' rows for another thread, and the buffers that can be moved there. */
function copyParts(index: PartIndex, from: number, to: number): [Chunk[], ArrayBuffer[]] {
  const parts = Array.from({ length: to - from }, (_, at) => from + at);
  const copy = { ...index.gather(parts), parts: Uint32Array.from(parts) };
  return [[copy], Object.values(copy.columns).map(({ buffer }) => buffer as ArrayBuffer)];
}

function* listHistogramTasks(view: ModelView, data: Histogram, spec: HistogramSpec, end: number): Iterable<ReadTask> {
  const { tally, resources, intervals } = view;
  const [index, chunks, { classes }] = [new HistogramIndex(data), data.unsorted.list, spec];
  function countRows(from: number, to: number): number {
    let rows = 0;
    for (let slice = from; slice < to; slice++) rows += tally.counts.rows[slice];
    return classes * rows;
  }
  const canLeave = data.runs.length === 0 && chunks.every(isInMemory);
  const repays = canLeave && resources.workers?.repay(intervals ? 4 * countRows(0, end) : countRows(1, end));
  const workers = repays ? resources.workers : undefined;
  const areShared = workers && classes === 1 && areSlicesShared(chunks);

  const sweep: SweepClasses = (parts, questions) => {
    const scores = index.findScores(parts);
    const mayShare = scores.runs.length === 0 && !questions.folds;
    const onAllThreads = mayShare && resources.workers?.sweep(scores.chunks, questions, resources.onRows);
    return onAllThreads ? waitFor(onAllThreads) : sweepScores(scores, questions);
  };

  function makeTask(from: number, to: number): ReadTask {
    const [rows, range] = [countRows(from, to), describeRange(view, spec, from, to)];
    const local = (): Work => readHere(view, range, sweep, index.hasRuns ? undefined : index.unsorted);
    if (!workers || (from === 0 && followsAllRows(view))) return { rows, local };
    const fits = intervals ? rows * SENT_ROW_BYTES * workers.threads <= resources.free : from > 0 && rows < LONG_ROWS;
    const copiesNothing = from > 0 ? areShared : fits && classes === 1 && areSlicesShared(chunks, true);
    const remote = async (): Promise<void> => {
      const [parts, transfer] = copiesNothing
        ? [index.unsorted.range(from, to), []]
        : copyParts(index.unsorted, from * classes, to * classes);
      keepRange(view, from, (await workers.run('order', { ...range, parts }, transfer)) as RangeResults);
    };
    return { rows, local, remote: fits || copiesNothing ? remote : undefined, copiesNothing };
  }

  // The sweep of all rows is the longest task. If remote, it starts first. If local, it runs while the workers finish.
  const overall = makeTask(0, 1);
  const leads = followsAllRows(view) || overall.remote;
  if (leads) yield overall;
  const mostRows = areShared ? countRows(1, end) / (SHARED_RANGES_PER_THREAD * workers.threads) : RANGE_ROWS;
  for (let from = 1, to = 1, rows = 0; from < end; from = to, rows = 0) {
    while (to < end && rows < mostRows && (areShared || to - from < RANGE_SLICES))
      rows += classes * tally.counts.rows[to++];
    yield makeTask(from, to);
  }
  if (!leads) yield overall;
}

export function listOrderTasks(view: ModelView): Iterable<ReadTask> {
  const { model, slices } = view;
  const hasMetrics = listColumns(view, 'order').length > 0;
  if (!hasMetrics && askSections(view, false).length === 0) return [];
  const asksSlices = hasMetrics || followsAllRows(view) || askSections(view, true).length > 0;
  const end = asksSlices ? slices[slices.length - 1] + 1 : 1;
  const { spec, data } = getState(view, orderSpec(model, model.meaning === 'value' ? 'residuals' : 'scores'));
  if (spec.kind === 'histogram') return listHistogramTasks(view, data as Histogram, spec, end);
  return [{ rows: 0, local: () => readSketches(view, data as Sketches, spec, end) }];
}
