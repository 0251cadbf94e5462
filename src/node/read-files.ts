import type { BatchRules } from '../engine/batches.js';
import type { Evaluation } from '../engine/evaluation.js';
import { addBatch, rulesOf } from '../engine/named-input.js';
import type { Supervisor } from '../engine/supervisor.js';
import type { WiredJob } from '../engine/wiring.js';
import { RanksumError } from '../errors.js';
import { inOrder } from '../in-order.js';
import type { RunOptions } from '../options/types.js';
import { joinLabels, weighedRows } from '../partial/tally.js';
import { type ReadOptions, type Seam, type Split, settleSeam } from './io/index.js';
import type { Pool } from './pool/pool.js';
import { eachLentBatch, firstRowOf, type SplitTallies } from './pool/read-task.js';
import { startPool, threadCount } from './pool/threads.js';

export interface OpenFiles {
  splits: AsyncIterable<Split>;
  /** Undefined where an input is a pipe. */
  totalBytes: number | undefined;
  options: ReadOptions;
}

/** Less than this is decoded before the workers would have started. */
const POOL_BYTES = 6 * 2 ** 20;

/** A split, with what a worker made of it. Without that, this thread has to read it. */
interface Started<Read> {
  split: Split;
  number: number;
  read?: Read;
}

/** Whether a worker's labels can join those of earlier splits. It did not know them. */
function labelsAgree({ tallies, layout }: Evaluation, { tallies: added }: SplitTallies): boolean {
  try {
    for (const [index, tally] of added.entries())
      if (layout) joinLabels(tallies[index].labels, tally.labels, layout.agendas[index].recipe);
    return true;
  } catch {
    return false;
  }
}

function splitsAhead(run: RunOptions): number {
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

/** What `addBatch` needs to number the rows of a split as a worker would. */
export function firstRowsOf(number: number, { layout }: WiredJob, { tallies }: Evaluation): number[] {
  return layout.agendas.map((_, index) => firstRowOf(number) - (tallies[index] ? weighedRows(tallies[index]) : 0));
}

/** How many times its size a file's rows may take in memory. Plain text spends several bytes on each value already. */
function mostGrowthOf(file: string): number {
  return /\.(csv|tsv|jsonl?|ndjson)$/i.test(file) ? 4 : 16;
}

/** Adds the files' rows to an evaluation. Workers read splits ahead, and their tallies are taken in order. */
export async function readFiles(
  files: OpenFiles,
  wired: WiredJob,
  evaluation: Evaluation,
  supervisor: Supervisor,
): Promise<void> {
  const { totalBytes, options } = files;
  const { run, storage } = evaluation;
  const { pacer } = supervisor;
  const rules = rulesOf(wired, evaluation);
  // Shared memory is slow to be collected, so it is only for rows that are never going to spill.
  const rulesFor = ({ file }: Split): BatchRules => ({
    ...rules,
    shared: totalBytes !== undefined && mostGrowthOf(file) * totalBytes < storage.limit,
  });
  const mostBytes = storage.limit / (2 * splitsAhead(run));
  // A worker gives up on a split that would take more than its share, and this thread reads it.
  rules.memoryLimit = 2 * mostBytes;
  const splits = startedSplits(files, run, (pool, split, number) =>
    storage.isCrowded ? undefined : pool.run('read', { split, number, options, rules: rulesFor(split), mostBytes }),
  );

  const readHere = (split: Split, number: number): Promise<Seam | undefined> => {
    const firstRows = firstRowsOf(number, wired, evaluation);
    return eachLentBatch(split, options, (batch) => pacer.run(addBatch(evaluation, wired, batch, firstRows)));
  };

  let seam: Seam | undefined;
  let bytes = 0;
  for await (const { split, number, read } of splits) {
    const settled = read && labelsAgree(evaluation, read) ? settleSeam(seam, read.seam) : 'again';
    if (settled === 'again') {
      seam = await readHere({ ...split, after: seam }, number);
    } else {
      seam = settled;
      if (read?.tallies.length) await pacer.run(evaluation.add(read.tallies, wired.layout));
    }
    bytes += split.bytes;
    supervisor.read(evaluation.rowsRead, totalBytes ? bytes / totalBytes : undefined);
    await pacer.pause();
  }
}
