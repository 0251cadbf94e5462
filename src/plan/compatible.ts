// Which jobs merge, and which questions a job's states can be asked.
import { parseCondition } from '../columns/conditions/condition.js';
import { folded } from '../columns/paths.js';
import type { TargetSchema } from '../columns/schema.js';
import { option, printable, quote, RanksumError } from '../errors.js';
import { registry } from '../metrics/registry.js';
import { invalidOption } from '../options/rules.js';
import { checkOptions, describeDifference, hasTwoClasses, type Settings } from '../options/settings.js';
import { OPTION_ROWS } from '../options/table.js';
import type { ReportOptions } from '../options/types.js';
import { addFact, type Facts, readCounts } from '../partial/facts.js';
import { intersectStates } from '../partial/narrow.js';
import { type Kept, keptBy } from '../partial/recipe.js';
import type { ColumnNames } from '../results.js';
import { GATE_OPTIONS } from './gate.js';
import { type Job, replaceOptions, settingsOfTarget, type Target } from './job.js';
import { describeKept } from './recipe.js';
import { planTarget, type TargetPlan } from './target.js';

function differentOptions({ name, words }: { name: string; words: string }): RanksumError {
  return new RanksumError('INVALID_PARTIAL', `the partials were made with different options: ${words}`, {
    option: name,
  });
}

/** A condition in its canonical spelling, so that equal conditions compare equal. */
function spelled(text: string): string {
  const { name, operator, operands } = parseCondition(text);
  return printable(`${folded(name)}${operator}${operands.map((operand) => operand.text).sort()}`);
}

function describeJob({ form, targets }: Job): string {
  const rows = ({ side }: Target): string => (side ? ` on ${side[side.role].map(spelled).sort().join(' and ')}` : '');
  if (form !== 'plan') return `a ${form}${targets.map(rows).join(' and')}`;
  const described = targets.map((target) => {
    const { name, models, baseline } = target;
    const names = models.map(
      (model, modelIndex) => `${quote(model.name)}${modelIndex === baseline ? ' as the baseline' : ''}`,
    );
    return `${quote(name)} (${names.join(', ')})${rows(target)}`;
  });
  return `a plan of ${described.join(' and ')}`;
}

/** Throws unless the two jobs have the same models, whose rows mean the same. */
export function checkSameMeaning(ours: Job, theirs: Job): void {
  const [expected, found] = [ours, theirs].map(describeJob);
  if (expected !== found)
    throw new RanksumError('INVALID_PARTIAL', `the partials are of different jobs: ${found}, not ${expected}`);
  for (const [index, { models }] of ours.targets.entries()) {
    for (const [modelIndex, { settings }] of models.entries()) {
      const difference = describeDifference(settings, theirs.targets[index].models[modelIndex].settings, ['meaning']);
      if (difference) throw differentOptions(difference);
    }
  }
}

/** Describes each distinct set of column names that a tally's rows were read from. */
export function describeNamings(origins: readonly string[]): string[] {
  const describe = (names: ColumnNames): string =>
    Object.entries(names)
      .map(([role, name]) => `${role} ${quote(String(name))}`)
      .join(', ');
  const namings = origins.map((json) => JSON.parse(json).models as ColumnNames[]).filter(({ length }) => length > 0);
  // A job that reads no labels merges with one that names them.
  if (namings.flat().some(({ label }) => label === undefined)) for (const names of namings.flat()) delete names.label;
  // Columns are found without regard to case, so their names are compared that way too.
  const byKey = new Map(namings.map((models) => [folded(JSON.stringify(models)), models.map(describe).join('; ')]));
  return [...byKey.values()];
}

/** Throws if each partial read columns that the other never read. Plain columns have no names, so they always pass. */
export function checkSameColumns(ours: readonly string[], theirs: readonly string[]): void {
  const [known, added, all] = [ours, theirs, [...ours, ...theirs]].map(describeNamings);
  if (all.length <= Math.max(known.length, added.length)) return;
  const cause = `the partials were made from different columns: ${all.at(-1)}, not ${all[0]}`;
  const reason = `${cause}: if they hold the same thing, set ${option('ignoreColumnNames')}`;
  throw new RanksumError('INVALID_PARTIAL', reason, { option: 'ignoreColumnNames' });
}

/** Throws unless the two keep the same states, and names the option that is to blame. */
function checkSameStates(ours: TargetPlan, theirs: TargetPlan): void {
  const describe = ({ recipe }: TargetPlan): string =>
    `${describeKept(keptBy(recipe))} ${recipe.labels.positives && recipe.labels.relevantFrom}`;
  if (describe(ours) === describe(theirs)) return;
  const pairs = ours.models.map(({ settings }, modelIndex): [Settings, Settings] => [
    settings,
    { ...theirs.models[modelIndex].settings, missing: settings.missing },
  ]);
  const firstOf = (effect: 'state' | 'question'): ReturnType<typeof describeDifference> =>
    pairs.map((pair) => describeDifference(...pair, [effect])).find(Boolean);
  throw differentOptions(
    firstOf('state') ?? firstOf('question') ?? { name: 'metrics', words: 'they keep different states' },
  );
}

/**
 * What is left of a target's states when two partials merge. `kept` is undefined where ours has no rows yet.
 * Their specs may differ only because releases do: this release must plan the same states for both sets of options.
 */
export function keptByBoth(
  form: Job['form'],
  schema: TargetSchema,
  [ours, kept]: [Target, Kept | undefined],
  [theirs, added]: [Target, Kept],
): Kept {
  const areAlike = ours.models.every(
    ({ settings }, modelIndex) =>
      !describeDifference(settings, theirs.models[modelIndex].settings, ['state', 'question']),
  );
  const planToday = (target: Target): TargetPlan => planTarget(form, { ...target, defaults: undefined }, schema);
  if (!areAlike) {
    const isSame =
      describeKept(kept ?? keptBy(planToday(ours).recipe)) === describeKept(added) &&
      settingsOfTarget(ours).relevantFrom === settingsOfTarget(theirs).relevantFrom;
    if (!isSame) checkSameStates(planToday(ours), planToday(theirs));
  }
  if (!kept || describeKept(kept) === describeKept(added)) return kept ?? added;
  const states = intersectStates(kept.states, added.states);
  const hasSums = states.filter(({ kind }) => kind === 'sums').length === ours.models.length;
  if (hasSums && describeKept({ ...kept, states }) === describeKept({ ...added, states })) return { ...kept, states };
  const reason = 'the partials were made by releases that keep these rows in different ways: make the older one again';
  throw new RanksumError('INVALID_PARTIAL', reason);
}

/** The fact that counts, by option, the merges of partials that differed in it. */
const DIFFERENT_QUESTIONS = 'differentQuestions';

/**
 * Partials may differ in these. A result shows which metrics and tables it has, and gates add up. How the weights
 * were read is checked in partial/weight-kind.ts.
 */
const MAY_DIFFER = [
  'weightKind',
  'metrics',
  'include',
  'includeIfPossible',
  'maxPoints',
  'thresholds',
  ...GATE_OPTIONS,
];

/** Records the options, such as `k`, in which two targets differ although their states merge. */
export function addDifferentQuestions(facts: Facts, ours: Target, theirs: Target): void {
  const [kept, lost] = [ours, theirs].map((target): Record<string, unknown> => {
    const settings = settingsOfTarget(target);
    return { ...settings, average: settings.average ?? (hasTwoClasses(settings) ? undefined : 'macro') };
  });
  for (const [name, { effect }] of OPTION_ROWS) {
    if (effect === 'question' && !MAY_DIFFER.includes(name) && String(kept[name]) !== String(lost[name]))
      addFact(facts, DIFFERENT_QUESTIONS, name, 1);
  }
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

/** These options affect the states, but do not appear in their specs. */
const FIXED = ['folds', 'seed', 'sketchBins', 'relevantFrom'] as const;

/** The job with new report options. Options that say what the rows mean must not change. */
export function withQuestions(job: Job, questions: ReportOptions): Job {
  checkOptions(questions, ['meaning', 'state', 'question']);
  const asked = replaceOptions(job, questions);
  for (const [index, { models }] of job.targets.entries()) {
    for (const [modelIndex, { settings: stored }] of models.entries()) {
      const { settings } = asked.targets[index].models[modelIndex];
      const fixed = FIXED.find((name) => settings[name] !== stored[name]);
      const name = describeDifference(stored, settings, ['meaning'])?.name ?? fixed;
      if (name) throw invalidOption(`${option(name)} decided what was kept of the rows, so it cannot change now`, name);
    }
  }
  return asked;
}
