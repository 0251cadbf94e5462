// The functions of order. Their state is the rows themselves, which one sweep reads.

import type { FloatArray } from '../../arrays.js';
import { notAClass } from '../../columns/classes.js';
import { numberValues } from '../../columns/distinct.js';
import { asLabel, keyText, plainKeys } from '../../columns/keys.js';
import { labelledCells } from '../../columns/truth.js';
import type { TargetColumns } from '../../columns/types.js';
import { gather, transposed } from '../../kernel/passes.js';
import type { ScoreRows } from '../../kernel/sort/layout.js';
import { BINARY, type OrderMetric, type Request, type RowsMetric } from '../../metrics/metric.js';
import { orderMetrics } from '../../metrics/ordering.js';
import type { Outcome } from '../../metrics/outcome.js';
import type { Settings } from '../../options/settings.js';
import type { FunctionOptions } from '../../options/types.js';
import { locate } from '../../partial/fill.js';
import { listQueries, readOrder } from '../../read/families/order-classes.js';
import { classWidth, isWeighted, type ModelFacts } from '../../read/specs.js';
import type { Rows } from '../../state/state.js';
import { type Finding, getFinding, type Query, type ReaderName, type Swept, sweepRows } from '../../sweep/sweep.js';
import { runNow, type Work } from '../../work.js';
import { checkOutcome, defineCall, type Run, refuseOptions } from './call.js';
import { openWholeRows, rowReader } from './rows.js';

/** Each row's class by its column of scores. The classes are known, so this does without the kernel of keys. */
function readTruth(rows: Rows, { labels }: TargetColumns, { classes }: { classes?: readonly string[] }): void {
  if (!classes || rows.positives) return;
  const places = new Map(classes.map((name, place) => [name, place]));
  const values = plainKeys(labels);
  const { codes, firstRows } = numberValues(values);
  const byCode = Array.from(firstRows, (row) => {
    const place = { row, column: 'labels' };
    const name = asLabel(keyText(values[row], place));
    if (places.has(name)) return places.get(name) as number;
    throw notAClass(name, classes, place);
  });
  rows.truth = codes.map((code) => byCode[code]);
}

/** Each class against the rest. */
function splitClasses({ count, scores, positives, truth, weights }: Rows, classes: number): ScoreRows[] {
  if (classes === 1) return [{ scores: scores[0], positives: positives as Uint8Array, weights }];
  const columns: FloatArray = transposed(scores[0], classes);
  const labels = positives ? transposed(positives, classes) : new Uint8Array(count * classes);
  for (let row = 0; truth && row < count; row++) labels[truth[row] * count + row] = 1;
  return Array.from({ length: classes }, (_, own) => {
    const [from, to] = [own * count, (own + 1) * count];
    const all = { scores: columns.subarray(from, to), positives: labels.subarray(from, to), weights };
    const labelled = labelledCells(all.positives);
    if (!labelled) return all;
    return {
      scores: gather(all.scores, labelled),
      positives: gather(all.positives, labelled),
      weights: weights && gather(weights, labelled),
    };
  });
}

/** Gives a call's rows by class. */
function openScores(request: Request, model: ModelFacts): Run<ScoreRows[][]> {
  const classes = classWidth(model);
  // A class without positives is not sorted, so only the sort of two classes is sure to find a NaN.
  const read = rowReader(request, model, { findsNaN: classes === 1, readKeys: readTruth });
  return (columns) => {
    const byClass = Array.from({ length: classes }, (): ScoreRows[] => []);
    read(columns, (rows) => {
      for (const [own, chunk] of splitClasses(rows, classes).entries()) byClass[own].push(chunk);
    });
    return byClass;
  };
}

/** The sort finds a NaN, but not its row. */
function runSweeps<Result>(work: Work<Result>, columns: TargetColumns): Result {
  try {
    return runNow(work);
  } catch (error) {
    throw locate(error, columns, false);
  }
}

export function openOrder(request: Request<OrderMetric>, model: ModelFacts): Run<Outcome> {
  // The AUC over pairs of classes reads whole rows.
  if ((request as Request).metric.family === 'rows')
    return openWholeRows(request as Request as Request<RowsMetric>, model, readTruth);
  const read = openScores(request, model);
  const queries = listQueries([request]);
  const questions = { queries, options: model.settings, weighted: isWeighted(model), classes: classWidth(model) };
  return (columns) => {
    const byClass = read(columns);
    const work = readOrder([request], questions, (classes, asked) => {
      const chunks = classes.flatMap((own) => byClass[own]);
      return sweepRows(chunks, asked);
    });
    return checkOutcome(runSweeps(work, columns).outcomes[0], columns);
  };
}

/** A call's rows of two classes, ready to be swept. */
interface Sample {
  columns: TargetColumns;
  scoreBytes: number;
  sweep(query: Query): Swept;
  find<Name extends ReaderName>(query: Query<Name>): Finding<Name>;
}

function openSample(request: Request, model: ModelFacts): Run<Sample> {
  const read = openScores(request, model);
  return (columns) => {
    const [chunks] = read(columns);
    const sweep = (query: Query): Swept =>
      runSweeps(sweepRows(chunks, { queries: [query], options: model.settings, weighted: isWeighted(model) }), columns);
    const scoreBytes = columns.halfPrecision?.[0] ? 2 : chunks[0].scores.BYTES_PER_ELEMENT;
    return { columns, scoreBytes, sweep, find: (query) => getFinding(sweep(query), query) };
  };
}

/** A function whose result is made from one sweep of two classes. */
export function defineSwept<Result>(name: string, finish: (sample: Sample, settings: Settings) => Result) {
  const call = defineCall(name, { ...orderMetrics.ks, tasks: BINARY }, openSample, finish);
  return (labels: unknown, scores: unknown, options: FunctionOptions = {}): Result => {
    refuseOptions(name, options, ['classes']);
    return call(labels, scores, options);
  };
}
