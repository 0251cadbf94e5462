import { type BatchRules, earlierIn, talliesOf } from '../../engine/batches.js';
import { RanksumError, relocate } from '../../errors.js';
import { Spares } from '../../kernel/spares.js';
import { addTally, admitTally, footprintOf, type Tally } from '../../partial/tally.js';
import { type FileBatch, type ReadOptions, readSplit, type Seam, type Split } from '../io/index.js';
import { Scratch } from '../io/scratch.js';

export interface SplitJob {
  split: Split;
  /** Its place among the splits. */
  number: number;
  options: ReadOptions;
  rules: BatchRules;
  /** A worker cannot spill, so it gives up on a split whose tallies grow past this. */
  mostBytes: number;
}

export interface SplitTallies {
  /** By target. Empty where the split has no rows. */
  tallies: Tally[];
  seam: Seam | undefined;
}

/** A worker cannot know how many rows came before its split, so each split numbers its rows from a start of its own. */
export function firstRowOf(splitNumber: number): number {
  return (splitNumber % 2 ** 20) * 2 ** 32;
}

/** Gives `use` each batch of a split, and returns how the split ended. */
export async function eachBatch(
  split: Split,
  options: ReadOptions,
  use: (batch: FileBatch) => unknown,
): Promise<Seam | undefined> {
  const batches = readSplit(split, options);
  try {
    for (;;) {
      const next = await batches.next();
      if (next.done) return next.value;
      if (next.value.rows > 0) await use(next.value);
    }
  } catch (error) {
    const hasNoPlace =
      error instanceof RanksumError &&
      error.file === undefined &&
      error.code !== 'LIMIT_EXCEEDED' &&
      error.option === undefined;
    throw hasNoPlace ? relocate(error, { file: split.file }) : error;
  } finally {
    await batches.return(undefined);
  }
}

const scratches = new Spares(() => new Scratch());

/** Like `eachBatch`, for batches that are only made into tallies. */
export async function eachLentBatch(...[split, options, use]: Parameters<typeof eachBatch>): Promise<Seam | undefined> {
  const scratch = scratches.take();
  try {
    return await eachBatch(split, { ...options, scratch }, use);
  } finally {
    scratches.give([scratch]);
  }
}

export async function readTask({ split, number, options, rules, mostBytes }: SplitJob): Promise<SplitTallies> {
  let tallies: Tally[] = [];
  const add = (added: Tally[]): void => {
    for (const [index, tally] of tallies.entries()) {
      admitTally(tally, added[index], rules.recipes[index]);
      addTally(tally, added[index], rules.recipes[index]);
      const { movable, fixed, heap } = footprintOf(tally, rules.recipes[index]);
      if (movable + fixed + heap > mostBytes)
        throw new RanksumError('LIMIT_EXCEEDED', 'the split is too large for a worker');
    }
    if (tallies.length === 0) tallies = added;
  };
  const seam = await eachLentBatch(split, options, (batch) => {
    for (const added of talliesOf(batch, rules, (index) => earlierIn(tallies[index], firstRowOf(number)))) add(added);
  });
  return { tallies, seam };
}
