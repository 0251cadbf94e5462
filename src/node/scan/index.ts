// Scans an input's splits. Workers read ahead, and what they gather is taken in order, so that neither a result nor an
// error depends on the threads.
import { RanksumError } from '../../errors.js';
import { inOrder } from '../../in-order.js';
import type { RunOptions } from '../../options/types.js';
import { type Seam, type Split, settleSeam } from '../io/index.js';
import { releaseBlock } from '../io/text/blocks.js';
import type { Pool } from '../pool/pool.js';
import { startPool } from '../pool/threads.js';
import { groupSplits, type OpenFiles, type SplitGroup, splitsAhead } from './schedule.js';
import { type Scanned, type Sink, type SplitTask, scanSplit } from './split.js';

export type { OpenFiles };

/** A sink on the calling thread, which can also have a task read splits for it. */
export interface FileSink<Result extends Scanned> extends Sink {
  /** Lets a task have several splits, up to this many bytes of the input. Otherwise each has one. */
  mostTaskBytes?(first: Split): number;
  /** Starts the task, unless this thread had better read its splits. */
  delegate(pool: Pool, task: SplitTask): Promise<Result> | undefined;
  /** If it does not, this thread reads the splits again, and so finds the fault at its row. */
  accepts?(result: Result): boolean;
  /** A task that guessed where its split began counted lines from there, so `linesBefore` is to be added to them. */
  merge(result: Result, linesBefore: number): unknown;
}

/** `onSplits` is called after each split or task, with the share of the input that has been read, if its size is known. */
export async function scanFiles<Result extends Scanned>(
  { splits: planned, options, totalBytes }: OpenFiles,
  sink: FileSink<Result>,
  run: RunOptions,
  onSplits: (share: number | undefined) => unknown,
): Promise<void> {
  // Planning runs ahead of the workers. Its fault waits for theirs, so that any number of threads reports the same one.
  const planFaults: unknown[] = [];
  async function* soundSplits(): AsyncIterable<Split> {
    try {
      yield* planned;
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
  let bytes = 0;
  function finish(splits: readonly Split[]): unknown {
    for (const split of splits) {
      bytes += split.bytes;
      if ('stop' in split.part) releaseBlock(split.part);
    }
    return onSplits(totalBytes ? bytes / totalBytes : undefined);
  }

  const groups = groupSplits(soundSplits(), totalBytes, run, (first) => sink.mostTaskBytes?.(first) ?? 0);
  for await (const [splits, number, result] of inOrder(groups, splitsAhead(run), start)) {
    let settled: ReturnType<typeof settleSeam> = seam;
    for (const reached of result?.seams ?? []) if (settled !== 'again') settled = settleSeam(settled, reached);
    if (result && settled !== 'again' && sink.accepts?.(result) !== false) {
      sink.startSplit?.(number);
      await sink.merge(result, result.seams[0]?.guess ? (seam as Seam).line : 0);
      seam = settled;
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
