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

/** A split, with what a worker made of it. Without that, this thread has to read it. */
interface Started<Read> {
  split: Split;
  number: number;
  read?: Read;
}

export function splitsAhead(run: RunOptions): number {
  return threadCount(run) > 1 ? threadCount(run) + 2 : 1;
}

/** The splits in order, each with what a worker made of it, where the input is large enough for workers. */
export async function* startedSplits<Read>(
  { splits, totalBytes }: OpenFiles,
  run: RunOptions,
  task: (pool: Pool, split: Split, number: number) => Promise<Read> | undefined,
): AsyncGenerator<Started<Read>> {
  const threads = threadCount(run);
  let [planned, started, usesPool] = [0, 0, false];

  const start = async (split: Split): Promise<Started<Read>> => {
    const number = started++;
    planned += split.bytes;
    // Compressed input is small and slow, so a second large split is as good a sign as the total.
    usesPool ||=
      threads > 1 && ((totalBytes ?? planned) > POOL_BYTES || planned > Math.max(split.bytes, POOL_BYTES / 4));
    if (!usesPool) return { split, number };
    try {
      return { split, number, read: await task(await startPool(run), split, number) };
    } catch (error) {
      // Only this thread knows the lines and the labels before a split, so it finds a fault again, in its place.
      if (error instanceof RanksumError && error.code !== 'WORKER_FAILED') return { split, number };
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

  yield* inOrder(soundSplits(), splitsAhead(run), start);
  if (planFaults.length > 0) throw planFaults[0];
}
