// What the options of joins and judgments demand of a job, and what they imply. No file has been opened yet.
import { parseCondition } from '../../columns/conditions/condition.js';
import { option, quote } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import type { AllOptions } from '../../options/types.js';
import { atModel, type Job, type Model, withOptions } from '../../plan/job.js';

/** The options that say in other ways what is relevant, or how much. */
const NOT_WITH_GRADES = [
  'weight',
  'trials',
  'positive',
  'softLabels',
  'evalSampleRate',
  'predicted',
  'explode',
  'relevant',
];

export function checkJoin(paths: readonly string[], options: AllOptions): void {
  const { join = {}, on, inOrder, headerless = [], format, judgments } = options;
  const names = Object.keys(join);
  const stray = on === undefined ? inOrder && 'inOrder' : 'on';
  if (names.length === 0 && stray)
    throw invalidOption(`${option(stray)} is for ${option('join')}, which is not set`, stray);
  if (names.length > 0 && (on !== undefined) === (inOrder === true)) {
    const ways = `either ${option('on')}, which names its key columns, or ${option('inOrder')}, which pairs rows by position`;
    throw invalidOption(`${option('join')} needs ${ways}`, 'join');
  }
  const odd = names.find((name) => name === '' || name.includes('.'));
  if (odd !== undefined)
    throw invalidOption(`${option('join')} needs a name without a point, found ${quote(odd)}`, 'join');
  const unknown = [headerless].flat().find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const cause = `${option('headerless')} names ${quote(unknown)}, which is no ${option('join')}`;
    throw invalidOption(`${cause}: for your own files, set ${option('header', 'false')}`, 'headerless');
  }
  if (format === 'trec' && names.length === 0 && judgments === undefined)
    throw invalidOption(`a TREC run has no labels: give its qrels with ${option('judgments')}`, 'judgments');
  if ([...new Set(paths), ...Object.values(join), judgments].filter((path) => path === '-').length > 1)
    throw invalidOption('standard input can be only one of the inputs', judgments === '-' ? 'judgments' : 'join');
}

function checkJudged(options: AllOptions, first: AllOptions): void {
  const refuse = (name: string, reason: string): never => {
    throw invalidOption(`${option('judgments')} ${reason}`, name);
  };
  if (options.task !== 'ranking' && options.task !== 'binary')
    refuse('task', `is for a ranking, not the ${options.task} task`);
  for (const name of ['group', 'item'] as const) {
    if (options[name] === undefined) refuse(name, `needs ${option(name)}, a column that both files have`);
    if (options[name] !== first[name]) refuse(name, `is read once, so all targets need the same ${option(name)}`);
  }
  for (const name of NOT_WITH_GRADES as (keyof AllOptions)[])
    if (options[name] !== undefined && options[name] !== false)
      refuse(name, `grades each item, so it takes no ${option(name)}`);
  const { label = 'label', where = [], by = options.slices?.flat() ?? [] } = options;
  const users = { where: where.map((text) => parseCondition(text).name), by: [by].flat() };
  const remedy = `to choose the grades that are relevant, set ${option('relevantFrom')}`;
  for (const [name, columns] of Object.entries(users))
    if (columns.includes(label as string))
      refuse(name, `keeps lists whole, so ${option(name)} cannot use its grades: ${remedy}`);
}

/** The options with what judgments imply: the ranking task and, unless they are named, the columns of a TREC run. */
export function withJudgments(job: Job): Job {
  const imply = ({ options }: Model): AllOptions => {
    const isUnnamed = job.shared.format === 'trec' || (options.group ?? options.item) === undefined;
    return { task: 'ranking', ...(isUnnamed && { group: 'query', item: 'item' }), ...options };
  };
  for (const model of job.targets.flatMap(({ models }) => models))
    atModel(model, () => checkJudged(imply(model), imply(job.targets[0].models[0])));
  return withOptions(job, imply);
}
