// A function's call: one metric, read from one state on the caller's arrays. It imports neither the registry nor the
// planner, so that a bundle of one function holds little else.

import type { FloatArray } from '../../arrays.js';
import { holdsFractions, isNested, targetColumnsFor } from '../../columns/given.js';
import { withLabelKeys } from '../../columns/key-text.js';
import { plainKeys } from '../../columns/keys.js';
import { outsideDomain, toFloats } from '../../columns/numbers.js';
import { findSchema } from '../../columns/schema.js';
import type { Columns, TargetColumns } from '../../columns/types.js';
import { rowWidth } from '../../columns/vector.js';
import { fromFailure, option, RanksumError } from '../../errors.js';
import { checkIgnoredOptions } from '../../metrics/ignored-options.js';
import type { Definition, Metric, Request } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import { checkTask, columnLack, labelMeaning, makeRequest, mayBeLabelMatrix } from '../../metrics/request.js';
import { keepRecent } from '../../options/recent.js';
import { checkIsOptions, invalidOption } from '../../options/rules.js';
import { checkOptions, REPORT_EFFECTS, resolveSettings, type Settings } from '../../options/settings.js';
import type { FunctionOptions, ReportOptions } from '../../options/types.js';
import { locate } from '../../partial/fill.js';
import { findDecider, type ModelFacts } from '../../read/specs.js';

/**
 * Takes a call's rows into what its metric is read from. The first step works out all that the rows' values have no
 * say in, and is kept for later calls.
 */
export type Filler<Filled> = (request: Request, model: ModelFacts) => (columns: TargetColumns) => Filled;

const REPORT_ONLY = ['metrics', 'include', 'slices', 'cut', 'mode', 'missing', 'intervals', 'require', 'requireEach'];

export function refuseOptions(name: string, options: FunctionOptions, refused: (keyof FunctionOptions)[]): void {
  checkIsOptions(options);
  const given = refused.find((key) => options[key] !== undefined);
  if (given) throw invalidOption(`${name} does not take ${option(given)}`, given);
}

function readOptions(metric: Metric, given: FunctionOptions): Request {
  const stray = REPORT_ONLY.find((key) => (given as ReportOptions)[key as 'metrics'] !== undefined);
  if (stray) throw invalidOption(`${option(stray)} is an option of evaluate, not of ${metric.name}`, stray);
  checkOptions(given, [...REPORT_EFFECTS, 'run']);
  const task = given.task ?? (metric.tasks.includes('binary') ? undefined : metric.tasks[0]);
  const settings = resolveSettings({ ...withLabelKeys(given), task, metrics: [metric.name] });
  checkTask(metric, settings);
  return makeRequest(metric, settings);
}

/** Whether a decision metric's second column holds predicted labels. */
function holdsLabels(settings: Settings, labels: unknown, second: unknown): boolean {
  const { task, classes, threshold, scoreThreshold, logits } = settings;
  const hasThreshold = threshold !== undefined || scoreThreshold !== undefined;
  if (task === 'multilabel') return !hasThreshold && !logits && !holdsFractions(second);
  if (isNested(second)) return false;
  if (classes) return (second as unknown[] | undefined)?.length === (labels as unknown[] | undefined)?.length;
  return !hasThreshold;
}

/** Throws unless the metric can be read from these columns. */
function checkColumns(request: Request, columns: TargetColumns): ModelFacts {
  const [settings, schema] = [request.options, findSchema(columns)];
  const lack = columnLack(request, schema, 0);
  if (lack) throw invalidOption(`${request.label} ${lack}`, 'metrics');
  const model = { index: 0, settings, schema, meaning: labelMeaning(settings, schema, [request]), folds: 1 };
  const groups = schema.groups ? 'given' : undefined;
  checkIgnoredOptions({ settings, requests: [request], groups, decider: findDecider(model) });
  return model;
}

/** A function of (labels, scores, options). `name` is its own, which errors use. */
export function defineCall<Family extends Definition, Filled, Result>(
  name: string,
  definition: NoInfer<Family>,
  fill: Filler<Filled>,
  read: (filled: Filled, request: Request<Family>, columns: TargetColumns) => Result,
): (labels: unknown, second: unknown, options?: FunctionOptions) => Result {
  // `ready` has a second step for each kind of columns that the options have come with.
  const prepare = keepRecent(
    (given) => ({ request: readOptions({ ...definition, name }, given), ready: [] as ReturnType<typeof fill>[] }),
    ['weights', 'groups'],
  );
  return (labels, second, options = {}) => {
    checkIsOptions(options);
    const { request, ready } = prepare(options);
    const { weights, groups } = options;
    const arePredicted = request.metric.family === 'decisions' && holdsLabels(request.options, labels, second);
    const given = arePredicted
      ? { labels, predicted: second ?? null, weights, groups }
      : { labels, scores: second ?? null, weights, groups };
    const columns = targetColumnsFor(given as Columns, request.options, mayBeLabelMatrix(request.options));
    if (columns.count === 0) throw new RanksumError('EMPTY_INPUT', 'there are no rows');
    const isMatrix = rowWidth(columns.labels) > 1;
    const kind = Number(arePredicted) + 2 * Number(isMatrix) + (weights ? 4 : 0) + (groups ? 8 : 0);
    ready[kind] ??= fill(request, checkColumns(request, columns));
    try {
      return read(ready[kind](columns), request as Request<Family>, columns);
    } catch (error) {
      throw locate(error, columns, request.options.task === 'regression');
    }
  };
}

/** A function has no notes, so an outcome that is undefined for a fault of the input is thrown, at its first row. */
export function checkOutcome(outcome: Outcome | undefined, { count, labels, scores, weights }: TargetColumns): void {
  const { outside: domain, refusal } = outcome ?? {};
  if (refusal) throw fromFailure(refusal);
  if (!domain) return;
  const values = domain.column === 'labels' ? toFloats(plainKeys(labels), domain) : (scores[0] as FloatArray);
  const rowAt = (index: number): number => Math.floor(index / (values.length / count));
  const index = values.findIndex((value, at) => !domain.accepts(value) && weights?.[rowAt(at)] !== 0);
  throw outsideDomain(domain, values[index], rowAt(index));
}
