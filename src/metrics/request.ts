// What asking for one metric implies. It needs no registry, so a function that holds its metric bundles without one.
import type { TargetSchema } from '../columns/schema.js';
import type { LabelRules } from '../columns/truth.js';
import { option } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { hasTwoClasses, type Settings } from '../options/settings.js';
import { type Metric, needsScores, type Request } from './metric.js';

export function checkTask({ name, tasks }: Metric, { task }: Settings): void {
  if (tasks.includes(task)) return;
  throw invalidOption(
    `${name} is not a metric of the ${task} task: it needs the task ${tasks.join(' or ')}`,
    'metrics',
  );
}

/** A metric with its parameter, which is `given` in its label or else comes from the options. */
export function makeRequest(metric: Metric, options: Settings, label = metric.name, given?: number): Request {
  const parameter = given ?? (metric.parameter && (options[metric.parameter.option] ?? metric.parameter.fallback));
  if (parameter === undefined && metric.parameter?.required) {
    const name = metric.parameter.option;
    const named = `${metric.name}@${name.toUpperCase()}`;
    throw invalidOption(`${metric.name} needs the option ${option(name)}, or to be named as ${named}`, name);
  }
  const variant = metric.variant?.({ parameter, options });
  return { label, metric: variant ? { ...variant, name: metric.name } : metric, parameter, options };
}

/** Whether the labels may be a matrix, with a value for each class. */
export function mayBeLabelMatrix({ task, metrics, softLabels }: Settings): boolean {
  if (task === 'multilabel') return true;
  return task === 'multiclass' && (softLabels === true || metrics.includes('crossEntropy'));
}

/** Labels are read in the widest way that any metric takes them. A metric that cannot take them so is then undefined. */
export function labelMeaning(
  settings: Settings,
  schema: TargetSchema,
  requests: readonly Request[],
): LabelRules['meaning'] {
  if (settings.task === 'regression') return 'value';
  if (settings.task === 'multilabel') return settings.softLabels ? 'soft' : 'multilabel';
  if (!hasTwoClasses(settings)) return schema.labelMatrix ? 'soft' : 'class';
  if (settings.positive !== undefined) return 'class';
  if (settings.softLabels) return 'soft';
  const readsGrades = requests.some(({ metric }) => metric.family === 'groups' && !metric.binary);
  if (readsGrades || settings.relevantFrom !== undefined) return 'grade';
  if (requests.some(({ label }) => label === 'crossEntropy') && settings.evalSampleRate === undefined) return 'soft';
  return settings.task === 'ranking' ? 'grade' : 'class';
}

/** Why a model's columns cannot serve a metric. */
export function columnLack(
  { label, metric, options, className }: Request,
  schema: TargetSchema,
  model: number,
): string | undefined {
  if (schema.rowGroups === 'queries' && metric.family !== 'groups')
    return 'is no mean over queries: lists of ids take metrics such as recall@10, precision@10, ndcg@10 and mrr';
  if (schema.rowGroups !== 'queries' && /^(recall|precision)@/.test(label))
    return `is for ${option('retrieved')}: use ${metric.name} for the mean over groups, or ${label.replace('@', 'AtK@')} for one list`;
  if (schema.unlabelled && !metric.ofPredictions) return `needs labels: name their column in ${option('label')}`;
  if (!schema.scores[model] && needsScores(metric)) return 'needs scores';
  if (!schema.scores[model] && !schema.predicted[model] && !metric.ofLabels) return 'needs scores or predicted labels';
  if (options.task === 'multilabel') {
    if (!options.classes) return `needs ${option('classes')} to read the labels`;
    if (!schema.labelMatrix) return `needs a label for each of the ${options.classes.length} classes in each row`;
    if (options.missingLabels && metric.name === 'accuracy' && className === undefined)
      return 'needs every label of a row: use hammingLoss';
    if (options.softLabels && !metric.soft) return `needs labels of 0 or 1, so no ${option('softLabels')}`;
  }
  if (options.task === 'multiclass' && !options.classes && schema.scores[model])
    return `needs ${option('classes')} to read the scores`;
  if (schema.labelMatrix && options.task === 'multiclass' && !metric.soft) return 'needs one class in each row';
  if (metric.family === 'groups' && !schema.groups) return 'needs groups';
  if (metric.weighted) return undefined;
  if (schema.weights) return 'takes no weights';
  return options.evalSampleRate === undefined ? undefined : `takes no weights, so no ${option('evalSampleRate')}`;
}
