// What `explode`, `retrieved` and `relevant` imply, and what they cannot be given with.
import { parseCondition } from '../columns/conditions/condition.js';
import { folded } from '../columns/paths.js';
import { option, quote } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { AllOptions } from '../options/types.js';
import type { TargetPlan } from './target.js';

export function isExploded({ explode = [] }: AllOptions, name: string): boolean {
  return [explode].flat().some((own) => folded(own) === folded(name));
}

/** These options concern scores, labels or other groups, so they do not apply to lists of ids. */
const NOT_FOR_IDS = [
  ...['explode', 'rank', 'predicted', 'weight', 'group', 'item', 'trials', 'positive', 'classes', 'softLabels'],
  ...['relevantFrom', 'evalSampleRate'],
] as (keyof AllOptions)[];

/** The options with the ids in the place of the scores and the labels. In a comparison or a plan they are there already. */
export function withIdColumns(options: AllOptions): AllOptions {
  const { retrieved, relevant, score, label = relevant, task = 'ranking' } = options;
  if (retrieved === undefined && relevant === undefined) return options;
  const ids = [retrieved ?? score ?? []].flat();
  if (relevant === undefined || ids.length !== 1) {
    const reason = `${option('retrieved')} and ${option('relevant')} each need one column of lists of ids`;
    throw invalidOption(reason, relevant === undefined ? 'relevant' : 'retrieved');
  }
  const clash =
    (score !== undefined && String(score) !== ids[0] && 'score') ||
    (label !== relevant && 'label') ||
    (task !== 'ranking' && 'task') ||
    NOT_FOR_IDS.find((name) => options[name] !== undefined && options[name] !== false);
  if (!clash) return { ...options, task, score: ids[0], label };
  const advice = clash === 'group' ? `: for queries that depend on each other, set ${option('unit')}` : '';
  const reason = `with ${option('relevant')} each row is one query's ranking, so leave out ${option(clash)}${advice}`;
  throw invalidOption(reason, clash);
}

/**
 * An input row that forms a group has no id. So it lies in one fold, and cannot be matched with a row of the
 * other side.
 */
export function checkRowGroups(options: AllOptions, { recipe, side }: TargetPlan): void {
  if (options.explode === undefined || options.group !== undefined || recipe.folds === 1) return;
  const { unit } = options;
  if (unit !== undefined && recipe.groups && isExploded(options, unit))
    throw invalidOption(`each input row is a group, so its ${option('unit')} cannot be a column of lists`, 'unit');
  const names = unit === undefined ? side?.[side.role].map((text) => parseCondition(text).name) : [];
  const name = names?.find((own) => isExploded(options, own));
  if (name === undefined) return;
  const cause = `${quote(name)} is exploded, so one input row may be on both sides`;
  throw invalidOption(`${cause}: for intervals, name a column that tells them apart in ${option('unit')}`, 'unit');
}
