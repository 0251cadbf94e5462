// Which jobs merge.
import { parseCondition } from '../columns/conditions/condition.js';
import { folded } from '../columns/paths.js';
import { checkSameSchemas, type TargetSchema } from '../columns/schema.js';
import { option, printable, quote, RanksumError } from '../errors.js';
import { describeDifference } from '../options/settings.js';
import type { Effect } from '../options/table.js';
import { intersectStates } from '../partial/narrow.js';
import type { Kept, Recipe } from '../partial/recipe.js';
import type { ColumnNames } from '../results.js';
import { specToJson } from '../state/kinds.js';
import { planJob } from './compile.js';
import { type Job, mergeGates, type Target } from './job.js';
import type { Plan } from './plan.js';
import { takeClasses } from './schema.js';
import { planTarget } from './target.js';

/** What a target's rows have fixed: their columns, and the states that are kept of them. */
interface Filled {
  schema: TargetSchema;
  recipe: Kept;
}

/** What decides whether a partial merges. `filled` is by target, and is absent without rows. */
export interface Contents {
  job: Job;
  filled?: readonly Filled[];
}

/** The first option with this effect in which two targets' models differ. */
function findDifference(ours: Target, theirs: Target, effect: Effect): ReturnType<typeof describeDifference> {
  return ours.models
    .map(({ settings }, index) => describeDifference(settings, theirs.models[index].settings, effect))
    .find(Boolean);
}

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
function checkSameMeaning(ours: Job, theirs: Job): void {
  const [expected, found] = [ours, theirs].map(describeJob);
  if (expected !== found)
    throw new RanksumError('INVALID_PARTIAL', `the partials are of different jobs: ${found}, not ${expected}`);
  const difference = ours.targets
    .map((own, index) => findDifference(own, theirs.targets[index], 'meaning'))
    .find(Boolean);
  if (difference) throw differentOptions(difference);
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

/** Text that is equal for two recipes if their tallies can be merged unchanged. */
function describeKept({ states, crosses, folds, seed }: Kept): string {
  const names = crosses.map((cross) => JSON.stringify(cross)).sort();
  return JSON.stringify([states.map(specToJson), names, folds > 1 && [folds, seed]]);
}

/**
 * What is left of a target's states when two partials merge. `kept` is undefined where ours has no rows yet.
 * Their specs may differ only because releases do: this release must plan the same states for both sets of options.
 */
function keptByBoth(
  schema: TargetSchema,
  [ours, kept]: [Target, Kept | undefined],
  [theirs, added]: [Target, Kept],
): Kept {
  const difference = findDifference(ours, theirs, 'state') ?? findDifference(ours, theirs, 'question');
  const planToday = (target: Target): Recipe => planTarget({ ...target, defaults: undefined }, schema).recipe;
  const isSameGrade = ours.models[0].settings.relevantFrom === theirs.models[0].settings.relevantFrom;
  if (difference && !(isSameGrade && describeKept(kept ?? planToday(ours)) === describeKept(added))) {
    const [own, other] = [ours, theirs]
      .map(planToday)
      .map((recipe) => `${describeKept(recipe)} ${recipe.labels.positives && recipe.labels.relevantFrom}`);
    if (own !== other) throw differentOptions(difference);
  }
  if (!kept || describeKept(kept) === describeKept(added)) return kept ?? added;
  const states = intersectStates(kept.states, added.states);
  const hasSums = states.filter(({ kind }) => kind === 'sums').length === ours.models.length;
  if (hasSums && describeKept({ ...kept, states }) === describeKept({ ...added, states })) return { ...kept, states };
  const reason = 'the partials were made by releases that keep these rows in different ways: make the older one again';
  throw new RanksumError('INVALID_PARTIAL', reason);
}

const listSchemas = (filled: readonly Filled[]): TargetSchema[] => filled.map(({ schema }) => schema);

/**
 * What two partials hold once they are merged, if they can be: `ours` itself, where nothing changes. The questions
 * stay ours, and the gates add up.
 */
export function mergeContents(ours: Contents, theirs: Contents): Contents {
  const own = ours.filled ? ours.job : takeClasses(ours.job, theirs.job);
  checkSameMeaning(own, theirs.filled ? theirs.job : takeClasses(theirs.job, own));
  if (ours.filled && theirs.filled)
    checkSameSchemas(listSchemas(theirs.filled), listSchemas(ours.filled), 'INVALID_PARTIAL');
  const filled = theirs.filled?.map(({ schema, recipe }, index) => {
    const known = ours.filled?.[index];
    const kept = keptByBoth(schema, [own.targets[index], known?.recipe], [theirs.job.targets[index], recipe]);
    if (!known || (schema.unlabelled && !known.schema.unlabelled)) return { schema, recipe: kept };
    return kept === known.recipe ? known : { schema: known.schema, recipe: kept };
  });
  const job = mergeGates(own, theirs.job);
  const isSame = job === ours.job && (filled ?? []).every((target, index) => target === ours.filled?.[index]);
  return isSame ? ours : { job, filled: filled ?? ours.filled };
}

/** The plan by which a job takes rows that were read for `given`. It is `known` once there are rows, and they must agree. */
export function admitRows(job: Job, known: Plan | undefined, given: Plan): Plan {
  if (known ? known === given : given === job || given.compiledFrom === job) return given;
  if (known) checkSameSchemas(listSchemas(given.targets), listSchemas(known.targets), 'INVALID_OPTION');
  checkSameMeaning(known ?? takeClasses(job, given), given);
  if (known) return known;
  const gated = mergeGates(given, job);
  const schemas = given.targets.map(({ schema }) => ({ schema }));
  return gated === given ? given : planJob(gated, schemas);
}
