// The states that metrics and sections ask for.

import type { TargetSchema } from '../columns/schema.js';
import type { LabelRules } from '../columns/truth.js';
import { isAveraged } from '../metrics/class-table.js';
import type { Request, SumMetric } from '../metrics/metric.js';
import { hasTwoClasses, type Settings } from '../options/settings.js';
import type { ClassCountsSpec } from '../state/class-counts.js';
import type { ClassSumsSpec } from '../state/class-sums.js';
import type { HistogramSpec } from '../state/histogram.js';
import type { KeptColumn, KeptRowsSpec } from '../state/kept-rows.js';
import type { KeyedRowsSpec } from '../state/keyed-rows-chunks.js';
import type { StateSpec } from '../state/kinds.js';
import type { ScoredSpec } from '../state/scored-rows.js';
import type { SketchSpec } from '../state/sketch.js';
import type { SumsSpec } from '../state/sums.js';
import { sumName, termOf } from '../state/terms.js';

const DEFAULT_THRESHOLD = 0.5;
const DECISION_TERMS = ['tp', 'fp', 'fn', 'tn'];
/** Enough to draw the distribution of the residuals. */
const RESIDUAL_BINS = 8192;

/** What decides a model's states, besides the metrics. */
export interface ModelFacts {
  /** Its place among its target's models. */
  index: number;
  settings: Settings;
  schema: TargetSchema;
  meaning: LabelRules['meaning'];
  /** 1 without intervals. */
  folds: number;
}

/**
 * A form of the labels or predictions that a state reads. `twoClasses` is predicted classes of which one is the
 * positive.
 */
export type RowForm = 'positives' | 'targets' | 'truth' | 'given' | 'highest' | 'twoClasses' | 'groups';

export function classWidth({ settings }: ModelFacts): number {
  return settings.classes?.length ?? 1;
}

/** Repeats do not make rows weighted, since their totals are still whole counts. */
export function isWeighted({ schema, settings }: ModelFacts): boolean {
  return schema.weights || settings.evalSampleRate !== undefined;
}

/** Whether a sum of weights is a number of rows. */
export function countsRows({ schema, settings }: ModelFacts): boolean {
  return settings.evalSampleRate === undefined && (!schema.weights || settings.weightKind === 'counts');
}

/** The form of the labels that scores are compared with. Multilabel labels have only one form, which is always read. */
export function labelForms({ settings, meaning }: ModelFacts): ('positives' | 'targets' | 'truth')[] {
  if (meaning === 'multilabel') return [];
  if (hasTwoClasses(settings)) return ['positives'];
  return [meaning === 'class' ? 'truth' : 'targets'];
}

/** The forms of the rows that filling a state takes, for the metrics that are asked of its model. */
export function formsRead(spec: StateSpec, model: ModelFacts, requests: readonly Request[] = []): RowForm[] {
  if (spec.kind === 'moments') return ['targets'];
  if (spec.kind === 'keyedRows') return ['groups', 'positives'];
  if (spec.kind === 'classCounts') {
    const forms: RowForm[] = ['truth', model.schema.predicted[spec.model] ? 'given' : 'highest'];
    return requests.some(isOfPositive) ? [...forms, 'twoClasses'] : forms;
  }
  if (!('terms' in spec)) return labelForms(model);
  const readsLabels = spec.terms.some((name) => ['labels', undefined].includes(termOf(name).term.reads));
  const reads = readsLabels ? labelForms(model) : [];
  return spec.kind === 'classSums' && spec.of === 'predicted' ? [...reads, 'given'] : reads;
}

/** How to read the labels in the forms that some states take. */
export function labelRules({ settings, meaning }: ModelFacts, reads: RowForm[]): LabelRules {
  const positives = reads.includes('positives') || settings.evalSampleRate !== undefined;
  return {
    meaning,
    classes: settings.classes,
    positive: settings.positive,
    twoClasses: (positives && meaning === 'class') || reads.includes('twoClasses'),
    positives,
    targets: reads.includes('targets'),
    relevantFrom: settings.relevantFrom,
    unknownPredictions: settings.unknownPredictions,
    missingLabels: settings.missingLabels,
  };
}

/** The sums with these names, and the weight. */
export function sumsSpec(model: ModelFacts, names: readonly string[]): SumsSpec {
  const { settings, meaning, folds } = model;
  return {
    kind: 'sums',
    model: model.index,
    terms: [...new Set(['weight', ...names])].sort(),
    folds,
    width: classWidth(model),
    weighted: isWeighted(model),
    regression: meaning === 'value',
    readsTargets: meaning === 'value' || meaning === 'soft',
    logits: meaning === 'value' ? undefined : settings.logits,
    trainSampleRate: settings.trainSampleRate,
  };
}

/** The same for each class of a multilabel task. */
export function classSumsSpec(model: ModelFacts, names: readonly string[]): ClassSumsSpec {
  return { ...sumsSpec(model, names), kind: 'classSums', of: 'scores', hasGaps: model.settings.missingLabels && true };
}

/** In a multilabel task, each class has sums of its own. */
export function isByClass({ terms }: SumMetric, { settings }: ModelFacts): boolean {
  return settings.task === 'multilabel' && terms.length > 0;
}

/** Where a model's decisions come from: its predicted labels, each row's highest score, or a threshold. */
export function findDecider({ index, settings, schema }: ModelFacts): 'given' | 'highest' | 'threshold' {
  const hasThreshold = settings.threshold !== undefined || settings.scoreThreshold !== undefined;
  if (!hasTwoClasses(settings) && settings.task !== 'multilabel') return schema.predicted[index] ? 'given' : 'highest';
  return schema.predicted[index] && !(schema.scores[index] && hasThreshold) ? 'given' : 'threshold';
}

/** First the state that holds each class's hits and misses, then any sums of whole rows that go with it. */
export function decisionSpecs(
  model: ModelFacts,
  confusion: boolean,
): [SumsSpec | ClassSumsSpec | ClassCountsSpec, ...StateSpec[]] {
  const { settings, folds } = model;
  const decider = findDecider(model);
  const { scoreThreshold, threshold = scoreThreshold === undefined ? DEFAULT_THRESHOLD : undefined } = settings;
  const decided = <Spec extends object>(spec: Spec): Spec =>
    Object.assign(spec, decider !== 'given' && { threshold, scoreThreshold });
  if (settings.task === 'multilabel') {
    const byClass = decided(classSumsSpec(model, DECISION_TERMS));
    if (decider === 'given') Object.assign(byClass, { of: 'predicted', logits: undefined, scoreThreshold: 1 });
    return [byClass, decided(sumsSpec(model, ['rightRows']))];
  }
  if (decider === 'threshold') return [decided(sumsSpec(model, DECISION_TERMS))];
  const unknown = countsUnknown(model) ? [sumsSpec(model, ['unknownPredictions'])] : [];
  return [{ kind: 'classCounts', model: model.index, folds, confusion }, ...unknown];
}

/** Whether the value is of the positive class of two. */
export function isOfPositive({ metric, options, className }: Request): boolean {
  return metric.family === 'decisions' && metric.ofPositive && className === undefined && !isAveraged(options);
}

export function countsUnknown(model: ModelFacts): boolean {
  return model.settings.unknownPredictions === 'wrong' && findDecider(model) === 'given';
}

/** The scores in order: a histogram or, in sketch mode, a sketch. */
export function orderSpec(model: ModelFacts, of: ScoredSpec['of'] = 'scores'): HistogramSpec | SketchSpec {
  const { settings, folds } = model;
  const hasGaps = settings.missingLabels && true;
  const scored = { model: model.index, of, classes: classWidth(model), folds, weighted: isWeighted(model), hasGaps };
  if (of === 'residuals') return { kind: 'sketch', ...scored, folds: 1, bins: RESIDUAL_BINS };
  if (settings.mode === 'sketch') return { kind: 'sketch', ...scored, bins: settings.sketchBins };
  return { kind: 'histogram', ...scored };
}

/** Whole rows, with these models' scores. Rows that are not sliced are not folded either. */
export function keptRowsSpec(model: ModelFacts, models: readonly number[], sliced: boolean): KeptRowsSpec {
  const { schema, folds } = model;
  const columns: KeptColumn[] = [...labelForms(model), ...models.map((index) => `scores${index}` as const)];
  if (schema.repeats) columns.push('repeats');
  if (isWeighted(model)) columns.push('weights');
  if (sliced && folds > 1) columns.push('folds');
  return { kind: 'keptRows', sliced, columns: columns.sort(), width: classWidth(model), folds };
}

/** One state holds every model's scores, so that the rows are grouped once. */
export function keyedRowsSpec(model: ModelFacts): KeyedRowsSpec {
  const { schema, folds } = model;
  const weighted = isWeighted(model) || schema.repeats;
  const ofQueries = schema.rowGroups === 'queries' ? { ofQueries: true as const } : {};
  return { kind: 'keyedRows', models: schema.scores.length, weighted, items: schema.items, folds, ...ofQueries };
}

/** The states that a metric is read from. */
export function metricSpecs({ metric, parameter }: Request, model: ModelFacts): StateSpec[] {
  if (metric.family === 'order') return [orderSpec(model)];
  if (metric.family === 'groups') return [keyedRowsSpec(model)];
  if (metric.family === 'decisions') return decisionSpecs(model, metric.readsMistakes === true);
  // Summing the errors finds the range of the scores.
  if (metric.family === 'rows')
    return [keptRowsSpec(model, [model.index], true), sumsSpec(model, metric.checkScores ? ['absolute'] : [])];
  const names = metric.terms.map((term) => sumName(term, parameter));
  if (isByClass(metric, model)) return [classSumsSpec(model, [...names, 'positive'])];
  return metric.moments ? [sumsSpec(model, names), { kind: 'moments', folds: model.folds }] : [sumsSpec(model, names)];
}
