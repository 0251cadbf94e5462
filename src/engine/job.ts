import type { Settings } from '../options/settings.js';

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

export function mapSettings(job: Job, change: (settings: Settings) => Settings): Job {
  const mapHeads = (target: Target): Target => ({
    ...target,
    heads: target.heads.map((head) => ({ ...head, settings: change(head.settings) })),
  });
  return { ...job, targets: job.targets.map(mapHeads) };
}

/** The options that a target's heads share can be read from these. */
export function settingsOfTarget({ heads }: Target): Settings {
  return heads[0].settings;
}
