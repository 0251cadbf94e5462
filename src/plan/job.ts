// A job is a caller's options, checked and merged for each model. `compile` makes a plan of it.
import { withLabelKeys } from '../columns/key-text.js';
import { option, printable, RanksumError } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { REPORT_EFFECTS, resolveSettings, type Settings, withEffect } from '../options/settings.js';
import type { AllOptions, ReportOptions } from '../options/types.js';
import { GATE_OPTIONS, type GateOption, gatesForTask, parseGate } from './gate.js';

/** One model on one target. */
export interface Model {
  name?: string;
  /** As they were given. */
  options: AllOptions;
  /** The options that decide the result, with their defaults and with what the others imply. */
  settings: Settings;
  /** In a written plan: the objects that its options come from, the nearest first, each with its path. */
  sources?: [path: string, options: object][];
}

/** One of two sets of rows that are compared, with the conditions of both. */
export interface Side {
  role: 'baseline' | 'candidate';
  baseline: readonly string[];
  candidate: readonly string[];
}

/** One thing that is predicted. Its models score the same rows, so the first one's options speak for all. */
export interface Target {
  /** Only in a written plan. */
  name?: string;
  models: Model[];
  /** The index of the model that the others are compared with. */
  baseline?: number;
  /** Two sets of rows are two targets, the baseline's directly before the candidate's. */
  side?: Side;
  /** In a stored partial: the metrics that `default` stood for when it was made. */
  defaults?: readonly string[];
}

export interface Job {
  /** The kind of result: a `Report`, a `Comparison` or a `CheckResult`. */
  form: 'report' | 'comparison' | 'plan';
  /** How the input is read and the job is run. */
  shared: AllOptions;
  targets: Target[];
  /** The columns that `explain` searches. */
  search?: string[];
  /** Set for plain columns. Their names are not the user's, so a partial does not record them. */
  plain?: { labelMatrix: boolean };
}

export function placeInPlan(error: RanksumError, ...steps: (string | undefined)[]): RanksumError {
  const path = steps.filter(Boolean).join('.');
  // A plan's keys are spelled as the library's options, so the command must not turn them into flags.
  return new RanksumError(error.code, `${printable(path || 'the plan')}: ${error.reason}`, { ...error, option: path });
}

/** Runs a check of a model. In a written plan, a fault is placed where its option stands, or else at the target. */
export function atModel<Result>({ sources }: Pick<Model, 'sources'>, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!sources || !(error instanceof RanksumError)) throw error;
    const source = sources.find(([, options]) => (error.option ?? '') in options);
    throw source ? placeInPlan(error, source[0], error.option) : placeInPlan(error, sources[1][0]);
  }
}

/** These options concern scores, labels or other groups, so they do not apply to lists of ids. */
const NOT_FOR_IDS = [
  ...['explode', 'rank', 'predicted', 'weight', 'group', 'item', 'trials', 'positive', 'classes', 'softLabels'],
  ...['relevantFrom', 'evalSampleRate'],
] as (keyof AllOptions)[];

/** In a comparison or a plan, `score` stands for `retrieved`. */
function checkIdColumns(options: AllOptions): void {
  const { retrieved, relevant, score, label = relevant, task = 'ranking' } = options;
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
  if (!clash) return;
  const advice = clash === 'group' ? `: for queries that depend on each other, set ${option('unit')}` : '';
  const reason = `with ${option('relevant')} each row is one query's ranking, so leave out ${option(clash)}${advice}`;
  throw invalidOption(reason, clash);
}

/** Ranks and lists of ids imply the ranking task. Where the `first` model has a column per class, those name the classes. */
function implySettings(options: AllOptions, first: AllOptions): Settings {
  const { retrieved, relevant, rank, group, explode } = options;
  if ((retrieved ?? relevant) !== undefined) checkIdColumns(options);
  const isRanking = relevant !== undefined || (rank !== undefined && (group ?? explode) !== undefined);
  const lists = first.task === 'multilabel' ? [first.label, first.score, first.predicted] : [first.score];
  const classes = options.classes ?? (lists.find((names) => Array.isArray(names) && names.length > 1) as string[]);
  const task = options.task ?? (isRanking ? 'ranking' : undefined);
  return resolveSettings(withLabelKeys({ ...options, task, classes }), true);
}

/** Gives the models of one target the settings that follow from their options. */
export function withSettings(models: readonly Omit<Model, 'settings'>[]): Model[] {
  return models.map(({ name, options, sources }) => {
    const settings = atModel({ sources }, () => implySettings(options, models[0].options));
    return { name, options, sources, settings };
  });
}

/** Gives each model the options that `change` returns, and the settings that follow from them. */
export function withOptions(job: Job, change: (model: Model, target: Target, modelIndex: number) => AllOptions): Job {
  const targets = job.targets.map((target) => {
    const changed = target.models.map((model, index) => ({ ...model, options: change(model, target, index) }));
    return { ...target, models: withSettings(changed) };
  });
  return { ...job, targets };
}

/** A target whose models have these options in place of their own, and the gates among `findGates` that are new. */
function askTarget(target: Target, given: ReportOptions, findGates: (list: GateOption) => readonly string[]): Target {
  const spell = (text: string): string => parseGate(text).text;
  const changed = { ...given };
  for (const list of GATE_OPTIONS) {
    const own = target.models[0].settings[list] ?? [];
    const known = own.map(spell);
    const added = [...new Set(findGates(list).map(spell))].filter((text) => !known.includes(text));
    if (added.length > 0) changed[list] = [...own, ...added];
  }
  if (Object.keys(changed).length === 0) return target;
  const models = target.models.map(({ name, options, settings }) => ({
    name,
    options: { ...options, ...changed },
    settings: resolveSettings({ ...settings, ...changed }, true),
  }));
  return { ...target, models, defaults: given.metrics ? undefined : target.defaults };
}

/** The job with another's gates too. It is the same job if it has them all already. */
export function mergeGates(job: Job, other: Job): Job {
  const targets = job.targets.map((target, index) =>
    askTarget(target, {}, (list) => other.targets[index].models[0].settings[list] ?? []),
  );
  return targets.every((target, index) => target === job.targets[index]) ? job : { ...job, targets };
}

/** The job with these report options in place of each model's own, except that gates are added. */
export function replaceOptions(job: Job, options: ReportOptions): Job {
  const given = withEffect({ ...options, require: undefined, requireEach: undefined }, ...REPORT_EFFECTS);
  const tasks = job.targets.map(({ models }) => options.task ?? models[0].settings.task);
  const targets = job.targets.map((target, index) =>
    askTarget(target, given, (list) => gatesForTask(options[list] ?? [], list, tasks[index], tasks)),
  );
  return { ...job, targets };
}
