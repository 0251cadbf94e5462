// A function's call: a job of one metric, on the caller's arrays and the calling thread.
import { holdsFractions, isNested, targetColumnsFor } from '../columns/given.js';
import { outsideDomain, toFloats, WEIGHTS } from '../columns/numbers.js';
import { describeShape, shapeOf } from '../columns/shape.js';
import type { GivenColumns, KeyColumn, TargetColumns } from '../columns/types.js';
import { mayBeLabelMatrix } from '../engine/agenda.js';
import { getOutcome } from '../engine/estimates.js';
import { Evaluation } from '../engine/evaluation.js';
import { type Job, jobOf, settingsOfTarget } from '../engine/job.js';
import { type Layout, layoutOf } from '../engine/layout.js';
import { deciderOf } from '../engine/needs.js';
import { PORTABLE } from '../engine/platform.js';
import { noRows, type ReadTarget } from '../engine/reading.js';
import type { HeadView } from '../engine/view.js';
import { fromFailure, option } from '../errors.js';
import { checkIgnoredOptions } from '../metrics/ignored-options.js';
import type { Metric, Outcome } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import { checkIsOptions, invalidOption } from '../options/rules.js';
import { checkOptions, REPORT_EFFECTS, type Settings, settingsOf } from '../options/settings.js';
import type { FunctionOptions, ReportOptions } from '../options/types.js';
import { locate } from '../partial/fill.js';
import type { Query } from '../sweep/sweep.js';
import { runNow } from '../work.js';
import { smallCallValue } from './small-call.js';

export interface Call {
  outcome: Outcome;
  view: HeadView;
}

/** The options that add a table to a report. A function has only those that it asks for itself. */
type Sections = Pick<ReportOptions, 'include' | 'thresholds'>;

/** What a function reads besides its metric. */
export interface Extra {
  /** The function's name, where it is not the metric's. */
  name?: string;
  queries?: readonly Query[];
  sections?: Sections;
}

const REPORT_ONLY: (keyof ReportOptions)[] = [
  'metrics',
  'include',
  'slices',
  'cut',
  'mode',
  'missing',
  'intervals',
  'require',
  'requireEach',
];

export function settingsOfCall(name: string, metric: Metric, options: ReportOptions, sections?: Sections): Settings {
  const stray = REPORT_ONLY.find((key) => options[key] !== undefined);
  if (stray) throw invalidOption(`${option(stray)} is an option of evaluate, not of ${name}`, stray);
  checkOptions(options, [...REPORT_EFFECTS, 'run']);
  const task = options.task ?? (metric.tasks.includes('binary') ? undefined : metric.tasks[0]);
  return settingsOf({ ...options, task, metrics: [metric.name], thresholds: undefined, ...sections });
}

/** Fills and reads a job. A NaN that only shows in the sort is thrown with its row. */
export function readColumns(job: Job, columns: TargetColumns, layout: Layout): ReadTarget {
  if (columns.count === 0) throw noRows();
  const evaluation = new Evaluation(job, {}, PORTABLE);
  const stage = evaluation.stage(layout.shapes, 'INVALID_OPTION', layout);
  try {
    // Cutting plain arrays into steps would copy them, and a function has no limit to meet.
    runNow(stage.addColumns(columns, true, Array.isArray(columns.scores[0])));
    evaluation.commit(stage);
    return runNow(evaluation.read({ onRows: () => {} }))[0];
  } catch (error) {
    throw locate(error, columns, false);
  }
}

/** Throws for the first row with weight that put a metric outside its domain. */
function refuse({ outside: domain }: Outcome, { count, labels, scores, weights }: TargetColumns): void {
  if (!domain) return;
  const values = toFloats((domain.column === 'labels' ? labels : scores[0]) as KeyColumn, domain);
  const factors = weights && toFloats(weights, WEIGHTS);
  const rowOf = (index: number): number => Math.floor(index / (values.length / count));
  const index = values.findIndex((value, at) => !domain.accepts(value) && factors?.[rowOf(at)] !== 0);
  throw outsideDomain(domain, values[index], rowOf(index));
}

// Working out a job takes as long as sorting a thousand rows, so the last ones are kept.
const knownJobs = new Map<string, Job>();
const knownLayouts = new Map<string, Layout>();
const MOST_KNOWN = 256;

/** What tells one call's job from another's. Undefined where an option is more than a single value, and may change. */
function keyOf(name: string, options: object): string | undefined {
  let key = name;
  for (const [option, value] of Object.entries(options)) {
    if (typeof value === 'object' || typeof value === 'function' || typeof value === 'symbol' || Object.is(value, -0))
      return undefined;
    key += JSON.stringify([option, typeof value, String(value)]);
  }
  return key;
}

function remembered<Value>(known: Map<string, Value>, key: string | undefined, make: () => Value): Value {
  if (key === undefined) return make();
  const value = known.get(key) ?? make();
  if (known.size > MOST_KNOWN) known.clear();
  known.set(key, value);
  return value;
}

/** Whether a decision metric's second column holds predicted labels. */
function holdsLabels(
  { task, classes, threshold, scoreThreshold, logits }: Settings,
  labels: unknown,
  second: unknown,
): boolean {
  const hasThreshold = threshold !== undefined || scoreThreshold !== undefined;
  if (task === 'multilabel') return !hasThreshold && !logits && !holdsFractions(second);
  if (isNested(second)) return false;
  if (classes) return (second as unknown[] | undefined)?.length === (labels as unknown[] | undefined)?.length;
  return !hasThreshold;
}

/** A call whose options and columns have been checked. */
interface Prepared {
  job: Job;
  columns: TargetColumns;
  layout: Layout;
}

function prepare(
  metricName: string,
  labels: unknown,
  second: unknown,
  options: FunctionOptions,
  extra?: Extra,
): Prepared {
  checkIsOptions(options);
  const { weights, groups, ...rest } = options;
  const { metric } = parseMetricName(metricName);
  const name = extra?.name ?? metricName;
  const key = extra ? undefined : keyOf(name, rest);
  const job = remembered(knownJobs, key, () => jobOf(settingsOfCall(name, metric, rest, extra?.sections), 'function'));
  const settings = settingsOfTarget(job.targets[0]);
  const given =
    metric.family === 'decisions' && holdsLabels(settings, labels, second)
      ? { labels, predicted: second ?? null, weights, groups }
      : { labels, scores: second ?? null, weights, groups };
  const columns = targetColumnsFor(given as GivenColumns, settings, mayBeLabelMatrix(settings));
  // Without rows, a matrix of labels would not show its width.
  if (columns.count === 0 && settings.task === 'multilabel') throw noRows();
  const shape = shapeOf(columns);
  const layout = remembered(knownLayouts, key && `${key} ${describeShape(shape)}`, () => layoutOf(job, [shape], extra));
  const [head] = layout.agendas[0].heads;
  if (!extra) checkIgnoredOptions({ ...head, groups: groups && 'given', decider: deciderOf(head) });
  return { job, columns, layout };
}

function finish({ job, columns, layout }: Prepared): Call {
  const [view] = readColumns(job, columns, layout).reading.views;
  const outcome = getOutcome(view.estimates[0], 0);
  refuse(outcome, columns);
  return { outcome, view };
}

export function call(...given: Parameters<typeof prepare>): Call {
  return finish(prepare(...given));
}

/** A call of which only the value is wanted. */
export function valueOfCall(metricName: string, labels: unknown, second: unknown, options: FunctionOptions): number {
  const prepared = prepare(metricName, labels, second, options);
  const isBare = Object.keys(options).length === 0;
  const small = isBare ? smallCallValue(prepared.layout.agendas[0].heads[0], prepared.columns) : undefined;
  if (small !== undefined) return small;
  const { value, refusal } = finish(prepared).outcome;
  if (refusal) throw fromFailure(refusal);
  return value;
}
