import type { Evaluation } from '../engine/evaluation.js';
import { addBatch, rulesOf } from '../engine/named-input.js';
import type { Supervisor } from '../engine/supervisor.js';
import type { WiredJob } from '../engine/wiring.js';
import { RanksumError } from '../errors.js';
import { inOrder } from '../in-order.js';
import { joinLabels, weighedRows } from '../partial/tally.js';
import { type ReadOptions, type Seam, type Split, settleSeam } from './io/index.js';
import { eachBatch, firstRowOf, type SplitTallies } from './pool/read-task.js';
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
interface Started {
  split: Split;
  number: number;
  read?: SplitTallies;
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

/** Adds the files' rows to an evaluation. Workers read splits ahead, and their tallies are taken in order. */
export async function readFiles(
  { splits, totalBytes, options }: OpenFiles,
  wired: WiredJob,
  evaluation: Evaluation,
  supervisor: Supervisor,
): Promise<void> {
  const { run, storage } = evaluation;
  const { pacer } = supervisor;
  const threads = threadCount(run);
  const ahead = threads > 1 ? threads + 2 : 1;
  // Shared memory is slow to be collected, so it is only for rows that are never going to spill.
  const rules = rulesOf(wired, evaluation, totalBytes !== undefined && 16 * totalBytes < storage.limit);
  let [planned, started, usesPool] = [0, 0, false];

  const start = async (split: Split): Promise<Started> => {
    const number = started++;
    planned += split.bytes;
    // Compressed input is small and slow, so a second large split is as good a sign as the total.
    usesPool ||=
      threads > 1 && ((totalBytes ?? planned) > POOL_BYTES || planned > Math.max(split.bytes, POOL_BYTES / 4));
    if (!usesPool || storage.isCrowded) return { split, number };
    try {
      const job = { split, number, options, rules, mostBytes: storage.limit / (2 * ahead) };
      return { split, number, read: await (await startPool(run)).run('read', job) };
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

  const readHere = (split: Split, number: number): Promise<Seam | undefined> => {
    const firstRows = wired.layout.agendas.map(
      (_, index) => firstRowOf(number) - (evaluation.tallies[index] ? weighedRows(evaluation.tallies[index]) : 0),
    );
    return eachBatch(split, options, (batch) => pacer.run(addBatch(evaluation, wired, batch, firstRows)));
  };

  let seam: Seam | undefined;
  let bytes = 0;
  for await (const { split, number, read } of inOrder(soundSplits(), ahead, start)) {
    const settled = read && labelsAgree(evaluation, read) ? settleSeam(seam, split, read.seam) : 'again';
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
  if (planFaults.length > 0) throw planFaults[0];
}
