import { ADVICE_ON_LISTS } from '../columns/labels.js';
import type { ColumnRequest } from '../columns/request.js';
import { option } from '../errors.js';
import { parseMetricName } from '../metrics/names.js';
import { invalidOption } from '../options/rules.js';
import { hasTwoClasses, type Settings } from '../options/settings.js';
import type { AllOptions } from '../options/types.js';
import { isOfInput, parseGate } from './gate.js';

/** Whether anything that is asked for reads the true labels. */
function needsLabels({ trials }: AllOptions, settings: Settings): boolean {
  const { metrics, require = [], requireEach = [], include = [], thresholds, evalSampleRate, task } = settings;
  if ((trials ?? thresholds ?? evalSampleRate ?? include.at(0)) !== undefined) return true;
  if (!hasTwoClasses(settings) && task !== 'regression') return true;
  const gates = [...require, ...requireEach].map((text) => parseGate(text));
  if (gates.some(({ name }) => name.startsWith('droppedShare['))) return true;
  const names = [...metrics, ...gates.filter((gate) => !isOfInput(gate)).map(({ name }) => name)];
  return names.some((name) => name === 'default' || !parseMetricName(name).metric.ofPredictions);
}

/** The columns that hold a model's true or predicted labels: none, one, or in a multilabel task one per class. */
export function labelRequests(which: 'label' | 'predicted', options: AllOptions, settings: Settings): ColumnRequest[] {
  const { task, classes, unknownPredictions, missingLabels } = settings;
  const names = [options[which] ?? (which === 'label' && needsLabels(options, settings) ? 'label' : [])].flat();
  const role = which === 'label' && task === 'regression' ? 'target' : 'label';
  const keepMissing = (which === 'label' ? missingLabels === 'skip' : unknownPredictions === 'wrong') || undefined;
  if (names.length > 1 && task !== 'multilabel')
    throw invalidOption(`${option(which)} names several columns: ${ADVICE_ON_LISTS}`, which);
  if (names.length > 1 && names.length !== classes?.length)
    throw invalidOption(
      `there are ${names.length} columns of labels for ${classes?.length} ${option('classes')}`,
      which,
    );
  if (task !== 'multilabel' || names.length !== 1) return names.map((name) => ({ name, role, keepMissing }));
  if (!classes) throw invalidOption(`for lists of labels, set ${option('classes')}`, 'classes');
  return [{ name: names[0], role, keepMissing, classes }];
}
