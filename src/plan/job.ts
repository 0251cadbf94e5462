import { resolveSettings, type Settings } from '../options/settings.js';
import type { Side } from '../options/sides.js';
import type { ReportOptions } from '../options/types.js';
import { GATE_OPTIONS, type GateOption, gatesForTask, parseGate } from './gate.js';

/** One model on one target. */
export interface JobModel {
  name?: string;
  settings: Settings;
  /** The names of the options that were given, since `settings` has the defaults too. */
  given?: readonly string[];
}

/** One thing that is predicted. Its models are scored on the same rows, and differ only in per-model options. */
export interface Target {
  name?: string;
  models: JobModel[];
  /** The model that the others are compared with. */
  baseline?: number;
  side?: Side;
  /** In a stored partial: the metrics that `default` stood for when it was made. */
  defaults?: readonly string[];
}

/** The part of a plan that is known before any columns are seen. */
export interface Job {
  /** The kind of result: a `Report`, a `Comparison` or a `CheckResult`. */
  form: 'report' | 'comparison' | 'plan';
  targets: Target[];
}

export function reportJob(settings: Settings): Job {
  return { form: 'report', targets: [{ models: [{ settings }] }] };
}

function mapSettings(target: Target, change: (settings: Settings) => Settings): Target {
  return { ...target, models: target.models.map((model) => ({ ...model, settings: change(model.settings) })) };
}

/** The job with more gates, given for each target by its index. It is the same job if it has them all already. */
export function addGates(job: Job, gatesFor: (target: number, list: GateOption) => readonly string[] | undefined): Job {
  const spelling = (text: string): string => parseGate(text).text;
  const targets = job.targets.map((given, index) => {
    let target = given;
    for (const list of GATE_OPTIONS) {
      const own = settingsOfTarget(target)[list] ?? [];
      const known = new Set(own.map(spelling));
      const added = [...new Set(gatesFor(index, list)?.map(spelling))].filter((text) => !known.has(text));
      if (added.length > 0) target = mapSettings(target, (settings) => ({ ...settings, [list]: [...own, ...added] }));
    }
    return target;
  });
  return targets.every((target, index) => target === job.targets[index]) ? job : { ...job, targets };
}

/** The job with these options in place of each model's own, except that gates are added. */
export function replaceOptions(job: Job, options: ReportOptions): Job {
  const { require: _overall, requireEach: _each, ...others } = options;
  const given = Object.fromEntries(Object.entries(others).filter(([, value]) => value !== undefined));
  const targets = job.targets.map((target) => ({
    ...target,
    models: target.models.map((model) => ({
      name: model.name,
      settings: resolveSettings({ ...model.settings, ...given }),
      given: [...(model.given ?? []), ...Object.keys(given)],
    })),
    defaults: options.metrics ? undefined : target.defaults,
  }));
  const tasks = targets.map((target) => settingsOfTarget(target).task);
  return addGates({ ...job, targets }, (index, list) => gatesForTask(options[list] ?? [], list, tasks[index], tasks));
}

/** The options that a target's models share can be read from these. */
export function settingsOfTarget({ models }: Target): Settings {
  return models[0].settings;
}
