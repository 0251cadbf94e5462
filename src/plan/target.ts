// Plans one target from its options and its schema: which metrics and tables to read, and which states they need.

import type { TargetSchema } from '../columns/schema.js';
import { option, quote } from '../errors.js';
import type { Request } from '../metrics/metric.js';
import { parseRequest } from '../metrics/names.js';
import { labelMeaning } from '../metrics/request.js';
import { STABILITY } from '../metrics/stability.js';
import { invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import type { Kept, Recipe } from '../partial/recipe.js';
import { hasNamelessUnits } from '../partial/row-folds.js';
import { keyedRowsSpec } from '../read/families/groups.js';
import { familyOf } from '../read/families/index.js';
import { pairedSpec, whyNoTest } from '../read/paired.js';
import { askedBy, SECTIONS, type SectionName } from '../read/sections/index.js';
import type { Section } from '../read/sections/section.js';
import { type ModelFacts, orderSpec, sumsSpec } from '../read/specs.js';
import type { AskedModel } from '../read/view.js';
import type { Note } from '../results.js';
import type { StateSpec } from '../state/kinds.js';
import { type Job, type JobModel, settingsOfTarget, type Target } from './job.js';
import { type Gates, listMetrics, readGates } from './metrics.js';
import { lackIn, planRecipe } from './recipe.js';

export interface ModelPlan extends JobModel, AskedModel {
  sections: { name: SectionName; section: Section; isOptional: boolean }[];
}

/** A target, with its metrics and tables, and the recipe for the states that they need. */
export interface TargetPlan extends Target {
  form: Job['form'];
  schema: TargetSchema;
  models: ModelPlan[];
  gates: Gates;
  intervals: boolean;
  /** Whether the differences include the stability index, which is no request of any one model. */
  asksStability: boolean;
  crosses: Recipe['crosses'];
  /** Why there is no paired test, where models are compared. */
  untestable?: string;
  /** The default metrics that were left out. */
  notes: Note[];
  recipe: Recipe;
}

function findCrosses({ slices, cut }: Settings, { by, search }: TargetSchema): Recipe['crosses'] {
  for (const [name, columns] of Object.entries({ slices: slices?.flat(), cut: cut && Object.keys(cut) })) {
    const unknown = columns?.find((column) => !(search ?? by).includes(column));
    if (unknown === undefined) continue;
    const known = (search ?? by).map(quote).join(', ') || 'none';
    throw invalidOption(
      `${option(name)} names ${quote(unknown)}, which is not among the ${search ? 'search' : 'by'} columns (${known})`,
      name,
    );
  }
  return slices ?? by.map((name) => [name]);
}

function wantsIntervals({ intervals }: Settings, schema: TargetSchema, { overall, each }: Gates): boolean {
  return [...overall, ...each].some(({ end }) => end !== undefined) || (intervals ?? schema.units);
}

function lacking(subject: string, lack: string): string {
  return `the partials lack ${quote(subject)}, which needs ${lack}`;
}

function planModel(
  facts: ModelFacts,
  labels: readonly string[],
  needs: StateSpec[],
  stored: Kept | undefined,
): ModelPlan {
  const { settings } = facts;
  const requests = labels.map((label) => parseRequest(label, settings));
  needs.push(sumsSpec(facts, []), ...requests.flatMap((request) => familyOf(request).needs(request, facts)));
  const sections: ModelPlan['sections'] = [];
  for (const [name, section] of Object.entries(SECTIONS) as [SectionName, Section][]) {
    const asker = askedBy(name, settings);
    if (!asker) continue;
    const isOptional = asker === 'includeIfPossible';
    const { unlabelled, rowGroups } = facts.schema;
    const lacks = unlabelled ? 'needs labels' : rowGroups === 'queries' && 'needs scores, not lists of ids';
    const own = lacks || section.needs(facts, requests, isOptional);
    if (typeof own === 'string' && !isOptional)
      throw invalidOption(`${asker === 'include' ? option(asker, name) : option(asker)} ${own}`, asker);
    if (!Array.isArray(own)) continue;
    const lack = stored && lackIn(stored, own);
    const remedy = `${asker === 'include' ? 'name it in' : 'set'} ${option(asker)} when making them`;
    if (lack && !isOptional) throw invalidOption(`${lacking(name, lack)}: ${remedy}`, asker);
    if (lack) continue;
    needs.push(...own, ...(section.wishes?.(facts) ?? []));
    sections.push({ name, section, isOptional });
  }
  const queries: AskedModel['queries'] = (place) =>
    sections.flatMap(({ section, isOptional }) => section.queries?.(facts, place, isOptional) ?? []);
  const followsAllRows = sections.some(({ section }) => section.followsAllRows?.(facts));
  return Object.assign({}, facts, { requests, sections, queries, followsAllRows });
}

function checkStored(stored: Kept, intervals: boolean, crosses: Recipe['crosses']): void {
  if (intervals && stored.folds === 1)
    throw invalidOption(`${lacking('intervals', 'folds')}: set ${option('intervals')} when making them`, 'intervals');
  const unknown = crosses.find(
    (cross) => !stored.crosses.some((known) => JSON.stringify(known) === JSON.stringify(cross)),
  );
  if (unknown) throw invalidOption(`the partials have no slices by ${unknown.map(quote).join(' and ')}`, 'slices');
}

export interface Asking {
  /** What has been kept already, where questions are put to it. */
  stored?: Kept;
  /** The metrics that it was kept for. */
  madeFor?: readonly string[];
}

export function planTarget(
  form: Job['form'],
  target: Target,
  schema: TargetSchema,
  { stored, madeFor }: Asking = {},
): TargetPlan {
  const settings = settingsOfTarget(target);
  const gates = readGates(target, form);
  const intervals = wantsIntervals(settings, schema, gates);
  const crosses = findCrosses(settings, schema);
  if (stored) checkStored(stored, intervals, crosses);
  const factsOf = (modelIndex: number, meaning: ModelFacts['meaning']): ModelFacts => ({
    index: modelIndex,
    settings: target.models[modelIndex].settings,
    schema,
    meaning,
    folds: stored?.folds ?? (intervals ? settings.folds : 1),
  });
  const storedLack = (request: Request, modelIndex: number): string | undefined => {
    const kept = stored as Kept;
    const lack = lackIn(kept, familyOf(request).needs(request, factsOf(modelIndex, kept.meaning)));
    const purpose = madeFor ? `they were made for ${madeFor.join(', ')}. Name` : 'name';
    return lack && `${lacking(request.label, lack)}: ${purpose} it in ${option('metrics')} when making them`;
  };
  const { labels: asked, notes } = listMetrics(target, gates, schema, stored && storedLack);
  const labels = asked.filter((label) => label !== STABILITY.name);
  const asksStability = labels.length < asked.length;
  const meaning =
    stored?.meaning ??
    labelMeaning(
      settings,
      schema,
      labels.map((label) => parseRequest(label, settings)),
    );

  const needs: StateSpec[] = [];
  const models = target.models.map(({ name, given }, modelIndex) => ({
    name,
    given,
    ...planModel(factsOf(modelIndex, meaning), labels, needs, stored),
  }));
  if (schema.items && schema.groups && schema.scores.every(Boolean)) needs.push(keyedRowsSpec(models[0]));
  if (asksStability) needs.push(...models.map((model) => orderSpec(model)));
  if (schema.search) needs.push({ kind: 'searchRows', names: { ...schema.search } });
  let untestable = schema.search && 'explain has no use for it';
  if (target.baseline !== undefined && !untestable) {
    untestable = schema.unlabelled ? 'it needs labels' : whyNoTest(models[0], form === 'plan');
    if (!untestable && stored && lackIn(stored, [pairedSpec(models[0])]))
      untestable = 'the partials did not keep the rows';
    if (!untestable) needs.push(pairedSpec(models[0]));
  }
  const recipe = planRecipe(models, needs, crosses, stored);
  // Equal rows on the two sides are not one unit, so they must not share their folds.
  if (!stored && hasNamelessUnits(recipe) && target.side?.role === 'candidate') recipe.seed = ~recipe.seed >>> 0;
  const { name, baseline, side, defaults } = target;
  return {
    name,
    baseline,
    side,
    defaults,
    form,
    schema,
    models,
    gates,
    intervals,
    asksStability,
    crosses,
    untestable,
    notes,
    recipe,
  };
}
