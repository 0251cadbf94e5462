import { option, quote } from '../errors.js';
import { hasTwoClasses } from '../options/settings.js';
import type { Kept, Recipe } from '../partial/recipe.js';
import { formsRead, labelRules, sumsSpec } from '../read/specs.js';
import type { AskedModel } from '../read/view.js';
import { joinSpecs, type StateSpec, sameSpec, stateName } from '../state/kinds.js';
import type { SumsSpec } from '../state/sums.js';
import { termOf } from '../state/terms.js';

function joinStates(needs: readonly StateSpec[]): StateSpec[] {
  const byName = new Map<string, StateSpec>();
  for (const spec of needs) {
    const name = stateName(spec);
    byName.set(name, joinSpecs(byName.get(name) ?? spec, spec));
  }
  return [...byName].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, spec]) => spec);
}

function sumsRead(states: readonly StateSpec[], modelIndex: number, column: 'scores' | 'labels'): boolean {
  const { terms } = states.find((state) => state.kind === 'sums' && state.model === modelIndex) as SumsSpec;
  return terms.some((name) => (termOf(name).term.reads ?? column) === column);
}

/**
 * The recipe for the states that a target needs. If states are `stored` already, it is the recipe that adds rows
 * to them.
 */
export function planRecipe(
  models: readonly AskedModel[],
  asked: readonly StateSpec[],
  wanted: Recipe['crosses'],
  stored?: Kept,
): Recipe {
  const [{ settings, schema, folds }] = models;
  const crosses = stored?.crosses ?? wanted;
  const given = stored?.states ?? joinStates(asked);
  const forms = given.flatMap((spec) => formsRead(spec, models[0], models[0].requests));
  const labels = labelRules(models[0], forms);
  // An interval needs enough folds with each class, so their weights are kept too.
  const byClass = labels.positives && folds > 1 ? models.map((model) => sumsSpec(model, ['negative', 'positive'])) : [];
  const states = stored?.states ?? joinStates([...given, ...byClass]);
  const isOneSort = crosses.length === 0 && folds === 1 && hasTwoClasses(settings) && states.length === 2;
  return {
    meaning: labels.meaning,
    labels,
    truth: forms.includes('truth'),
    predicted: models.map((model) => {
      const own = given.flatMap((spec) =>
        'model' in spec && spec.model === model.index ? formsRead(spec, model) : [],
      );
      return (['given', 'highest'] as const).find((source) => own.includes(source));
    }),
    groups: forms.includes('groups'),
    crosses,
    folds,
    seed: stored?.seed ?? settings.seed,
    unit: schema.units ? 'units' : schema.groups && schema.rowGroups !== 'queries' ? 'groups' : 'rows',
    hasNamelessGroups: schema.rowGroups === 'exploded',
    weightsCount: schema.weights && settings.weightKind === 'counts',
    dropMissing: settings.missing === 'drop',
    scoreType: settings.scoreType,
    evalSampleRate: settings.evalSampleRate,
    findsNaN: models.map(({ index: modelIndex }) => {
      if (sumsRead(states, modelIndex, 'scores')) return 'sums';
      return isOneSort && states[1].kind === 'histogram' ? 'sort' : undefined;
    }),
    sumsReadLabels: sumsRead(states, 0, 'labels'),
    states,
  };
}

const KEPT: Record<StateSpec['kind'], string> = {
  sums: 'sums',
  classSums: "each class's sums",
  moments: "the targets' variance",
  classCounts: 'the counts of predicted classes',
  histogram: 'the scores in order',
  sketch: 'a sketch',
  keyedRows: "each row's group",
  keptRows: 'whole rows',
  searchRows: 'the columns to search',
};

/** Describes the first need that the kept states do not meet, if there is one. */
export function findLack({ states }: Kept, needs: readonly StateSpec[]): string | undefined {
  for (const state of needs) {
    const held = states.find((other) => stateName(other) === stateName(state));
    if (held && sameSpec(joinSpecs(held, state), held)) continue;
    if (!held || !('terms' in held && 'terms' in state))
      return held?.kind === 'classCounts' ? 'which classes were confused' : KEPT[state.kind];
    const name = state.scoreThreshold === undefined ? 'threshold' : 'scoreThreshold';
    if (state[name] !== undefined) return `the decisions at ${option(name)} ${state[name]}`;
    return `the sum ${quote(state.terms.find((term) => !held.terms.includes(term)))}`;
  }
  return undefined;
}
