// A worker's counterpart of the sink in ./evaluation.ts.
import type { Batch } from '../../columns/batch.js';
import { type BatchRules, earlierIn, talliesOf } from '../../engine/batches.js';
import { RanksumError } from '../../errors.js';
import { addTally, admitTally, footprintOf, type Tally } from '../../partial/tally.js';
import type { FileSink, Gatherer } from './types.js';

export interface TallyJob {
  rules: BatchRules;
  firstRow: number;
  /** A worker cannot spill, so it gives up on a split whose tallies grow past this. */
  mostBytes: number;
}

/** The result is by target, and empty where the split has no rows. */
export function gatherTallies({ rules, firstRow, mostBytes }: TallyJob): FileSink & Gatherer<Tally[]> {
  let tallies: Tally[] = [];
  const addTallies = (added: Tally[]): void => {
    for (const [index, tally] of tallies.entries()) {
      admitTally(tally, added[index], rules.recipes[index]);
      addTally(tally, added[index], rules.recipes[index]);
      const { movable, fixed, heap } = footprintOf(tally, rules.recipes[index]);
      if (movable + fixed + heap > mostBytes)
        throw new RanksumError('LIMIT_EXCEEDED', 'the split is too large for a worker');
    }
    if (tallies.length === 0) tallies = added;
  };
  return {
    add(batch: Batch) {
      for (const added of talliesOf(batch, rules, (index) => earlierIn(tallies[index], firstRow))) addTallies(added);
    },
    result: () => tallies,
  };
}
