// The metrics that are read from sums of terms.

import type { Request, SumMetric } from '../../metrics/metric.js';
import { type ClassOutcome, meanOverClasses, type Outcome } from '../../metrics/outcome.js';
import { poolTotals, SumsCursor, type Totals } from '../../metrics/totals.js';
import type { ClassSumsSpec } from '../../state/class-sums.js';
import { foldMoments } from '../../state/moments.js';
import type { Work } from '../../work.js';
import { classSumsSpec, isByClass, sumsSpec } from '../specs.js';
import { getState, listColumns, type ModelStates, type ModelView } from '../view.js';
import { fillColumns, type SliceReader, type Weighing } from './folds.js';

export function openCursor(states: ModelStates): SumsCursor {
  const { data, spec } = getState(states, sumsSpec(states.model, []));
  const moments = states.find({ kind: 'moments', folds: spec.folds });
  return new SumsCursor(data, spec, moments && ((slice) => foldMoments(moments.data, moments.spec, slice)));
}

/** The sums of a multilabel task, where each class has its own. */
export function openClassSums(states: ModelStates, wanted: ClassSumsSpec): SliceReader<Totals> {
  const { data, spec } = getState(states, wanted);
  const cursors = Array.from({ length: spec.width }, () => new SumsCursor(data, spec));
  return (slice, without) => poolTotals(cursors.map((cursor, own) => cursor.moveTo(slice * spec.width + own, without)));
}

/** The totals that a metric is finished from. */
function openTotals(states: ModelStates, { metric }: Request<SumMetric>): SliceReader<Totals> {
  if (isByClass(metric, states.model)) return openClassSums(states, classSumsSpec(states.model, []));
  const cursor = openCursor(states);
  return (slice, without) => cursor.moveTo(slice, without);
}

function finishSums(totals: Totals, request: Request<SumMetric>): Outcome {
  const { metric, options, className } = request;
  if (className !== undefined)
    return metric.finish(totals.classes[options.classes?.indexOf(className) as number], request);
  const pooled = metric.finish(totals, request);
  if (totals.classes.length === 0 || options.average === 'micro' || Number.isNaN(pooled.value)) return pooled;
  const byClass = totals.classes.map((own): ClassOutcome => [metric.finish(own, request), own.sum('positive')]);
  return { notes: pooled.notes, ...meanOverClasses(options, byClass) };
}

/** The outcome of all rows, as a function gives it. */
export function finishAllSums(states: ModelStates, request: Request<SumMetric>): Outcome {
  return finishSums(openTotals(states, request)(0), request);
}

/** In a multilabel task: the positives of the one class that a metric is of, or of the rarest in its mean. */
function findBasis(totals: Totals, { metric, options, className }: Request<SumMetric>): Weighing<Totals> | undefined {
  if (!metric.restsOn || totals.classes.length === 0) return undefined;
  const positives = totals.classes.map((own) => own.sum('positive'));
  const own = className
    ? (options.classes?.indexOf(className) as number)
    : positives.indexOf(positives.reduce((a, b) => Math.min(a, b)));
  const classes = className ? undefined : positives.length;
  return { what: 'positive rows', classes, weigh: (some) => some.classes[own].sum('positive') };
}

export function* readSums(view: ModelView): Work {
  for (const column of listColumns<SumMetric>(view, 'sums'))
    yield* fillColumns(view, [column], { source: openTotals(view, column.request), finish: finishSums, findBasis });
}
