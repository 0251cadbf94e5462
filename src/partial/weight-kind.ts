// A weight of 3 may stand for three independent rows, or for one row that matters three times as much. The value is
// the same, but the interval is not, so whole weights must say which they are.
import type { FloatArray } from '../arrays.js';
import { option, RanksumError } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import { addFact, type Facts, ROWS_WITHOUT_FACTS, readCount } from './facts.js';
import type { Recipe } from './recipe.js';
import { foldsByRow } from './row-folds.js';

const WEIGHTS = 'weights';

/** Records what a batch's weights look like, and how they were read. */
export function countWeights(facts: Facts, weights: FloatArray, { weightsCount }: Recipe): void {
  let [fractional, aboveOne] = [0, 0];
  for (let row = 0; row < weights.length; row++) {
    fractional += Number(!Number.isInteger(weights[row]));
    aboveOne += Number(weights[row] > 1);
    if (weightsCount && !Number.isSafeInteger(weights[row])) {
      const reason = `${option('weightKind', 'counts')} needs whole numbers below 2^53, found ${weights[row]}`;
      throw new RanksumError('INVALID_WEIGHT', reason, { row, column: 'weights' });
    }
  }
  addFact(facts, WEIGHTS, 'fractional', fractional);
  addFact(facts, WEIGHTS, 'aboveOne', aboveOne);
  addFact(facts, WEIGHTS, weightsCount ? 'counts' : 'importance', weights.length);
}

/** For a job with intervals, once all its rows are in. */
export function checkWeightKind(facts: Facts, { weightKind }: Settings, recipe: Recipe): void {
  if (!foldsByRow(recipe)) return;
  const count = (key: string): number => readCount(facts, WEIGHTS, key);
  // Partials of formats 1 and 2 took every weight as an importance.
  const oldRows = readCount(facts, ROWS_WITHOUT_FACTS);
  const [counts, importance] = [option('weightKind', 'counts'), option('weightKind', 'importance')];
  if (recipe.weightsCount ? count('importance') + oldRows > 0 : count('counts') > 0) {
    const made = recipe.weightsCount ? 'without' : 'with';
    throw invalidOption(`some partials were made ${made} ${counts}: make them all alike`, 'weightKind');
  }
  if (weightKind || oldRows > 0 || count('fractional') > 0 || count('aboveOne') === 0) return;
  const choice = `set ${counts} if a row stands for so many independent rows, or else ${importance}`;
  throw invalidOption(`the weights are whole numbers, which an interval can read in two ways: ${choice}`, 'weightKind');
}
