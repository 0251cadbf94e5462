// Reads what a partial says that it keeps. That is trusted, whatever this release would keep for the same options.
// It is only checked against the columns and the options, as far as filling and reading the states rely on it.
import type { TargetSchema } from '../../columns/schema.js';
import { quote, RanksumError } from '../../errors.js';
import type { Settings } from '../../options/settings.js';
import { OPTIONS } from '../../options/table.js';
import type { Task } from '../../results.js';
import { expectThat, isCount, isTexts } from '../../state/checks.js';
import { KINDS, type StateSpec, stateName } from '../../state/kinds.js';
import { TERMS, termOf } from '../../state/terms.js';
import type { Kept } from '../recipe.js';

const MEANINGS: Record<Task, readonly Kept['meaning'][]> = {
  binary: ['class', 'grade', 'soft'],
  ranking: ['class', 'grade', 'soft'],
  multiclass: ['class', 'soft'],
  multilabel: ['multilabel', 'soft'],
  regression: ['value'],
};

const STATES = 'its states are';

function unknownPart(what: string, name: unknown): RanksumError {
  const reason = `the partial keeps the ${what} ${quote(name)}, perhaps as a newer ranksum wrote it: upgrade ranksum`;
  return new RanksumError('INVALID_PARTIAL', reason);
}

function isSortedSet(names: unknown): names is string[] {
  return isTexts(names) && names.every((name, at) => at === 0 || name > names[at - 1]);
}

function areTerms(terms: unknown): boolean {
  if (!isSortedSet(terms)) return false;
  for (const name of terms) if (!Object.hasOwn(TERMS, name.split('@')[0])) throw unknownPart('sum', name);
  const hasItsParameter = (name: string): boolean => {
    const { term, parameter } = termOf(name);
    return Boolean(term.parameterized) === Number.isFinite(parameter);
  };
  return terms.includes('weight') && terms.every(hasItsParameter);
}

/** Whether a spec can be filled from these columns, and means what its readers take it to mean. */
function fits(spec: StateSpec, models: readonly Settings[], schema: TargetSchema, { meaning, folds }: Kept): boolean {
  const model = 'model' in spec ? spec.model : 0;
  if (!isCount(model) || model >= models.length) return false;
  const { classes, evalSampleRate, trainSampleRate, logits } = models[model];
  const [width, weighted] = [classes?.length ?? 1, schema.weights || evalSampleRate !== undefined];
  const has = (fields: object): boolean =>
    Object.entries({ folds, ...fields }).every(([name, value]) => Reflect.get(spec, name) === value);
  const regression = meaning === 'value';
  const hasGaps = spec.kind === 'sums' ? undefined : models[model].missingLabels && true;
  switch (spec.kind) {
    case 'sums':
    case 'classSums': {
      const source = spec.kind === 'sums' ? 'scores' : spec.of;
      const readsTargets = regression || meaning === 'soft';
      return (
        (source === 'scores' || source === 'predicted') &&
        areTerms(spec.terms) &&
        !Number.isNaN(spec.threshold ?? spec.scoreThreshold) &&
        has({ model, width, weighted, regression, readsTargets, trainSampleRate, hasGaps }) &&
        spec.logits === (regression || source === 'predicted' ? undefined : logits)
      );
    }
    case 'searchRows':
      return false;
    case 'moments':
      return regression && has({});
    case 'classCounts':
      return typeof spec.confusion === 'boolean' && has({ model });
    case 'histogram':
    case 'sketch': {
      const own = regression && spec.kind === 'sketch' ? { of: 'residuals', folds: 1 } : { of: 'scores' };
      const hasBins = spec.kind === 'histogram' || OPTIONS.sketchBins.rule.accepts(spec.bins);
      return schema.scores[model] && hasBins && has({ model, classes: width, weighted, hasGaps, ...own });
    }
    case 'keyedRows':
      return (
        schema.groups &&
        Boolean(spec.ofQueries) === (schema.rowGroups === 'queries') &&
        has({ models: models.length, weighted: weighted || schema.repeats, items: schema.items })
      );
    case 'keptRows': {
      const scores = schema.scores.flatMap((isGiven, own) => (isGiven ? `scores${own}` : []));
      const known = [...scores, 'positives', 'targets', 'truth', 'weights', 'repeats', 'folds'];
      const hasColumns = isSortedSet(spec.columns) && spec.columns.every((name) => known.includes(name));
      return hasColumns && typeof spec.sliced === 'boolean' && has({ width });
    }
  }
}

function parseSpec(json: unknown): StateSpec {
  const spec = { ...Object(json) };
  expectThat(typeof spec.kind === 'string', STATES);
  if (!Object.hasOwn(KINDS, spec.kind)) throw unknownPart('state', spec.kind);
  // An infinite threshold is stored as text.
  for (const name of ['threshold', 'scoreThreshold']) if (spec[name] !== undefined) spec[name] = Number(spec[name]);
  return spec;
}

/** `rules` and `states` are one target's, from the header. */
export function parseKept(rules: unknown, states: unknown, models: readonly Settings[], schema: TargetSchema): Kept {
  const { meaning, crosses, folds, seed } = Object(rules);
  const isCross = (cross: unknown): boolean =>
    isTexts(cross) && cross.length > 0 && cross.every((name) => schema.by.includes(name));
  expectThat(MEANINGS[models[0].task].includes(meaning) && Array.isArray(crosses) && crosses.every(isCross), STATES);
  expectThat((folds === 1 || OPTIONS.folds.rule.accepts(folds)) && OPTIONS.seed.rule.accepts(seed), STATES);
  expectThat(Array.isArray(states), STATES);
  const kept: Kept = { meaning, crosses, folds, seed, states: states.map(parseSpec) };
  expectThat(
    kept.states.every((spec) => fits(spec, models, schema, kept)),
    STATES,
  );
  const hasSums = (model: number): boolean => kept.states.some((spec) => spec.kind === 'sums' && spec.model === model);
  expectThat(isSortedSet(kept.states.map(stateName)) && [...models.keys()].every(hasSums), STATES);
  return kept;
}
