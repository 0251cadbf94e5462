// The options of `evaluate` and `compare` as a job. Those of `check` are in written.ts.
import { option } from '../errors.js';
import { checkIsOptions, checkRule, invalidOption, NAMES, SWITCH } from '../options/rules.js';
import { splitOptions } from '../options/settings.js';
import { comparesSides, SIDE_OPTIONS } from '../options/sides.js';
import type { AllOptions, ComparedModels } from '../options/types.js';
import { type Job, splitSides, withOptions } from './job.js';

export function resolveReport(given: AllOptions, readsFiles: boolean): Job {
  const [shared, options] = splitOptions(given, readsFiles);
  const stray = SIDE_OPTIONS.find((name) => name in options);
  if (stray) throw invalidOption(`${option(stray)} is for two sets of rows: use compare`, stray);
  return withOptions({ form: 'report', shared, targets: [{ models: [{ options }] }] });
}

export function resolveComparison(given: object, readsFiles: boolean): Job {
  checkIsOptions(given);
  const { baseline, candidate, asLabels, ...others } = given as ComparedModels;
  checkRule(SWITCH, asLabels, 'asLabels');
  const [shared, options] = splitOptions(others, readsFiles);
  if (comparesSides(options)) {
    const hasModels = (baseline ?? candidate ?? asLabels) !== undefined;
    const targets = splitSides({ models: [{ options }], baseline: hasModels ? 0 : undefined });
    return withOptions({ form: 'comparison', shared, targets });
  }
  const stray = ['score', 'retrieved', 'predicted'].find((name) => name in options);
  if (stray) {
    const advice = `name its columns with ${option('baseline')} and ${option('candidate')}, and for labels set ${option('asLabels')}`;
    throw invalidOption(`a comparison takes no ${option(stray)}: ${advice}`, stray);
  }
  const models = Object.entries({ baseline, candidate }).map(([role, names]) => {
    checkRule(NAMES, names ?? null, role);
    return { name: String(names), options: { ...options, [asLabels ? 'predicted' : 'score']: names } };
  });
  return withOptions({ form: 'comparison', shared, targets: [{ baseline: 0, models }] });
}
