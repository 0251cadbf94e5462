// The options of `evaluate` and `compare` as a job. Those of `check` are in written.ts.
import { option } from '../errors.js';
import { checkIsOptions, checkRule, invalidOption, NAMES, SWITCH } from '../options/rules.js';
import { checkOptions, MODEL_EFFECTS, withEffect } from '../options/settings.js';
import type { AllOptions, ComparedModels } from '../options/types.js';
import { type Job, type Target, withSettings } from './job.js';

const SIDE_OPTIONS = ['baselineWhere', 'candidateWhere'] as const;

/** Whether the options compare two sets of rows. */
export function comparesSides({ baselineWhere, candidateWhere }: AllOptions): boolean {
  return (baselineWhere ?? candidateWhere) !== undefined;
}

/** Whether the options compare two runs, each in a file of its own. */
export function comparesRuns({ baselineRun, candidateRun }: AllOptions): boolean {
  return (baselineRun ?? candidateRun) !== undefined;
}

/** Whether options that may be those of a report or of a comparison are the latter. */
export function isComparison(options: AllOptions & Partial<ComparedModels>): boolean {
  return (options.baseline ?? options.candidate) !== undefined || comparesSides(options) || comparesRuns(options);
}

/** Checks options, and parts those of the whole job from those of its models. Only files take the options of reading. */
export function splitOptions(options: object, readsFiles: boolean): [shared: AllOptions, own: AllOptions] {
  checkOptions(options, [...MODEL_EFFECTS, 'run', readsFiles ? 'reading' : 'run']);
  return [withEffect(options, 'run', 'reading'), withEffect(options, ...MODEL_EFFECTS)];
}

/** Splits a target in two if its options name two sets of rows. */
export function splitSides(target: Target): Target[] {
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

export function resolveReport(given: AllOptions, readsFiles: boolean): Job {
  const [shared, options] = splitOptions(given, readsFiles);
  const stray = SIDE_OPTIONS.find((name) => name in options);
  if (stray) throw invalidOption(`${option(stray)} is for two sets of rows: use compare`, stray);
  return { form: 'report', shared, targets: [{ models: withSettings([{ options }]) }] };
}

export function resolveComparison(given: object, readsFiles: boolean): Job {
  checkIsOptions(given);
  // Of two runs, `baseline` and `candidate` name a column in each, and need not be given.
  const column = comparesRuns(given) ? 'score' : undefined;
  const { baseline = column, candidate = column, asLabels, ...others } = given as Partial<ComparedModels>;
  checkRule(SWITCH, asLabels, 'asLabels');
  const [shared, options] = splitOptions(others, readsFiles);
  if (comparesSides(options)) {
    const hasModels = (baseline ?? candidate ?? asLabels) !== undefined;
    const targets = splitSides({ models: withSettings([{ options }]), baseline: hasModels ? 0 : undefined });
    return { form: 'comparison', shared, targets };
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
  return { form: 'comparison', shared, targets: [{ baseline: 0, models: withSettings(models) }] };
}
