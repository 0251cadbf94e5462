// New report options, such as other metrics or gates, for states that exist already.
import { option, RanksumError } from '../errors.js';
import { registry } from '../metrics/registry.js';
import { invalidOption } from '../options/rules.js';
import { checkOptions, describeDifference, hasTwoClasses, REPORT_EFFECTS } from '../options/settings.js';
import { BY_EFFECT } from '../options/table.js';
import type { ReportOptions } from '../options/types.js';
import { addFact, type Facts, readCounts } from '../partial/facts.js';
import { checkAskedOptions } from './ambiguities.js';
import { planJob } from './compile.js';
import { GATE_OPTIONS } from './gate.js';
import { type Job, replaceOptions, type Target } from './job.js';
import type { Plan, TargetPlan } from './plan.js';

/** These options affect the states, but do not appear in their specs. */
const FIXED = ['folds', 'seed', 'sketchBins', 'relevantFrom'] as const;

/** The job with new report options. Options that say what the rows mean must not change. */
export function withQuestions(job: Job, questions: ReportOptions): Job {
  checkOptions(questions, REPORT_EFFECTS);
  const asked = replaceOptions(job, questions);
  const [before, after] = [job, asked].map(({ targets }) => targets.flatMap(({ models }) => models));
  for (const [index, { settings }] of after.entries()) {
    const stored = before[index].settings;
    const fixed = FIXED.find((name) => settings[name] !== stored[name]);
    const name = describeDifference(stored, settings, 'meaning')?.name ?? fixed;
    if (name) throw invalidOption(`${option(name)} decided what was kept of the rows, so it cannot change now`, name);
  }
  return asked;
}

/** Plans new report options against the same states. It throws if the states cannot answer them. */
export function planQuestions(plan: Plan, questions: ReportOptions): Plan {
  const stored = plan.targets.map(({ schema, recipe, models }) => ({
    schema,
    recipe: { ...recipe, madeFor: models[0].requests.map(({ label }) => label) },
  }));
  const asked = planJob(withQuestions(plan, questions), stored);
  checkAskedOptions(asked.targets, questions);
  return asked;
}

/** The fact that counts, by option, the merges of partials that differed in it. */
const DIFFERENT_QUESTIONS = 'differentQuestions';

/**
 * Partials may differ in these. A result shows which metrics and tables it has, and gates add up. How the weights
 * were read is checked in partial/weight-kind.ts.
 */
const MAY_DIFFER = ['weightKind', 'metrics', 'include', 'includeIfPossible', 'maxPoints', 'thresholds'].concat(
  GATE_OPTIONS,
);

/** Records the options, such as `k`, in which two targets differ although their states merge. */
export function addDifferentQuestions(facts: Facts, ours: Target, theirs: Target): void {
  const [kept, lost] = [ours, theirs].map(
    ({ models: [{ settings }] }): Record<string, unknown> => ({
      ...settings,
      average: settings.average ?? (hasTwoClasses(settings) ? undefined : 'macro'),
    }),
  );
  for (const name of Object.keys(BY_EFFECT.question))
    if (!MAY_DIFFER.includes(name) && String(kept[name]) !== String(lost[name]))
      addFact(facts, DIFFERENT_QUESTIONS, name, 1);
}

/** Whether an option can affect a target's result. */
function mayMatter(name: string, { models: [{ requests }], gates }: TargetPlan): boolean {
  if (name === 'minRows' || name === 'maxUnjudged') return gates.each.length > 0;
  const isParameter = registry.some(({ parameter }) => parameter?.option === name);
  return (
    !isParameter || requests.some(({ label, metric }) => metric.parameter?.option === name && !label.includes('@'))
  );
}

/** Throws if the result would depend on which partial came first. */
export function checkSameQuestions(facts: Facts, plan: TargetPlan, given: ReportOptions = {}): void {
  for (const name of readCounts(facts, DIFFERENT_QUESTIONS).keys()) {
    if (given[name as keyof ReportOptions] !== undefined || !mayMatter(name, plan)) continue;
    const reason = `the partials differ in ${option(name)}: say which one holds, by giving it when you ask for the result`;
    throw new RanksumError('INVALID_PARTIAL', reason, { option: name });
  }
}
