// The functions of order. Their state is the rows themselves, which one sweep reads.

import type { FloatArray } from '../../arrays.js';
import { notAClass } from '../../columns/classes.js';
import { numberValues } from '../../columns/distinct.js';
import { asLabel, keyText, plainKeys } from '../../columns/keys.js';
import { labelledCells } from '../../columns/truth.js';
import { gather, transposed } from '../../kernel/passes.js';
import type { ScoreRows } from '../../kernel/sort/layout.js';
import { ORDER, type OrderMetric, type Request, type RowsMetric } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import type { ScoreTable } from '../../metrics/score-tables.js';
import type { Settings } from '../../options/settings.js';
import type { FunctionOptions } from '../../options/types.js';
import { type ClassQuestions, listQueries, readOrder, type SweepClasses } from '../../read/families/order-classes.js';
import type { Rows } from '../../state/state.js';
import { type Query, READERS, type Readers, sweepRows } from '../../sweep/sweep.js';
import { runNow } from '../../work.js';
import { checkOutcome, defineCall, refuseOptions } from './call.js';
import { finishWholeRows, keepSteps } from './rows.js';

/** Keeps the rows, with each one's true class. The classes are known, so this does without the kernel of keys. */
export const keepScores = keepSteps((rows, { labels }, { labels: { classes } }) => {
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
});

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

function askSweep(queries: Query[], [{ weights }]: Rows[], options: Settings): ClassQuestions {
  return { queries, options, weighted: weights !== undefined, classes: options.classes?.length ?? 1 };
}

export function finishOrder(steps: Rows[], request: Request<OrderMetric | RowsMetric>, readers: Readers): Outcome {
  // The AUC over pairs of classes reads whole rows.
  if (request.metric.family === 'rows') return finishWholeRows(steps, request as Request<RowsMetric>);
  const requests = [request as Request<OrderMetric>];
  const questions = askSweep(listQueries(requests), steps, request.options);
  const byStep = steps.map((rows) => splitClasses(rows, questions.classes));
  const sweep: SweepClasses = (classes, asked) => {
    const chunks: ScoreRows[] = [];
    for (const own of classes) for (const byClass of byStep) chunks.push(byClass[own]);
    return sweepRows(chunks, asked, readers);
  };
  return runNow(readOrder(requests, questions, sweep)).outcomes[0];
}

/** Stands for the metric of a function that has none, and takes the scores of two classes. */
export const OF_TWO_CLASSES: OrderMetric = { ...ORDER, finish: ({ auc }) => ({ value: auc }) };

/** A function whose result is a table of one sweep. `scoreBytes` is what each score was stored in. */
export function defineTable<Result>(name: string, ask: (settings: Settings, scoreBytes: number) => ScoreTable<Result>) {
  const call = defineCall(name, OF_TWO_CLASSES, keepScores, (steps, { options }, columns) => {
    const table = ask(options, columns.halfPrecision?.[0] ? 2 : steps[0].scores[0].BYTES_PER_ELEMENT);
    const chunks = steps.flatMap((rows) => splitClasses(rows, 1));
    const swept = runNow(sweepRows(chunks, askSweep([table.query], steps, options), READERS));
    checkOutcome(table.check(swept), columns);
    return table.read(swept);
  });
  return (labels: unknown, scores: unknown, options: FunctionOptions = {}): Result => {
    refuseOptions(name, options, ['classes']);
    return call(labels, scores, options);
  };
}
