// Decides which splits go to the workers, and keeps their results in order.
import { RanksumError } from '../../errors.js';
import { inOrder } from '../../in-order.js';
import type { RunOptions } from '../../options/types.js';
import type { Split } from '../io/index.js';
import type { Pool } from '../pool/pool.js';
import { startPool, threadCount } from '../pool/threads.js';
import type { OpenFiles } from './types.js';

/** Less than this is decoded before the workers would have started. */
const POOL_BYTES = 6 * 2 ** 20;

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
  return threadCount(run) > 1 ? threadCount(run) + 2 : 1;
}

/**
 * Groups splits into tasks. A worker's tallies cost something for each slice, there and again when they are merged, so
 * tasks start long. They shrink with what is left, so that the threads end together.
 */
async function* groupSplits(
  splits: AsyncIterable<Split>,
  totalBytes: number,
  threads: number,
  mostBytes: (first: Split) => number,
): AsyncIterable<Split[]> {
  let group: Split[] = [];
  let [left, bytes] = [totalBytes, 0];
  for await (const split of splits) {
    group.push(split);
    bytes += split.bytes;
    const share = Math.max(left / 1.5, totalBytes / 6) / threads;
    // A stream's split is in memory already, and must not wait there.
    const isHeld = 'data' in split.part && split.part.data instanceof Uint8Array;
    if (!isHeld && group.length < MOST_TASK_SPLITS && bytes + split.bytes < Math.min(share, mostBytes(group[0])))
      continue;
    yield group;
    [group, left, bytes] = [[], left - bytes, 0];
  }
  if (group.length > 0) yield group;
}

/** The splits in order, with what workers made of them, where the input is large enough for workers. */
export async function* startedSplits<Read>(
  { splits, totalBytes }: OpenFiles,
  run: RunOptions,
  mostTaskBytes: (first: Split) => number,
  task: (pool: Pool, splits: Split[], number: number) => Promise<Read> | undefined,
): AsyncGenerator<Started<Read>> {
  const threads = threadCount(run);
  let [planned, started, usesPool] = [0, 0, false];

  const start = async (group: Split[]): Promise<Started<Read>> => {
    const number = started;
    const bytes = group.reduce((sum, split) => sum + split.bytes, 0);
    started += group.length;
    planned += bytes;
    // Compressed input is small and slow, so a second large split is as good a sign as the total.
    usesPool ||= threads > 1 && ((totalBytes ?? planned) > POOL_BYTES || planned > Math.max(bytes, POOL_BYTES / 4));
    if (!usesPool) return { splits: group, number };
    try {
      return { splits: group, number, read: await task(await startPool(run), group, number) };
    } catch (error) {
      // Only this thread knows the lines and the labels before a split, so it finds a fault again, in its place.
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

  const groupedBytes = threads > 1 && totalBytes !== undefined && totalBytes > POOL_BYTES ? totalBytes : 0;
  yield* inOrder(groupSplits(soundSplits(), groupedBytes, threads, mostTaskBytes), splitsAhead(run), start);
  if (planFaults.length > 0) throw planFaults[0];
}
