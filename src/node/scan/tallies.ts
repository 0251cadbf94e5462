// The task that reads splits into tallies of its own. It is the counterpart of the sink in ./evaluation.ts.
import { RanksumError } from '../../errors.js';
import { emptyTally, measureTally, settleTally, type Tally, weighedRows } from '../../partial/tally.js';
import { type BatchRules, updateTallies } from '../../run/rows/batches.js';
import { addFootprints } from '../../state/state.js';
import type { Pacer } from '../../work.js';
import type { JoinPlan, Matches } from '../join/look-up.js';
import { type Scanned, type Sink, type SplitTask, scanSplits } from './split.js';

export interface TallyTask extends SplitTask {
  rules: BatchRules;
  joins?: JoinPlan;
}

export interface Tallied extends Scanned {
  /** By target. Empty where the splits have no rows. */
  tallies: Tally[];
  /** By batch, where there are joins. */
  matches: Matches[];
}

/** A worker cannot know how many rows came before a split, so each split numbers its rows from a start of its own. */
export function firstRowOfSplit(number: number): number {
  return (number % 2 ** 20) * 2 ** 32;
}

export async function tallySplits({ rules, joins, ...task }: TallyTask, pacer: Pacer): Promise<Tallied> {
  const { recipes } = rules;
  const matches: Matches[] = [];
  const join = joins && (await import('../join/look-up.js')).prepareJoins(joins, (found) => matches.push(found));
  const tallies = recipes.map(emptyTally);
  // The calling thread reads the first rows, whose folds depend on the equal rows before them.
  for (const { census } of tallies) census.counts = undefined;
  let firstRows: number[] = [];
  let hasRows = false;
  const sink: Sink = {
    startSplit(number) {
      firstRows = tallies.map((tally) => firstRowOfSplit(number) - weighedRows(tally));
    },
    add(batch) {
      hasRows = true;
      for (const _ of updateTallies(tallies, join?.(batch) ?? batch, rules, firstRows)) {
        const { movable, fixed, heap } = addFootprints(tallies.map((tally, at) => measureTally(tally, recipes[at])));
        // A worker cannot spill, so it leaves these splits to the calling thread.
        if (movable + fixed + heap > rules.memoryLimit / 2)
          throw new RanksumError('LIMIT_EXCEEDED', 'the splits are too large for a worker');
      }
    },
  };
  const { seams } = await scanSplits(task, sink, pacer);
  return { seams, matches, tallies: hasRows ? tallies.map((tally, at) => settleTally(tally, recipes[at])) : [] };
}
