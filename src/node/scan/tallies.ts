// A worker's counterpart of the sink in ./evaluation.ts.
import type { Batch } from '../../columns/batch.js';
import { RanksumError } from '../../errors.js';
import { emptyTally, measureTally, settleTally, type Tally, weighedRows } from '../../partial/tally.js';
import { type BatchRules, updateTallies } from '../../run/rows/batches.js';
import { addFootprints } from '../../state/state.js';
import type { FileSink, Gatherer } from './types.js';

export interface TallyJob {
  rules: BatchRules;
  /** A worker cannot spill, so it gives up on splits whose tallies grow past this. */
  mostBytes: number;
}

/** A worker cannot know how many rows came before a split, so each split numbers its rows from a start of its own. */
export function firstRowOfSplit(number: number): number {
  return (number % 2 ** 20) * 2 ** 32;
}

/** The result is by target, and empty where the splits have no rows. */
export function gatherTallies({ rules, mostBytes }: TallyJob): FileSink & Gatherer<Tally[]> {
  const { recipes } = rules;
  const tallies = recipes.map(emptyTally);
  // The calling thread reads the first rows, whose folds depend on the equal rows before them.
  for (const { census } of tallies) census.counts = undefined;
  let firstRows: number[] = [];
  let hasRows = false;
  return {
    startSplit(number) {
      firstRows = tallies.map((tally) => firstRowOfSplit(number) - weighedRows(tally));
    },
    add(batch: Batch) {
      hasRows = true;
      for (const _ of updateTallies(tallies, batch, rules, firstRows)) {
        const { movable, fixed, heap } = addFootprints(tallies.map((tally, at) => measureTally(tally, recipes[at])));
        if (movable + fixed + heap > mostBytes)
          throw new RanksumError('LIMIT_EXCEEDED', 'the splits are too large for a worker');
      }
    },
    result: () => (hasRows ? tallies.map((tally, at) => settleTally(tally, recipes[at])) : []),
  };
}
