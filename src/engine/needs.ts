// The states that metrics and sections ask for.
import type { Shape } from '../columns/shape.js';
import type { LabelRules } from '../columns/truth.js';
import { DECISION_TERMS, isAveraged } from '../metrics/class-table.js';
import type { DecisionMetric, Request, SumMetric } from '../metrics/metric.js';
import { hasTwoClasses, type Settings } from '../options/settings.js';
import type { ClassCountsSpec } from '../state/class-counts.js';
import type { ClassSumsSpec } from '../state/class-sums.js';
import type { HistogramSpec } from '../state/histogram.js';
import type { KeptColumn, KeptRowsSpec } from '../state/kept-rows.js';
import type { StateSpec } from '../state/kinds.js';
import type { ScoredSpec } from '../state/scored-rows.js';
import type { SketchSpec } from '../state/sketch.js';
import type { SumsSpec } from '../state/sums.js';
import { sumName, termOf } from '../state/terms.js';

export const DEFAULT_THRESHOLD = 0.5;
/** Enough to draw the distribution of the residuals. */
const RESIDUAL_BINS = 8192;

/** What decides a head's states, besides the metrics. */
export interface HeadFacts {
  model: number;
  settings: Settings;
  shape: Shape;
  meaning: LabelRules['meaning'];
  /** 1 without intervals. */
  folds: number;
}

/** A state, and the forms of the rows that filling it takes. */
export interface Need<Spec extends StateSpec = StateSpec> {
  state: Spec;
  /** `twoClasses` is predicted classes of which one is the positive. */
  reads: ('positives' | 'targets' | 'truth' | 'given' | 'highest' | 'twoClasses' | 'groups')[];
}

export function widthOf({ settings }: HeadFacts): number {
  return settings.classes?.length ?? 1;
}

/** Repeats alone leave masses whole counts. */
export function isWeighted({ shape, settings }: HeadFacts): boolean {
  return shape.weights || settings.evalSampleRate !== undefined;
}

/** Whether a sum of weights is a number of rows. */
export function countsRows({ shape, settings }: HeadFacts): boolean {
  return settings.evalSampleRate === undefined && (!shape.weights || settings.weightKind === 'counts');
}

/** The form in which the scores are set against the labels. Multilabel labels have one form, which is always read. */
function labelForms({ settings, meaning }: HeadFacts): ('positives' | 'targets' | 'truth')[] {
  if (meaning === 'multilabel') return [];
  if (hasTwoClasses(settings)) return ['positives'];
  return [meaning === 'class' ? 'truth' : 'targets'];
}

/** The forms of the rows that filling a state takes. */
export function formsRead(spec: StateSpec, head: HeadFacts): Need['reads'] {
  if (spec.kind === 'moments') return ['targets'];
  if (spec.kind === 'keyedRows') return ['groups', 'positives'];
  if (spec.kind === 'classCounts') return ['truth', head.shape.predicted[spec.model] ? 'given' : 'highest'];
  if (!('terms' in spec)) return labelForms(head);
  const { reads } = sumsNeed(head, spec.terms);
  return spec.kind === 'classSums' && spec.of === 'predicted' ? [...reads, 'given'] : reads;
}

/** How to read the labels in the forms that some states take. */
export function labelRules({ settings, meaning }: HeadFacts, reads: Need['reads']): LabelRules {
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
  };
}

/** The sums with these names, and the weight. */
export function sumsNeed(head: HeadFacts, names: readonly string[]): Need<SumsSpec> {
  const { model, settings, meaning, folds } = head;
  const state: SumsSpec = {
    kind: 'sums',
    model,
    terms: [...new Set(['weight', ...names])].sort(),
    folds,
    width: widthOf(head),
    weighted: isWeighted(head),
    regression: meaning === 'value',
    readsTargets: meaning === 'value' || meaning === 'soft',
    logits: meaning === 'value' ? undefined : settings.logits,
    trainSampleRate: settings.trainSampleRate,
  };
  const readsLabels = names.some((name) => ['labels', undefined].includes(termOf(name).term.reads));
  return { state, reads: readsLabels ? labelForms(head) : [] };
}

/** The same for each class of a multilabel task. */
export function classSumsNeed(head: HeadFacts, names: readonly string[]): Need<ClassSumsSpec> {
  const { state, reads } = sumsNeed(head, names);
  return { state: { ...state, kind: 'classSums', of: 'scores' }, reads };
}

/** In a multilabel task, each class has sums of its own. */
export function isByClass({ terms }: SumMetric, { settings }: HeadFacts): boolean {
  return settings.task === 'multilabel' && terms.length > 0;
}

/** First the sums that a metric is read from, then any moments. */
export function metricSumsNeeds(
  { metric, parameter }: Request<SumMetric>,
  head: HeadFacts,
): [Need<SumsSpec | ClassSumsSpec>, ...Need[]] {
  const names = metric.terms.map((term) => sumName(term, parameter));
  if (isByClass(metric, head)) return [classSumsNeed(head, [...names, 'positive'])];
  const moments: Need[] = metric.moments ? [{ state: { kind: 'moments', folds: head.folds }, reads: ['targets'] }] : [];
  return [sumsNeed(head, names), ...moments];
}

/** Where a head's decisions come from: its predicted labels, each row's highest score, or a threshold. */
export function deciderOf({ model, settings, shape }: HeadFacts): 'given' | 'highest' | 'threshold' {
  const hasThreshold = settings.threshold !== undefined || settings.scoreThreshold !== undefined;
  if (!hasTwoClasses(settings) && settings.task !== 'multilabel') return shape.predicted[model] ? 'given' : 'highest';
  return shape.predicted[model] && !(shape.scores[model] && hasThreshold) ? 'given' : 'threshold';
}

function cutoffOf({ scoreThreshold, threshold }: Settings): Pick<SumsSpec, 'threshold' | 'scoreThreshold'> {
  return { threshold: threshold ?? (scoreThreshold === undefined ? DEFAULT_THRESHOLD : undefined), scoreThreshold };
}

/** First the state that holds each class's hits and misses, then any sums of whole rows that go with it. */
export function decisionsNeeds(
  head: HeadFacts,
  confusion: boolean,
): [Need<SumsSpec | ClassSumsSpec | ClassCountsSpec>, ...Need[]] {
  const { model, settings, folds } = head;
  const decider = deciderOf(head);
  const decided = <Spec extends SumsSpec | ClassSumsSpec>({ state, reads }: Need<Spec>): Need<Spec> =>
    decider === 'given' ? { state, reads: [...reads, decider] } : { state: { ...state, ...cutoffOf(settings) }, reads };
  if (settings.task === 'multilabel') {
    const byClass = decided(classSumsNeed(head, DECISION_TERMS));
    if (decider === 'given') Object.assign(byClass.state, { of: 'predicted', logits: undefined, scoreThreshold: 1 });
    return [byClass, decided(sumsNeed(head, ['rightRows']))];
  }
  if (decider === 'threshold') return [decided(sumsNeed(head, DECISION_TERMS))];
  const unknown = countsUnknown(head) ? [sumsNeed(head, ['unknownPredictions'])] : [];
  return [{ state: { kind: 'classCounts', model, folds, confusion }, reads: ['truth', decider] }, ...unknown];
}

/** Whether the value is of the positive class of two. */
export function isOfPositive({ metric, options, className }: Request<DecisionMetric>): boolean {
  return metric.ofPositive && className === undefined && !isAveraged(options);
}

/** The same for one metric, which may allow only two classes. */
export function metricDecisionsNeeds(
  request: Request<DecisionMetric>,
  head: HeadFacts,
): ReturnType<typeof decisionsNeeds> {
  const [{ state, reads }, ...others] = decisionsNeeds(head, request.metric.readsMistakes === true);
  const isOfTwo = reads.includes('truth') && isOfPositive(request);
  return [{ state, reads: isOfTwo ? [...reads, 'twoClasses'] : reads }, ...others];
}

export function countsUnknown(head: HeadFacts): boolean {
  return head.settings.unknownPredictions === 'wrong' && deciderOf(head) === 'given';
}

/** The scores in order: a histogram or, in sketch mode, a sketch. */
export function orderNeed(head: HeadFacts, of: ScoredSpec['of'] = 'scores'): Need<HistogramSpec | SketchSpec> {
  const { model, settings, folds } = head;
  const scored = { model, of, classes: widthOf(head), folds, weighted: isWeighted(head) };
  const reads = labelForms(head);
  if (of === 'residuals') return { state: { kind: 'sketch', ...scored, folds: 1, bins: RESIDUAL_BINS }, reads };
  if (settings.mode === 'sketch') return { state: { kind: 'sketch', ...scored, bins: settings.sketchBins }, reads };
  return { state: { kind: 'histogram', ...scored }, reads };
}

/** Whole rows, with these models' scores. Rows that are not sliced are not folded either. */
export function keptRowsNeed(head: HeadFacts, models: readonly number[], sliced: boolean): Need<KeptRowsSpec> {
  const { shape, folds } = head;
  const columns: KeptColumn[] = [...labelForms(head), ...models.map((model) => `scores${model}` as const)];
  if (shape.repeats) columns.push('repeats');
  if (isWeighted(head)) columns.push('weights');
  if (sliced && folds > 1) columns.push('folds');
  return {
    state: { kind: 'keptRows', sliced, columns: columns.sort(), width: widthOf(head), folds },
    reads: labelForms(head),
  };
}
