// Scans an input's splits. Workers read ahead, and what they gather is taken in order, so that neither a result nor an
// error depends on the threads.
import { RanksumError } from '../../errors.js';
import { inOrder } from '../../in-order.js';
import type { RunOptions } from '../../options/types.js';
import { type Seam, type Split, settleSeam } from '../io/index.js';
import { releaseBlock } from '../io/text/blocks.js';
import type { Pool } from '../pool/pool.js';
import { startPool } from '../pool/threads.js';
import type { OpenFiles } from './input.js';
import { groupSplits, type SplitGroup, splitsAhead } from './schedule.js';
import { type Scanned, type Sink, type SplitTask, scanSplit } from './split.js';

/** A sink on the calling thread, which can also have a task read splits for it. */
export interface FileSink<Result extends Scanned> extends Sink {
  /** Whether it holds on to a batch's numbers, so that the next batch must not reuse their memory. */
  keepsNumbers?: boolean;
  /** Lets a task have several splits, up to this many bytes of the input. Otherwise each has one. */
  mostTaskBytes?(first: Split): number;
  /** Starts the task, unless this thread had better read its splits. */
  delegate(pool: Pool, task: SplitTask): Promise<Result> | undefined;
  /**
   * Takes a task's result, or declines it, and this thread then reads the splits again. A task that guessed where its split
   * began counted lines from there, so `linesBefore` is to be added to them.
   */
  merge(result: Result, linesBefore: number): Promise<boolean>;
}

/** `onSplits` is called after each split or task, with the share of the input that has been read, if its size is known. */
export async function scanFiles<Result extends Scanned>(
  files: OpenFiles,
  sink: FileSink<Result>,
  run: RunOptions,
  onSplits: (share: number | undefined) => unknown,
): Promise<void> {
  const options = { ...files.options, lendsNumbers: !sink.keepsNumbers };
  // Planning runs ahead of the workers. Its fault waits for theirs, so that any number of threads reports the same one.
  const planFaults: unknown[] = [];
  async function* soundSplits(): AsyncIterable<Split> {
    try {
      yield* files.splits;
    } catch (error) {
      run.signal?.throwIfAborted();
      planFaults.push(error);
    }
  }

  async function start({ splits, number, isTask }: SplitGroup): Promise<[Split[], number, Result?]> {
    try {
      return [splits, number, isTask ? await sink.delegate(startPool(run), { splits, number, options }) : undefined];
    } catch (error) {
      // A task does not know the lines and the labels before its splits, so they are read again, to place the fault.
      if (error instanceof RanksumError && error.code !== 'WORKER_FAILED') return [splits, number];
      throw error;
    }
  }

  let seam: Seam | undefined;
  async function merge(result: Result, number: number): Promise<boolean> {
    let settled: ReturnType<typeof settleSeam> = seam;
    for (const reached of result.seams) if (settled !== 'again') settled = settleSeam(settled, reached);
    if (settled === 'again') return false;
    sink.startSplit?.(number);
    const isMerged = await sink.merge(result, result.seams[0]?.guess ? (seam as Seam).line : 0);
    if (isMerged) seam = settled;
    return isMerged;
  }

  let bytes = 0;
  function finish(splits: readonly Split[]): unknown {
    for (const split of splits) {
      bytes += split.bytes;
      if ('stop' in split.part) releaseBlock(split.part);
    }
    return onSplits(files.totalBytes ? bytes / files.totalBytes : undefined);
  }

  const groups = groupSplits(soundSplits(), files.totalBytes, run, (first) => sink.mostTaskBytes?.(first) ?? 0);
  for await (const [splits, number, result] of inOrder(groups, splitsAhead(run), start)) {
    if (result && (await merge(result, number))) {
      await finish(splits);
      continue;
    }
    for (const [at, split] of splits.entries()) {
      sink.startSplit?.(number + at);
      seam = await scanSplit({ ...split, after: seam }, options, sink);
      await finish([split]);
    }
  }
  if (planFaults.length > 0) throw planFaults[0];
}
