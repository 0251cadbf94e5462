import { type Settings, settingsOf } from '../options/settings.js';
import type { ReportOptions } from '../options/types.js';

/** One model on one target. */
export interface Head {
  name?: string;
  settings: Settings;
}

/** One thing that is predicted. Its heads are scored on the same rows, and differ only in the options of a model. */
export interface Target {
  name?: string;
  heads: Head[];
  /** The head that the others are compared with. */
  baseline?: number;
  /** In a stored partial: the metrics that `default` stood for when it was made. */
  defaults?: readonly string[];
}

/** All that is asked of one pass over the rows. Plain data. */
export interface Job {
  /** The shape of its result: a function's value, a `Report`, a `Comparison` or a `CheckResult`. */
  form: 'function' | 'report' | 'comparison' | 'plan';
  targets: Target[];
}

export function jobOf(settings: Settings, form: 'function' | 'report' = 'report'): Job {
  return { form, targets: [{ heads: [{ settings }] }] };
}

/** The job with these options in place of each head's own. */
export function replaceOptions(job: Job, options: ReportOptions): Job {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const replace = (target: Target): Target => ({
    ...target,
    defaults: options.metrics ? undefined : target.defaults,
    heads: target.heads.map((head) => ({ ...head, settings: settingsOf({ ...head.settings, ...given }) })),
  });
  return { ...job, targets: job.targets.map(replace) };
}

/** The options that a target's heads share can be read from these. */
export function settingsOfTarget({ heads }: Target): Settings {
  return heads[0].settings;
}
