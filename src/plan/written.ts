// A plan as a user writes it, as a job.
import { ADVICE_ON_LISTS } from '../columns/labels.js';
import { quote, RanksumError } from '../errors.js';
import { checkIsOptions, checkRule, invalidOption, isPlainObject, NAMES, readSize } from '../options/rules.js';
import { checkOptions, MODEL_EFFECTS, withEffect } from '../options/settings.js';
import { OPTION_ROWS } from '../options/table.js';
import type { AllOptions, PlanOptions, PlanTarget } from '../options/types.js';
import { GATE_OPTIONS, gatesForTask, hasGateOn, parseGate } from './gate.js';
import { atModel, type Job, placeInPlan, type Target, withOptions, withSettings } from './job.js';
import { splitOptions, splitSides } from './options.js';

/** Runs a check of a part of a written plan. A fault is placed at the `key` in that part, by default at its own option. */
function atPath<Result>(path: string, check: () => Result, key?: string): Result {
  try {
    return check();
  } catch (error) {
    throw error instanceof RanksumError ? placeInPlan(error, path, key ?? error.option) : error;
  }
}

function listEntries<Value>(value: Readonly<Record<string, Value>>, name: string): [string, Value][] {
  const entries = isPlainObject(value) ? Object.entries(value as Record<string, Value>) : [];
  if (entries.length > 0) return entries;
  throw invalidOption(`expected an object with at least one of the ${name} by its name, found ${quote(value)}`, name);
}

/** Options that say one thing in two ways, so that either of a pair replaces both. */
const PAIRS = [
  ['threshold', 'scoreThreshold'],
  ['by', 'slices'],
];

/** Merges two levels of options. The nearer level wins. */
export function overridden<Options extends object>(options: Options, nearer: AllOptions): Options {
  const replaced = PAIRS.filter((pair) => pair.some((name) => name in nearer)).flat();
  const kept = Object.entries(options).filter(([name]) => !replaced.includes(name));
  return { ...Object.fromEntries(kept), ...nearer } as Options;
}

function readModel(given: PlanTarget['models'][string]): AllOptions {
  if (NAMES.accepts(given)) return { score: given as string };
  checkOptions(given as object, MODEL_EFFECTS);
  const options = withEffect(given as object, ...MODEL_EFFECTS);
  const stray = Object.keys(options).find((name) => !OPTION_ROWS.get(name)?.ofModel);
  if (stray) throw invalidOption("a target's models are scored on the same rows, so this belongs to the target", stray);
  return options;
}

/** A target's own options, and the index of its baseline. */
function readTarget(given: PlanTarget): [own: AllOptions, baseline?: number] {
  checkIsOptions(given);
  const { models, baseline, ...options } = given;
  const [stray] = Object.keys(withEffect(options, 'run', 'reading'));
  if (stray) throw invalidOption('the files are read once, so this belongs at the top of the plan', stray);
  const [, own] = splitOptions(options, false);
  for (const list of GATE_OPTIONS) for (const text of own[list] ?? []) parseGate(text, list);
  const names = listEntries(models, 'models').map(([name]) => name);
  if (baseline === undefined) return [own];
  if (!names.includes(baseline))
    throw invalidOption(`${quote(baseline)} is not among the models ${names.map(quote).join(', ')}`, 'baseline');
  if (names.length < 2) throw invalidOption('no other model is there to compare with it', 'baseline');
  return [own, names.indexOf(baseline)];
}

function resolveTarget(name: string, given: PlanTarget, top: AllOptions): Target[] {
  const path = `targets.${name}`;
  const [own, baseline] = atPath(path, () => readTarget(given));
  // The gates at the top are added later, once each target's task is known.
  const shared = overridden<AllOptions>({ ...top, require: undefined, requireEach: undefined }, own);
  const models = Object.entries(given.models).map(([model, value]) => {
    const modelPath = `${path}.models.${model}`;
    const options = atPath(modelPath, () => readModel(value));
    const sources = Object.entries({ [modelPath]: options, [path]: own, '': top });
    return { name: model, options: overridden(shared, options), sources };
  });
  const target = { name, baseline, models: withSettings(models) };
  return atModel(models[0], () => splitSides(target));
}

/** A gate at the top holds for each target whose task has its metric, unless the target has its own gate on that. */
function addTopGates(job: Job, top: AllOptions): Job {
  const tasks = job.targets.map(({ models }) => models[0].settings.task);
  return withOptions(job, ({ options, settings }) => {
    const gated = { ...options };
    for (const list of GATE_OPTIONS.filter((name) => top[name])) {
      const own = options[list] ?? [];
      const suited = atPath('', () => gatesForTask(top[list] ?? [], list, settings.task, tasks), list);
      gated[list] = [...own, ...suited.filter((text) => !hasGateOn(own, text))];
    }
    return gated;
  });
}

/** A target's options override those at the top, and a model's its target's. */
export function resolvePlan(plan: PlanOptions, readsFiles: boolean): Job {
  const [shared, top, entries] = atPath('', () => {
    checkIsOptions(plan);
    const { $schema: _schema, files, targets, ...options } = plan;
    checkRule(NAMES, files, 'files');
    // JSON has no arithmetic, so a plan may spell a size as the flag does.
    if (typeof options.memoryLimit === 'string')
      options.memoryLimit = readSize(options.memoryLimit) ?? options.memoryLimit;
    return [...splitOptions(options, readsFiles), listEntries(targets, 'targets')] as const;
  });
  const targets = entries.flatMap(([name, target]) => resolveTarget(name, target, top));
  return addTopGates({ form: 'plan', shared, targets }, top);
}

/** Places an error about a whole column, such as its absence, where a written plan names that column. */
export function explainByOptions(error: unknown, { targets }: Job): unknown {
  if (!(error instanceof RanksumError) || error.column === undefined) return error;
  if (error.row !== undefined || error.line !== undefined) return error;
  const { label, task } = targets[0].models[0].options;
  if (error.column === label && label.includes(',') && task !== 'multilabel') {
    const advice = `; for a column per class: ${ADVICE_ON_LISTS}`;
    return new RanksumError(error.code, error.wording + advice, error);
  }
  const namesIt = ([name, value]: [string, unknown]): boolean =>
    (OPTION_ROWS.get(name)?.effect === 'naming' || name === 'slices') && [value].flat(2).includes(error.column);
  for (const [path, options] of targets.flatMap(({ models }) => models.flatMap(({ sources = [] }) => sources))) {
    const [name] = Object.entries(options).find(namesIt) ?? [];
    if (name) return placeInPlan(error, path, name);
  }
  return error;
}
