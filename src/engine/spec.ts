import type { Shape } from '../columns/shape.js';
import { quote } from '../errors.js';
import type { Metric, Request, Spec } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import { isWholeCurve } from '../metrics/ordering.js';
import { DEFAULT_METRICS } from '../metrics/registry.js';
import { invalidOption } from '../options/rules.js';
import { DEFAULT_SKETCH_BINS, DEFAULT_THRESHOLD, type Settings } from '../options/settings.js';
import type { Needs } from '../partial/needs.js';
import type { Note } from '../results.js';

/** Enough to draw the residuals' distribution. */
const RESIDUAL_BINS = 8192;

function requestOf(label: string, settings: Settings): Request {
  const { metric, parameter: given } = parseMetricName(label);
  if (!metric.tasks.includes(settings.task)) {
    throw invalidOption(
      `${metric.name} is not a metric of the ${settings.task} task: it needs the task ${metric.tasks.join(' or ')}`,
    );
  }
  const parameter = given ?? (metric.parameter && settings[metric.parameter.option]);
  if (parameter === undefined && metric.parameter?.required) {
    const { option } = metric.parameter;
    throw invalidOption(
      `${metric.name} needs the option ${option}, or to be named as ${metric.name}@${option.toUpperCase()}`,
    );
  }
  return { label, metric, parameter, options: settings };
}

function sketchLack(request: Request, { mode }: Settings): string | undefined {
  const served = request.metric.sketch && (request.metric.needs !== 'order' || isWholeCurve(request));
  return mode === 'sketch' && !served ? "cannot be bounded from a sketch: use mode 'exact'" : undefined;
}

function columnLack({ metric }: Request, settings: Settings, shape: Shape): string | undefined {
  const predicted = metric.needs === 'decisions' && shape.predicted;
  if (!shape.scores && !predicted)
    return metric.needs === 'decisions' ? 'needs scores or predicted labels' : 'needs scores';
  if (settings.task === 'multiclass' && !settings.classes && shape.scores)
    return 'needs the classes option to read the scores';
  if (metric.needs === 'groups' && !shape.groups) return 'needs groups';
  if (!metric.weighted && shape.weights) return 'takes no weights';
  return !metric.weighted && settings.evalSampleRate !== undefined
    ? 'takes no weights, so no evalSampleRate'
    : undefined;
}

/** The metrics to compute. Without a shape, all that can be checked before there are columns. */
export function requestsOf(settings: Settings, shape?: Shape): Pick<Spec, 'requests' | 'notes'> {
  const requests = new Map<string, Request>();
  const notes: Note[] = [];
  const lacks: string[] = [];
  for (const name of settings.metrics) {
    for (const label of name === 'default' ? DEFAULT_METRICS[settings.task] : [name]) {
      const request = requestOf(label, settings);
      const missing = shape && columnLack(request, settings, shape);
      const lack = missing ?? sketchLack(request, settings);
      if (!lack) requests.set(label, request);
      else if (name !== 'default') throw invalidOption(`${label} ${lack}`);
      else if (!missing) notes.push({ code: 'NOT_IN_SKETCH', metric: label, message: `left out: it ${lack}` });
      if (lack) lacks.push(`${label} ${lack}`);
    }
  }
  if (requests.size === 0)
    throw invalidOption(`no default metric of the ${settings.task} task can be served: ${lacks[0]}`);
  return { requests: [...requests.values()], notes };
}

export function isAveraged({ task, average }: Settings): boolean {
  return task === 'multiclass' || average !== undefined;
}

/** Where cross-entropy is all that is asked for, the labels may be soft. */
export function allowsSoftTargets({ metrics, include, positive, evalSampleRate }: Settings): boolean {
  return (
    metrics.length === 1 &&
    metrics[0] === 'crossEntropy' &&
    !include &&
    positive === undefined &&
    evalSampleRate === undefined
  );
}

function crossesOf({ slices }: Settings, { by }: Shape): readonly (readonly string[])[] {
  const unknown = slices?.flat().find((name) => !by.includes(name));
  if (unknown === undefined) return slices ?? by.map((name) => [name]);
  throw invalidOption(
    `slices names ${quote(unknown)}, which is not among the by columns (${by.map(quote).join(', ') || 'none'})`,
  );
}

function needsOf(metrics: Metric[], settings: Settings, shape: Shape, keepOrder: boolean): Needs {
  const { task, include, classes, positive, logits, trainSampleRate, evalSampleRate, scoreType } = settings;
  const has = (kind: Metric['needs']): boolean => metrics.some(({ needs }) => needs === kind);
  const regression = task === 'regression';
  const multiclass = task === 'multiclass';
  // Grades have no curves and no confusion matrix.
  const graded = metrics.every((metric) => metric.needs === 'groups' && !metric.binary) && positive === undefined;
  const curves = include?.includes('curves') === true && shape.scores && !graded;
  const cells = include?.includes('confusion') === true && !regression && !graded;
  const decides = has('decisions') || cells;
  const given = shape.predicted && (multiclass || !shape.scores || settings.threshold === undefined);
  const threshold = decides && !given && !multiclass ? (settings.threshold ?? DEFAULT_THRESHOLD) : undefined;
  const soft = allowsSoftTargets(settings) && (shape.labelMatrix || !multiclass);
  const order = has('order') || curves || keepOrder;
  const readsLabels =
    order || has('losses') || has('groups') || threshold !== undefined || evalSampleRate !== undefined;
  const positives = !regression && !multiclass && !soft && !graded && readsLabels;
  const ofPositive =
    !isAveraged(settings) && metrics.some((metric) => metric.needs === 'decisions' && metric.ofPositive);
  const sums = [...new Set(metrics.flatMap((metric) => ('sums' in metric ? metric.sums : [])))];
  const sketchBins = settings.mode === 'sketch' ? (settings.sketchBins ?? DEFAULT_SKETCH_BINS) : undefined;
  return {
    regression,
    classes,
    positive,
    binary: positives || ofPositive,
    positives,
    targets: regression ? 'values' : soft ? 'soft' : graded ? 'grades' : undefined,
    truth: (multiclass && !soft) || (decides && given),
    predicted: decides && threshold === undefined ? (given ? 'given' : 'highest') : undefined,
    cells,
    threshold,
    sums,
    moments: sums.includes('moments'),
    histograms: order ? (regression ? 'residuals' : 'scores') : undefined,
    sketchBins: regression ? RESIDUAL_BINS : sketchBins,
    groups: has('groups'),
    crosses: crossesOf(settings, shape),
    weighted: shape.weights || evalSampleRate !== undefined,
    dropMissing: settings.missing === 'drop',
    logits,
    trainSampleRate,
    evalSampleRate,
    scoreType,
  };
}

/** `keepOrder` keeps the scores' order even if no metric reads it. */
export function specOf(settings: Settings, shape: Shape, keepOrder = false): Spec {
  const { requests, notes } = requestsOf(settings, shape);
  const metrics = requests.map(({ metric }) => metric);
  return { requests, notes, needs: needsOf(metrics, settings, shape, keepOrder) };
}
