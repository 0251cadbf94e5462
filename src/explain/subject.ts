// What every step of an explanation works on: the job, and its rows with their search columns as codes.
import type { Request } from '../metrics/metric.js';
import type { Storage } from '../partial/storage.js';
import type { Tally } from '../partial/tally.js';
import type { Plan } from '../plan/plan.js';
import type { Workers } from '../read/platform.js';
import type { Note } from '../results.js';
import { Evaluation } from '../run/evaluation.js';
import type { SearchRows } from '../state/search-rows.js';
import type { Work } from '../work.js';
import type { Block, Keep } from './blocks.js';
import { type Dimension, encodeColumn } from './dimensions.js';

export interface Subject {
  /** It has a target for each set of rows that is compared. */
  plan: Plan;
  request: Request;
  isComparison: boolean;
  labels: Tally['labels'];
  blocks: Block[];
  dimensions: Dimension[];
  workers?: Workers;
  keep: Keep;
  /** Starts an evaluation for some of the rows. */
  evaluate(plan: Plan): Evaluation;
  notes: Note[];
}

/** Takes over an evaluation's rows, and disposes of it. `storage` then owns what they have on disk. */
export function* takeSubject(whole: Evaluation, search: readonly string[], storage: Storage): Work<Subject> {
  const { run, platform, tallies } = whole;
  const plan = whole.plan as Plan;
  const [{ models, recipe }] = plan.targets;
  const [request] = models[0].requests;
  const workers = whole.storage.isCrowded ? undefined : platform.workers(run);
  storage.share(whole.storage);
  whole.dispose();

  // The rows have at most a quarter of the limit. What is made of them gets as much, and each measurement the rest.
  let bytesLeft = storage.limit / 4;
  const keep: Keep = (values) => {
    bytesLeft -= values.byteLength;
    return bytesLeft >= 0 ? values : storage.spill(values);
  };
  const evaluate = (own: Plan) => new Evaluation(own, { ...run, memoryLimit: storage.limit / 2 }, platform);

  const state = recipe.states.findIndex(({ kind }) => kind === 'searchRows');
  const sides = tallies.map(({ states }) => states[state] as SearchRows);
  const blocks = sides.flatMap(({ chunks }, side) => chunks.list.map((chunk) => ({ ...chunk, side, searched: [] })));
  const dimensions: Dimension[] = [];
  for (const [column, name] of search.entries()) {
    const dictionaries = sides.map((side) => side.dictionaries[column]);
    dimensions.push(yield* encodeColumn(blocks, { column, name, dictionaries }, request.options, keep));
  }
  const [{ labels }, isComparison] = [tallies[0], plan.form === 'comparison'];
  return { plan, request, isComparison, labels, blocks, dimensions, workers, keep, evaluate, notes: [] };
}
