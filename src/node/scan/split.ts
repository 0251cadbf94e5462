// Scans splits. This runs on any thread.

import { RanksumError, relocate } from '../../errors.js';
import { Spares } from '../../kernel/spares.js';
import { type RowStep, scan } from '../../run/scan.js';
import type { Pacer } from '../../work.js';
import { type FileBatch, type ReadOptions, readSplit, type Seam, type Split } from '../io/index.js';
import { Scratch } from '../io/scratch.js';
import type { FileSink, Gatherer, Remote } from './types.js';

/** A batch as plain data. */
export type DecodedBatch = Omit<FileBatch, 'placeOf'>;

/** Takes a split's batches as they are, for steps or a sink that only the calling thread can run. */
function gatherBatches(): FileSink & Gatherer<DecodedBatch[]> {
  const batches: DecodedBatch[] = [];
  return {
    keepsKeys: true,
    add: ({ placeOf: _placeOf, ...batch }: FileBatch) => batches.push(batch),
    result: () => batches,
  };
}

/** Every step and sink that a worker can make. Each is loaded when a job first needs it. */
const GATHERERS: Record<Remote['name'], () => Promise<(data: never) => Gatherer<unknown>>> = {
  batches: async () => gatherBatches,
  tallies: async () => (await import('./tallies.js')).gatherTallies,
  pieces: async () => (await import('../join/pieces.js')).gatherPieces,
  partners: async () => (await import('../join/look-up.js')).gatherPartners,
};

export interface SplitTask {
  /** Consecutive ones. */
  splits: Split[];
  /** The first one's place among all splits. */
  number: number;
  options: ReadOptions;
  steps: Remote[];
  sink: Remote;
}

export interface SplitResult {
  steps: unknown[];
  sink: unknown;
  /** How each split ended. */
  seams: (Seam | undefined)[];
}

const scratches = new Spares(() => new Scratch());

/** Gives how the split ended. */
export async function scanSplit(
  split: Split,
  options: ReadOptions,
  steps: readonly RowStep[],
  sink: FileSink,
): Promise<Seam | undefined> {
  const scratch = sink.keepsKeys ? undefined : scratches.take();
  let seam: Seam | undefined;
  async function* batches(): AsyncIterable<FileBatch> {
    seam = yield* readSplit(split, { ...options, scratch });
  }
  try {
    await scan(batches(), steps, sink);
    return seam;
  } catch (error) {
    const hasNoPlace =
      error instanceof RanksumError &&
      error.file === undefined &&
      error.code !== 'LIMIT_EXCEEDED' &&
      error.option === undefined;
    throw hasNoPlace ? relocate(error, { file: split.file }) : error;
  } finally {
    if (scratch) scratches.give([scratch]);
  }
}

async function makeGatherer<Kind>({ name, data }: Remote): Promise<Kind & Gatherer<unknown>> {
  return (await GATHERERS[name]())(data as never) as Kind & Gatherer<unknown>;
}

export async function runSplitTask(task: SplitTask, pacer: Pacer): Promise<SplitResult> {
  const steps = await Promise.all(task.steps.map(makeGatherer<RowStep>));
  const sink = await makeGatherer<FileSink>(task.sink);
  const paced: FileSink = {
    keepsKeys: sink.keepsKeys,
    async add(batch) {
      await sink.add(batch);
      await pacer.pause();
    },
  };
  const seams: SplitResult['seams'] = [];
  for (const split of task.splits) {
    sink.startSplit?.(task.number + seams.length);
    seams.push(await scanSplit(split, task.options, steps, paced));
  }
  return { steps: steps.map((step) => step.result()), sink: sink.result(), seams };
}
