// Decides which splits go to the workers.
import type { RunOptions } from '../../options/types.js';
import type { Split } from '../io/index.js';
import { startPool, threadCount, wantsPool } from '../pool/threads.js';

/** The other threads must take over this much `work` to make up for starting and for compiling their code. */
const POOL_WORK = 100 * 2 ** 20;
/** So much is enough where the workers are wanted anyway. */
const WANTED_POOL_WORK = 6 * 2 ** 20;
const SPLIT_WORK = 2 ** 14;

/** A longer task would keep the workers waiting for its splits to be planned, and an abort for its end. */
const MOST_TASK_SPLITS = 32;

/** Consecutive splits, and whether they are a task for the pool. */
export interface SplitGroup {
  splits: Split[];
  /** The first one's place among all splits. */
  number: number;
  isTask: boolean;
}

export function splitsAhead(run: RunOptions): number {
  return threadCount(run) > 1 ? threadCount(run) + 3 : 1;
}

/** About how long a split takes, in nanoseconds. */
function work({ part, bytes }: Split): number {
  if (part.format === 'parquet') return SPLIT_WORK * part.stretches.length + 2 * part.decodedBytes;
  if ('decodedBytes' in part) return SPLIT_WORK + 2 * part.decodedBytes;
  return SPLIT_WORK + 1.5 * ('stop' in part ? part.stop - part.start : bytes);
}

/**
 * Groups splits into tasks, once those so far foretell enough work. A task's tallies cost something for each slice,
 * there and again when they are merged, so tasks start long. They shrink with what is left, so that the threads end
 * together. Nothing here depends on the clock, so a job adds its rows in the same order every time.
 */
export async function* groupSplits(
  splits: AsyncIterable<Split>,
  totalBytes: number | undefined,
  run: RunOptions,
  mostBytes: (first: Split) => number,
): AsyncIterable<SplitGroup> {
  const threads = threadCount(run);
  const leastWork = wantsPool(run) ? WANTED_POOL_WORK : POOL_WORK / (1 - 1 / threads);
  let group: Split[] = [];
  let [plannedBytes, plannedWork, bytes, number, usesPool] = [0, 0, 0, 0, false];
  for await (const split of splits) {
    plannedBytes += split.bytes;
    plannedWork += work(split);
    const left = (totalBytes ?? 0) - plannedBytes;
    // A pipe is supposed to go on for some times as long as it has.
    const workLeft = totalBytes === undefined ? 4 * plannedWork : (plannedWork * left) / plannedBytes;
    usesPool ||= workLeft > 0 && work(split) + workLeft > leastWork;
    // The workers start while the first task is being planned.
    if (usesPool && group.length === 0) startPool(run);
    group.push(split);
    bytes += split.bytes;
    const share = Math.min(Math.max(0.75 * (left + bytes), (totalBytes ?? 0) / 4) / threads, mostBytes(group[0]));
    // A stream's split is in memory already, and must not wait there.
    const isHeld = 'data' in split.part && split.part.data instanceof Uint8Array;
    if (usesPool && !isHeld && group.length < MOST_TASK_SPLITS && bytes + split.bytes < share) continue;
    yield { splits: group, number, isTask: usesPool };
    [group, bytes, number] = [[], 0, number + group.length];
  }
  if (group.length > 0) yield { splits: group, number, isTask: usesPool };
}
