// Takes the batches of splits to a sink. This runs on any thread.
import { RanksumError, relocate } from '../../errors.js';
import { Spares } from '../../kernel/spares.js';
import type { Pacer } from '../../work.js';
import { type FileBatch, type ReadOptions, readSplit, type Seam, type Split } from '../io/index.js';
import { Scratch } from '../io/scratch.js';

export interface Sink {
  /** Is told each split's place among all splits, before its rows are added. */
  startSplit?(number: number): void;
  /** The next batch may reuse the memory of this one's keys. */
  add(batch: FileBatch): unknown;
}

/** Consecutive splits, for one task of the pool. */
export interface SplitTask {
  splits: Split[];
  /** The first one's place among all splits. */
  number: number;
  options: ReadOptions;
}

/** A task's result has this, besides what its sink has gathered. */
export interface Scanned {
  /** How each split ended. */
  seams: (Seam | undefined)[];
}

const scratches = new Spares(() => new Scratch());

/** Gives how the split ended. */
export async function scanSplit(split: Split, options: ReadOptions, sink: Sink): Promise<Seam | undefined> {
  const scratch = scratches.take();
  let seam: Seam | undefined;
  async function* batches(): AsyncIterable<FileBatch> {
    seam = yield* readSplit(split, { ...options, scratch });
  }
  try {
    for await (const batch of batches()) if (batch.rows > 0) await sink.add(batch);
    return seam;
  } catch (error) {
    const isOfFile = error instanceof RanksumError && error.code !== 'LIMIT_EXCEEDED' && !error.file && !error.option;
    throw isOfFile ? relocate(error, { file: split.file }) : error;
  } finally {
    scratches.give([scratch]);
  }
}

export async function scanSplits({ splits, number, options }: SplitTask, sink: Sink, pacer: Pacer): Promise<Scanned> {
  const seams: Scanned['seams'] = [];
  for (const split of splits) {
    sink.startSplit?.(number + seams.length);
    seams.push(await scanSplit(split, options, sink));
    await pacer.pause();
  }
  return { seams };
}
