// A job's options as its caller gave them: merged for each model, and checked one by one.
import { ADVICE_ON_LISTS } from '../columns/labels.js';
import { option, printable, quote, RanksumError } from '../errors.js';
import { checkIsOptions, checkRule, invalidOption, isPlainObject, NAMES, SWITCH } from '../options/rules.js';
import { checkOptions, withEffect } from '../options/settings.js';
import { comparesSides, findSides, SIDE_OPTIONS, type Side } from '../options/sides.js';
import { readSize } from '../options/sizes.js';
import { type Effect, OPTION_ROWS } from '../options/table.js';
import type { AllOptions, ComparedModels, Model, Plan } from '../options/types.js';
import type { Task } from '../results.js';
import { GATE_OPTIONS, gatesForTask, hasGateOn, parseGate } from './gate.js';
import type { Job } from './job.js';

export interface GivenModel {
  name?: string;
  options: AllOptions;
  /** In a plan: the places that its options come from, the nearest first, each with its path. */
  sources?: [path: string, options: object][];
}

export interface TargetOptions {
  name?: string;
  baseline?: number;
  side?: Side;
  models: GivenModel[];
}

export interface JobOptions {
  form: Job['form'];
  /** How the input is read and the job is run. */
  shared: AllOptions;
  targets: TargetOptions[];
  /** The columns that `explain` searches. */
  search?: string[];
  /** Set for plain columns. Their names are not the user's, so a partial does not record them. */
  plain?: { labelMatrix: boolean };
}

const OF_MODEL: Effect[] = ['naming', 'meaning', 'state', 'question'];

/** Files take the options of reading, and a table does not. */
function effectsOf(readsFiles: boolean): Effect[] {
  return readsFiles ? [...OF_MODEL, 'run', 'reading'] : [...OF_MODEL, 'run'];
}

function resolveOneModel(options: object, readsFiles: boolean): JobOptions {
  checkOptions(options, effectsOf(readsFiles));
  const models = [{ options: withEffect(options, ...OF_MODEL) }];
  return { form: 'report', shared: withEffect(options, 'run', 'reading'), targets: [{ models }] };
}

export function resolveReport(options: AllOptions, readsFiles: boolean): JobOptions {
  const jobOptions = resolveOneModel(options, readsFiles);
  const stray = SIDE_OPTIONS.find((name) => options[name] !== undefined);
  if (stray) throw invalidOption(`${option(stray)} is for two sets of rows: use compare`, stray);
  return jobOptions;
}

/** Splits a target in two if its options name two sets of rows. */
function splitSides(target: TargetOptions): TargetOptions[] {
  const sides = findSides(target.models[0].options);
  if (sides.length === 0) return [target];
  if (target.baseline === undefined) return sides.map((side) => ({ ...target, side }));
  const reason = `compare either two models, or one ${option('score')} on the rows of ${SIDE_OPTIONS.map((name) => option(name)).join(' and ')}`;
  throw invalidOption(reason, 'baselineWhere');
}

export function resolveComparison(given: object, readsFiles: boolean): JobOptions {
  checkIsOptions(given);
  const { baseline, candidate, asLabels, ...options } = given as ComparedModels & AllOptions;
  checkRule(SWITCH, asLabels, 'asLabels');
  if (comparesSides(options)) {
    const { shared, targets } = resolveOneModel(options, readsFiles);
    const hasModels = (baseline ?? candidate ?? asLabels) !== undefined;
    return { form: 'comparison', shared, targets: splitSides({ ...targets[0], baseline: hasModels ? 0 : undefined }) };
  }
  const stray = (['score', 'retrieved', 'predicted'] as const).find((name) => options[name] !== undefined);
  if (stray) {
    const advice = `name its columns with ${option('baseline')} and ${option('candidate')}, and for labels set ${option('asLabels')}`;
    throw invalidOption(`a comparison takes no ${option(stray)}: ${advice}`, stray);
  }
  const { shared, targets } = resolveReport(options, readsFiles);
  const models = Object.entries({ baseline, candidate }).map(([side, names]) => {
    checkRule(NAMES, names ?? null, side);
    const own = asLabels ? { predicted: names } : { score: names };
    return { name: [names].flat().join(','), options: { ...targets[0].models[0].options, ...own } };
  });
  return { form: 'comparison', shared, targets: [{ baseline: 0, models }] };
}

/** The error, named by its path in a plan. */
function inPlan(error: unknown, path: string): unknown {
  if (!(error instanceof RanksumError)) return error;
  // A plan's keys are spelled as the library's options, so the command must not turn them into flags.
  const reason = `${path === '' ? 'the plan' : printable(path)}: ${error.reason}`;
  return new RanksumError(error.code, reason, { ...error, option: path });
}

function pathOf(...steps: (string | undefined)[]): string {
  return steps.filter(Boolean).join('.');
}

function atPath<Result>(path: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw inPlan(error, pathOf(path, (error as RanksumError).option));
  }
}

/** Runs a check of a model's merged options. In a plan, a fault is named by where its option stands. */
export function atModel<Result>({ sources }: GivenModel, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!sources) throw error;
    const name = (error as RanksumError).option ?? '';
    const source = sources.find(([, options]) => name in options);
    throw inPlan(error, source ? pathOf(source[0], name) : sources[1][0]);
  }
}

const NAMING_COLUMNS = [
  'label',
  'score',
  'predicted',
  'weight',
  'group',
  'unit',
  'item',
  'trials',
  'by',
  'slices',
  'explode',
  'retrieved',
  'relevant',
];

/** Adds advice to an error about a column, from what the options say of that column. */
export function explainByOptions(error: unknown, { targets }: JobOptions): unknown {
  if (!(error instanceof RanksumError) || error.column === undefined) return error;
  if (error.row !== undefined || error.line !== undefined) return error;
  const { label, task } = targets[0].models[0].options;
  if (error.column === label && label.includes(',') && task !== 'multilabel') {
    const advice = `; for a column per class: ${ADVICE_ON_LISTS}`;
    return new RanksumError(error.code, error.wording + advice, error);
  }
  for (const [path, options] of targets.flatMap(({ models }) => models.flatMap(({ sources = [] }) => sources))) {
    const names = ([key, value]: [string, unknown]): boolean =>
      NAMING_COLUMNS.includes(key) && [value].flat(2).includes(error.column);
    const found = Object.entries(options).find(names);
    if (found) return inPlan(error, pathOf(path, found[0]));
  }
  return error;
}

function entriesOf<Value>(value: Readonly<Record<string, Value>>, name: string): [string, Value][] {
  const entries = isPlainObject(value) ? Object.entries(value as Record<string, Value>) : [];
  if (entries.length > 0) return entries;
  throw invalidOption(`expected an object with at least one of the ${name} by its name, found ${quote(value)}`, name);
}

function modelOptionsOf(model: Model): AllOptions {
  if (NAMES.accepts(model)) return { score: model as string };
  checkOptions(model as object, OF_MODEL);
  const stray = Object.keys(withEffect(model as object, ...OF_MODEL)).find((name) => !OPTION_ROWS.get(name)?.ofModel);
  if (stray) throw invalidOption("a target's models are scored on the same rows, so this belongs to the target", stray);
  return withEffect(model as object, ...OF_MODEL);
}

/** Options that say one thing in two ways, so that either of a pair replaces both. */
const PAIRS = [
  ['threshold', 'scoreThreshold'],
  ['by', 'slices'],
];

/** Merges two levels of options. The more specific level wins. */
export function overridden<Options extends object>(options: Options, nearer: AllOptions): Options {
  const replaced = PAIRS.filter((pair) => pair.some((name) => name in nearer)).flat();
  const kept = Object.entries(options).filter(([name]) => !replaced.includes(name));
  return { ...Object.fromEntries(kept), ...nearer } as Options;
}

function resolveTarget(name: string, given: Plan['targets'][string], top: AllOptions): TargetOptions {
  const path = pathOf('targets', name);
  const { entries, baseline, own } = atPath(path, () => {
    checkIsOptions(given);
    const { models: named, baseline: base, ...options } = given;
    const stray = Object.keys(withEffect(options, 'run', 'reading'))[0];
    if (stray) throw invalidOption('the files are read once, so this belongs at the top of the plan', stray);
    checkOptions(options, OF_MODEL);
    for (const list of GATE_OPTIONS) for (const text of options[list] ?? []) parseGate(text, list);
    const listed = entriesOf(named, 'models');
    const index = listed.findIndex(([model]) => model === base);
    if (base !== undefined && (index < 0 || listed.length < 2)) {
      const known = listed.map(([model]) => quote(model)).join(', ');
      throw invalidOption(
        index < 0 ? `${quote(base)} is not among the models ${known}` : 'no other model is there to compare with it',
        'baseline',
      );
    }
    return { entries: listed, baseline: base === undefined ? undefined : index, own: withEffect(options, ...OF_MODEL) };
  });
  const models = entries.map(([model, value]): GivenModel => {
    const modelPath = pathOf(path, 'models', model);
    const options = atPath(modelPath, () => modelOptionsOf(value));
    const sources: GivenModel['sources'] = [
      [modelPath, options],
      [path, own],
      ['', top],
    ];
    return {
      name: model,
      options: [{ ...top, require: undefined, requireEach: undefined }, own, options].reduce<AllOptions>(
        overridden,
        {},
      ),
      sources,
    };
  });
  return { name, baseline, models };
}

function taskOf({ models: [{ options }] }: TargetOptions): Task {
  const hasClasses = options.classes !== undefined || [options.score].flat().length > 1;
  return options.task ?? (hasClasses ? 'multiclass' : 'binary');
}

/** A plan's gate holds for each target whose task has its metric, unless the target has its own gate on that. */
function addPlanGates(targets: readonly TargetOptions[], top: AllOptions): void {
  const tasks = targets.map(taskOf);
  for (const list of GATE_OPTIONS) {
    const given = top[list];
    if (!given) continue;
    for (const [index, { models }] of targets.entries()) {
      const own = models[0].options[list] ?? [];
      try {
        const added = gatesForTask(given, list, tasks[index], tasks).filter((text) => !hasGateOn(own, text));
        for (const { options } of models) options[list] = [...own, ...added];
      } catch (error) {
        throw inPlan(error, list);
      }
    }
  }
}

export function resolvePlan(plan: Plan, readsFiles: boolean): JobOptions {
  const { targets, options } = atPath('', () => {
    checkIsOptions(plan);
    const { $schema: _schema, files, targets: named, ...rest } = plan;
    checkRule(NAMES, files, 'files');
    // JSON has no arithmetic, so a plan may spell a size as the flag does.
    if (typeof rest.memoryLimit === 'string') rest.memoryLimit = readSize(rest.memoryLimit) ?? rest.memoryLimit;
    checkOptions(rest, effectsOf(readsFiles));
    return { targets: entriesOf(named, 'targets'), options: rest };
  });
  const top = withEffect(options, ...OF_MODEL);
  const resolved = targets.map(([name, target]) => resolveTarget(name, target, top));
  addPlanGates(resolved, top);
  return {
    form: 'plan',
    shared: withEffect(options, 'run', 'reading'),
    targets: resolved.flatMap((target) => atModel(target.models[0], () => splitSides(target))),
  };
}
