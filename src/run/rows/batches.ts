// The one loop from batches to tallies: each target takes a batch through its row steps, and into its states. Tables,
// files and joins all end here, on any thread.
import type { Batch } from '../../columns/batch.js';
import { countClassRows } from '../../partial/class-rows.js';
import { addFact, RESPELLED_KEYS } from '../../partial/facts.js';
import { updateTally } from '../../partial/fill.js';
import type { Recipe } from '../../partial/recipe.js';
import type { Tally } from '../../partial/tally.js';
import type { Inputs } from '../../plan/plan.js';
import type { Work } from '../../work.js';
import { readColumns, withInputPlaces } from './columns.js';
import { cutBatch, keepsRows } from './sizes.js';
import { chooseRows } from './steps.js';

/**
 * How long a caller's arrays stay as they are. Those of a job are borrowed, and can be read again to find the row of a
 * NaN that only the sort has met. Those of a call are copied where a state keeps them.
 */
export type Lifetime = 'job' | 'call';

/** Plain data. */
export interface BatchRules {
  inputs: Inputs;
  recipes: Recipe[];
  memoryLimit: number;
  /** Absent where the arrays are the job's own. */
  lifetime?: Lifetime;
  /** See `FillContext.shared`. */
  shared?: boolean;
}

/** Each target allocates ahead for rows to come. More targets than this share the limit, and pause to check it. */
const FEW_TARGETS = 16;

/**
 * Adds a batch to each target's tally, and yields wherever their memory should be checked. By target, `firstRows` has
 * `Filling.firstRow`. If it throws, the tallies are unfit for use.
 */
export function* updateTallies(tallies: Tally[], whole: Batch, rules: BatchRules, firstRows: number[] = []): Work {
  const { recipes, shared = false, lifetime } = rules;
  const { requests, targets } = rules.inputs;
  const memoryLimit = rules.memoryLimit * Math.min(1, FEW_TARGETS / recipes.length);
  const targetsBetweenChecks = Math.max(FEW_TARGETS, Math.ceil(recipes.length / FEW_TARGETS));
  const checksLate = lifetime === 'job';
  for (const batch of cutBatch(whole, recipes, targets)) {
    const context = { borrow: lifetime !== 'call', shared };
    for (const [index, inputs] of targets.entries()) {
      if (index > 0 && index % targetsBetweenChecks === 0) yield 0;
      const [tally, recipe] = [tallies[index], recipes[index]];
      const target = { requests, inputs, recipe, tally };
      const chosen = chooseRows(batch, target);
      if (!tally.origins.includes(inputs.origin)) tally.origins.push(inputs.origin);
      for (const at of inputs.onceVerbatim)
        if (batch.columns[at].isRespelled) addFact(tally.facts, RESPELLED_KEYS, requests[at].name, Uint8Array.of(1));
      const filling = { firstRow: firstRows[index] ?? 0, context, checksLate, memoryLimit };
      withInputPlaces(chosen, target, () => {
        const columns = readColumns(chosen, target, !lifetime && keepsRows(recipe));
        if (recipe.dropMissing && !columns.queries) countClassRows(tally.facts, 'kept', columns, recipe.labels);
        updateTally(tally, columns, recipe, filling);
      });
    }
    yield 0;
  }
}
