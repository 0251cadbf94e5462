// Refuses a new plan that would answer another question than the one that was plainly meant. A stored partial's own
// options are not checked here, because it must always open.
import { parseCondition } from '../columns/conditions/condition.js';
import { option, quote } from '../errors.js';
import { checkIgnoredOptions, type Question } from '../metrics/ignored-options.js';
import { invalidOption } from '../options/rules.js';
import type { ReportOptions } from '../options/types.js';
import { findDecider } from '../read/specs.js';
import { isExploded } from './inputs.js';
import { atModel } from './job.js';
import type { TargetPlan } from './plan.js';

function listQuestions({ models, schema, intervals }: TargetPlan): Question[] {
  return models.map((model) => {
    const { settings, requests } = model;
    const areNeeded = schema.items || schema.rowGroups || intervals || settings.metrics.includes('default');
    const groups = schema.groups ? (areNeeded ? 'needed' : 'given') : undefined;
    return { settings, requests, groups, decider: findDecider(model) };
  });
}

/** Ranks only order the rows, so no metric may read them as values. */
function checkRanks({ models }: TargetPlan): void {
  if (models.every(({ options }) => options.rank === undefined)) return;
  const reader = models[0].requests.find(
    ({ metric }) => metric.family !== 'groups' && metric.family !== 'order' && !metric.ofLabels,
  );
  if (!reader) return;
  const reason = `${quote(reader.label)} needs scores, and ${option('rank')} gives only an order`;
  throw invalidOption(`${reason}: ask for ${option('metrics')} such as rocAuc or ndcg`, 'rank');
}

/** An exploded row that forms a group has no id. So it lies in one fold, and matches no row of the other side. */
function checkRowGroups({ models: [{ options }], recipe, side }: TargetPlan): void {
  const { explode, group, unit } = options;
  if (explode === undefined || group !== undefined || recipe.folds === 1) return;
  if (unit !== undefined && recipe.groups && isExploded(options, unit))
    throw invalidOption(`each input row is a group, so its ${option('unit')} cannot be a column of lists`, 'unit');
  const names = unit === undefined ? side?.[side.role].map((text) => parseCondition(text).name) : [];
  const name = names?.find((own) => isExploded(options, own));
  if (name === undefined) return;
  const cause = `${quote(name)} is exploded, so one input row may be on both sides`;
  throw invalidOption(`${cause}: for intervals, name a column that tells them apart in ${option('unit')}`, 'unit');
}

export function checkTargets(targets: readonly TargetPlan[]): void {
  for (const target of targets) {
    checkRanks(target);
    atModel(target.models[0], () => {
      checkRowGroups(target);
      for (const question of listQuestions(target)) checkIgnoredOptions(question, () => targets.flatMap(listQuestions));
    });
  }
}

/** Refuses an option that is asked of stored states, and that they would ignore. Their groups count as used. */
export function checkAskedOptions(targets: readonly TargetPlan[], asked: ReportOptions): void {
  const { metrics, k, threshold, scoreThreshold, binEdges } = asked;
  const questions = targets.flatMap(listQuestions).map(
    (question): Question => ({
      ...question,
      settings: { ...question.settings, positive: undefined, k, threshold, scoreThreshold, binEdges },
      groups: metrics && question.groups && 'needed',
    }),
  );
  for (const question of questions) checkIgnoredOptions(question, () => questions);
}
