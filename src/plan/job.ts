// A job is a caller's options, checked and merged for each model. `compile` makes a plan of it.
import { withLabelKeys } from '../columns/key-text.js';
import { option, printable, RanksumError } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { resolveSettings, type Settings } from '../options/settings.js';
import { SIDE_OPTIONS } from '../options/sides.js';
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
export interface Target<Own = Model> {
  name?: string;
  models: Own[];
  /** The index of the model that the others are compared with. */
  baseline?: number;
  /** Two sets of rows are two targets, the baseline's directly before the candidate's. */
  side?: Side;
  /** In a stored partial: the metrics that `default` stood for when it was made. */
  defaults?: readonly string[];
}

export interface Job<Own = Model> {
  /** The kind of result: a `Report`, a `Comparison` or a `CheckResult`. */
  form: 'report' | 'comparison' | 'plan';
  /** How the input is read and the job is run. */
  shared: AllOptions;
  targets: Target<Own>[];
  /** The columns that `explain` searches. */
  search?: string[];
  /** Set for plain columns. Their names are not the user's, so a partial does not record them. */
  plain?: { labelMatrix: boolean };
}

/** Gives an error a path in a written plan as its place. */
export function inPlan(error: unknown, ...steps: (string | undefined)[]): unknown {
  if (!(error instanceof RanksumError)) return error;
  const path = steps.filter(Boolean).join('.');
  // A plan's keys are spelled as the library's options, so the command must not turn them into flags.
  return new RanksumError(error.code, `${printable(path || 'the plan')}: ${error.reason}`, { ...error, option: path });
}

/** In a written plan, a fault of a model's options is placed where its option stands. */
export function placeAtModel(error: unknown, { sources }: Pick<Model, 'sources'>): unknown {
  if (!sources) return error;
  const name = (error as RanksumError).option ?? '';
  const source = sources.find(([, options]) => name in options);
  return source ? inPlan(error, source[0], name) : inPlan(error, sources[1][0]);
}

export function atModel<Result>(model: Pick<Model, 'sources'>, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw placeAtModel(error, model);
  }
}

/** Splits a target in two if its options name two sets of rows. */
export function splitSides<Own extends { options: AllOptions }>(target: Target<Own>): Target<Own>[] {
  const { baselineWhere: baseline, candidateWhere: candidate } = target.models[0].options;
  if (!baseline && !candidate) return [target];
  if (!baseline?.length || !candidate?.length) {
    const lacking = SIDE_OPTIONS[baseline?.length ? 1 : 0];
    throw invalidOption(`two sets of rows each need a condition: give one in ${option(lacking)}`, lacking);
  }
  if (target.baseline !== undefined) {
    const rows = `the rows of ${option('baselineWhere')} and ${option('candidateWhere')}`;
    throw invalidOption(`compare either two models, or one ${option('score')} on ${rows}`, 'baselineWhere');
  }
  const conditions = { baseline: [...baseline], candidate: [...candidate] };
  return (['baseline', 'candidate'] as const).map((role) => ({ ...target, side: { role, ...conditions } }));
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

/** Gives each model the options that `change` returns, by default its own, and the settings that follow from them. */
export function withOptions<Own extends Omit<Model, 'settings'>>(
  job: Job<Own>,
  change: (model: Own, target: Target<Own>, modelIndex: number) => AllOptions = ({ options }) => options,
): Job {
  const targets = job.targets.map((target) => {
    const changed = target.models.map((model, modelIndex) => change(model, target, modelIndex));
    const models = target.models.map(({ name, sources }, modelIndex) => {
      const options = changed[modelIndex];
      return { name, options, sources, settings: atModel({ sources }, () => implySettings(options, changed[0])) };
    });
    return { ...target, models };
  });
  return { ...job, targets };
}

/** A target whose models all have these report options in place of their own. Nothing is implied anew. */
function overrideTarget(target: Target, added: ReportOptions): Target {
  const models = target.models.map(({ name, options, settings }) => ({
    name,
    options: { ...options, ...added },
    settings: resolveSettings({ ...settings, ...added }, true),
  }));
  return { ...target, models };
}

/** The job with more gates, given for each target by its index. It is the same job if it has them all already. */
function addGates(job: Job, findGates: (target: number, list: GateOption) => readonly string[] | undefined): Job {
  const spell = (text: string): string => parseGate(text).text;
  const targets = job.targets.map((given, index) =>
    GATE_OPTIONS.reduce((target, list) => {
      const own = target.models[0].settings[list] ?? [];
      const known = own.map(spell);
      const added = [...new Set(findGates(index, list)?.map(spell))].filter((text) => !known.includes(text));
      return added.length > 0 ? overrideTarget(target, { [list]: [...own, ...added] }) : target;
    }, given),
  );
  return targets.every((target, index) => target === job.targets[index]) ? job : { ...job, targets };
}

export function mergeGates(job: Job, other: Job): Job {
  return addGates(job, (index, list) => other.targets[index].models[0].settings[list]);
}

/** The job with these options in place of each model's own, except that gates are added. */
export function replaceOptions(job: Job, options: ReportOptions): Job {
  const { require: _overall, requireEach: _each, ...others } = options;
  const given = Object.fromEntries(Object.entries(others).filter(([, value]) => value !== undefined));
  const targets = job.targets.map((target) => ({
    ...overrideTarget(target, given),
    defaults: options.metrics ? undefined : target.defaults,
  }));
  const tasks = targets.map(({ models }) => models[0].settings.task);
  return addGates({ ...job, targets }, (index, list) => gatesForTask(options[list] ?? [], list, tasks[index], tasks));
}
