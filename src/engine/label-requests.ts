import type { ColumnRequest } from '../columns/request.js';
import { option } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import type { AllOptions } from '../options/types.js';

/** The columns that hold a model's true or predicted labels: none, one, or in a multilabel task one per class. */
export function labelRequests(
  which: 'label' | 'predicted',
  options: AllOptions,
  { task, classes, unknownPredictions }: Settings,
): ColumnRequest[] {
  const names = [options[which] ?? (which === 'label' ? 'label' : [])].flat();
  const role = which === 'label' && task === 'regression' ? 'target' : 'label';
  const keepMissing = (which === 'predicted' && unknownPredictions === 'wrong') || undefined;
  if (names.length > 1 && task !== 'multilabel')
    throw invalidOption(`${option(which)} takes several columns only with ${option('task', 'multilabel')}`, which);
  if (names.length > 1 && names.length !== classes?.length)
    throw invalidOption(
      `there are ${names.length} columns of labels for ${classes?.length} ${option('classes')}`,
      which,
    );
  if (task !== 'multilabel' || names.length !== 1) return names.map((name) => ({ name, role, keepMissing }));
  if (!classes) throw invalidOption(`for lists of labels, set ${option('classes')}`, 'classes');
  return [{ name: names[0], role, keepMissing, classes }];
}
