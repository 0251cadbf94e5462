// Decides which splits go to the workers, and keeps their results in order.
import { RanksumError } from '../../errors.js';
import { inOrder } from '../../in-order.js';
import type { RunOptions } from '../../options/types.js';
import type { Split } from '../io/index.js';
import type { Pool } from '../pool/pool.js';
import { startPool, threadCount } from '../pool/threads.js';
import type { OpenFiles } from './types.js';

/** The other threads must take over this much `work` to make up for starting and for compiling their code. */
const POOL_WORK = 100 * 2 ** 20;
/** A caller who names `threads` is taken to want them started. */
const WANTED_POOL_WORK = 6 * 2 ** 20;
const SPLIT_WORK = 2 ** 14;

/** A longer task would keep the workers waiting for its splits to be planned, and an abort for its end. */
const MOST_TASK_SPLITS = 32;

/** Consecutive splits, with what a worker made of them. Without that, this thread has to read them. */
interface Started<Read> {
  splits: Split[];
  /** The first one's place among all splits. */
  number: number;
  read?: Read;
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

/** Splits in a row, and whether they are a task for the pool. */
type Group = [splits: Split[], isTask: boolean];

/**
 * Groups splits into tasks, once those so far foretell enough work. A task's tallies cost something for each slice,
 * there and again when they are merged, so tasks start long. They shrink with what is left, so that the threads end
 * together. Nothing here depends on the clock, so a job adds its rows in the same order every time.
 */
async function* groupSplits(
  splits: AsyncIterable<Split>,
  totalBytes: number | undefined,
  run: RunOptions,
  mostBytes: (first: Split) => number,
): AsyncIterable<Group> {
  const threads = threadCount(run);
  const leastWork = run.threads === undefined || threads === 1 ? POOL_WORK / (1 - 1 / threads) : WANTED_POOL_WORK;
  let group: Split[] = [];
  let [plannedBytes, plannedWork, bytes, usesPool] = [0, 0, 0, false];
  for await (const split of splits) {
    plannedBytes += split.bytes;
    plannedWork += work(split);
    const left = (totalBytes ?? 0) - plannedBytes;
    // A pipe is supposed to go on for some times as long as it has.
    const workLeft = totalBytes === undefined ? 4 * plannedWork : (plannedWork * left) / plannedBytes;
    usesPool ||= workLeft > 0 && work(split) + workLeft > leastWork;
    // The workers start while the first task is being planned.
    if (usesPool && group.length === 0) await startPool(run);
    group.push(split);
    bytes += split.bytes;
    const share = Math.min(Math.max((left + bytes) / 2, (totalBytes ?? 0) / 8) / threads, mostBytes(group[0]));
    // A stream's split is in memory already, and must not wait there.
    const isHeld = 'data' in split.part && split.part.data instanceof Uint8Array;
    if (usesPool && !isHeld && group.length < MOST_TASK_SPLITS && bytes + split.bytes < share) continue;
    yield [group, usesPool];
    [group, bytes] = [[], 0];
  }
  if (group.length > 0) yield [group, usesPool];
}

/** The splits in order, with what the pool made of them, where the input is large enough for it. */
export async function* startedSplits<Read>(
  { splits, totalBytes }: OpenFiles,
  run: RunOptions,
  mostTaskBytes: (first: Split) => number,
  task: (pool: Pool, splits: Split[], number: number) => Promise<Read> | undefined,
): AsyncGenerator<Started<Read>> {
  let started = 0;

  const start = async ([group, isTask]: Group): Promise<Started<Read>> => {
    const number = started;
    started += group.length;
    if (!isTask) return { splits: group, number };
    try {
      return { splits: group, number, read: await task(await startPool(run), group, number) };
    } catch (error) {
      // A task does not know the lines and the labels before its splits, so they are read again, to place the fault.
      if (error instanceof RanksumError && error.code !== 'WORKER_FAILED') return { splits: group, number };
      throw error;
    }
  };

  // Planning runs ahead of the workers. Its fault waits for theirs, so that any number of threads reports the same one.
  const planFaults: unknown[] = [];
  async function* soundSplits(): AsyncIterable<Split> {
    try {
      yield* splits;
    } catch (error) {
      run.signal?.throwIfAborted();
      planFaults.push(error);
    }
  }

  yield* inOrder(groupSplits(soundSplits(), totalBytes, run, mostTaskBytes), splitsAhead(run), start);
  if (planFaults.length > 0) throw planFaults[0];
}
