// Plans one target from its options and its schema: which metrics and tables to read, and which states they need.

import type { TargetSchema } from '../columns/schema.js';
import { option, quote } from '../errors.js';
import type { Request } from '../metrics/metric.js';
import { parseRequest } from '../metrics/names.js';
import { labelMeaning } from '../metrics/request.js';
import { STABILITY } from '../metrics/stability.js';
import { invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import type { Kept } from '../partial/recipe.js';
import { hasNamelessUnits } from '../partial/row-folds.js';
import { pairedSpec, whyNoTest } from '../read/paired.js';
import { askedBy, SECTIONS, type SectionName } from '../read/sections.js';
import { keyedRowsSpec, type ModelFacts, metricSpecs, orderSpec, sumsSpec } from '../read/specs.js';
import type { Section } from '../read/view.js';
import type { StateSpec } from '../state/kinds.js';
import type { Target } from './job.js';
import { listMetrics, readGates } from './metrics.js';
import type { ModelPlan, TargetPlan } from './plan.js';
import { findLack, planRecipe } from './recipe.js';

/** States that exist already, and must answer what is asked. `madeFor` has the metrics that they were kept for. */
type Stored = Kept & { madeFor?: readonly string[] };

function findCrosses({ slices, cut }: Settings, { by, search }: TargetSchema, stored?: Stored): Kept['crosses'] {
  for (const [name, columns] of Object.entries({ slices: slices?.flat(), cut: cut && Object.keys(cut) })) {
    const unknown = columns?.find((column) => !(search ?? by).includes(column));
    if (unknown === undefined) continue;
    const among = `the ${search ? 'search' : 'by'} columns (${(search ?? by).map(quote).join(', ') || 'none'})`;
    throw invalidOption(`${option(name)} names ${quote(unknown)}, which is not among ${among}`, name);
  }
  const crosses = slices ?? by.map((name) => [name]);
  const kept = stored?.crosses.map((cross) => JSON.stringify(cross));
  const lacking = kept && crosses.find((cross) => !kept.includes(JSON.stringify(cross)));
  if (lacking) throw invalidOption(`the partials have no slices by ${lacking.map(quote).join(' and ')}`, 'slices');
  return crosses;
}

function describeLack(subject: string, lack: string, remedy: string): string {
  return `the partials lack ${quote(subject)}, which needs ${lack}: ${remedy} when making them`;
}

/** Why stored states cannot serve a metric. */
function findStoredLack(stored: Stored, request: Request, facts: ModelFacts): string | undefined {
  const lack = findLack(stored, metricSpecs(request, facts));
  const purpose = stored.madeFor ? `they were made for ${stored.madeFor.join(', ')}. Name` : 'name';
  return lack && describeLack(request.label, lack, `${purpose} it in ${option('metrics')}`);
}

/** A model's tables and curves. It adds their states to `needs`. */
function planSections(facts: ModelFacts, requests: Request[], needs: StateSpec[], stored?: Stored) {
  const { unlabelled, rowGroups } = facts.schema;
  const unfit = unlabelled ? 'needs labels' : rowGroups === 'queries' && 'needs scores, not lists of ids';
  const sections: ModelPlan['sections'] = [];
  for (const [name, section] of Object.entries(SECTIONS) as [SectionName, Section][]) {
    const asker = askedBy(name, facts.settings);
    if (!asker) continue;
    const isOptional = asker === 'includeIfPossible';
    const own = unfit || section.needs(facts, requests, isOptional);
    if (typeof own === 'string' && !isOptional)
      throw invalidOption(`${asker === 'include' ? option(asker, name) : option(asker)} ${own}`, asker);
    if (!Array.isArray(own)) continue;
    const lack = stored && findLack(stored, own);
    const remedy = `${asker === 'include' ? 'name it in' : 'set'} ${option(asker)}`;
    if (lack && !isOptional) throw invalidOption(describeLack(name, lack, remedy), asker);
    if (lack) continue;
    needs.push(...own, ...(section.wishes?.(facts) ?? []));
    sections.push({ name, section, isOptional });
  }
  return sections;
}

/** Why a target's models cannot have DeLong's paired test. */
function whyUntestable({ name }: Target, model: ModelPlan, stored?: Stored): string | undefined {
  if (model.schema.search) return 'explain has no use for it';
  if (model.schema.unlabelled) return 'it needs labels';
  const reason = whyNoTest(model, name !== undefined);
  return reason ?? (stored && findLack(stored, [pairedSpec(model)]) && 'the partials did not keep the rows');
}

export function planTarget(target: Target, schema: TargetSchema, stored?: Stored): TargetPlan {
  const [{ settings }] = target.models;
  const gates = readGates(target);
  const intervals = [...gates.overall, ...gates.each].some(({ end }) => end) || (settings.intervals ?? schema.units);
  if (intervals && stored?.folds === 1)
    throw invalidOption(describeLack('intervals', 'folds', `set ${option('intervals')}`), 'intervals');
  const crosses = findCrosses(settings, schema, stored);
  const folds = stored?.folds ?? (intervals ? settings.folds : 1);

  const { labels: asked, notes } = listMetrics(target, gates, schema, (request, index) => {
    const own = target.models[index].settings;
    return stored && findStoredLack(stored, request, { index, settings: own, schema, meaning: stored.meaning, folds });
  });
  const labels = asked.filter((label) => label !== STABILITY.name);
  const asksStability = labels.length < asked.length;
  const byModel = target.models.map((model) => labels.map((label) => parseRequest(label, model.settings)));
  const meaning = stored?.meaning ?? labelMeaning(settings, schema, byModel[0]);

  const needs: StateSpec[] = [];
  const models = target.models.map((model, index): ModelPlan => {
    const [facts, requests] = [{ index, settings: model.settings, schema, meaning, folds }, byModel[index]];
    needs.push(sumsSpec(facts, []), ...requests.flatMap((request) => metricSpecs(request, facts)));
    if (asksStability) needs.push(orderSpec(facts));
    const sections = planSections(facts, requests, needs, stored);
    const { name, options, sources } = model;
    return Object.assign(facts, { name, options, sources, requests, sections });
  });
  if (schema.items && schema.groups && schema.scores.every(Boolean)) needs.push(keyedRowsSpec(models[0]));
  if (schema.search) needs.push({ kind: 'searchRows', names: { ...schema.search } });
  const untestable = target.baseline === undefined ? undefined : whyUntestable(target, models[0], stored);
  if (target.baseline !== undefined && !untestable) needs.push(pairedSpec(models[0]));

  const recipe = planRecipe(models, needs, crosses, stored);
  // Equal rows on the two sides are not one unit, so they must not share their folds.
  if (!stored && hasNamelessUnits(recipe) && target.side?.role === 'candidate') recipe.seed = ~recipe.seed >>> 0;
  return { ...target, schema, models, gates, intervals, asksStability, crosses, untestable, notes, recipe };
}
