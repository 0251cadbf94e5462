import type { Evaluation } from '../engine/evaluation.js';
import type { Supervisor } from '../engine/supervisor.js';
import { RanksumError } from '../errors.js';
import { talliesFootprint } from '../partial/footprint.js';
import { addPartial, emptyPartial, type Partial } from '../partial/partial.js';
import { type Seam, type Split, settleSeam } from './io/index.js';
import type { OpenFiles } from './open-files.js';
import { inOrder } from './pool/in-order.js';
import type { Pool } from './pool/pool.js';
import { readTask } from './pool/read-task.js';
import { startPool, threadCount } from './pool/threads.js';

/** Less than this is decoded before the workers would have started. */
const POOL_BYTES = 6 * 2 ** 20;

/** Fills one evaluation for each model. `inspect` sees each split's partials before they are merged. */
export async function readFiles(
  { read, wiring, shape, totalBytes, splits }: OpenFiles,
  evaluations: Evaluation[],
  supervisor: Supervisor,
  inspect?: (partials: Partial[]) => void,
): Promise<void> {
  const [{ run }] = evaluations;
  const contents = evaluations.map((evaluation) => evaluation.contentsFor(shape, 'INVALID_OPTION'));
  const job = { options: read, wiring, needs: contents[0].needs };
  const threads = threadCount(run);
  let pool: Promise<Pool> | undefined;
  let planned = 0;

  const start = async (split: Split): Promise<{ split: Split; partials?: Partial[]; seam?: Seam }> => {
    planned += split.bytes;
    // Compressed input is small and slow, so a second large split is as good a sign as the total.
    if (threads > 1 && ((totalBytes ?? planned) > POOL_BYTES || planned > Math.max(split.bytes, POOL_BYTES / 4)))
      pool ??= startPool(run);
    if (!pool) return { split };
    try {
      return { split, ...(await (await pool).run('read', { ...job, split })) };
    } catch (error) {
      if (error instanceof RanksumError && error.code !== 'WORKER_FAILED') return { split };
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

  let [rows, bytes] = [0, 0];
  let after: Seam | undefined;
  for await (const done of inOrder(soundSplits(), threads > 1 ? threads + 2 : 1, start)) {
    // Only this thread knows the labels of earlier splits and where the last one ended, so a fault is found again here, with its line.
    const seen = contents[0].partial.labels;
    const agrees = done.partials && labelsAgree(contents[0].partial, done.partials[0], job.needs);
    const settled = agrees ? settleSeam(after, done.split, done.seam) : 'again';
    const again = settled === 'again' ? await readTask({ ...job, split: { ...done.split, after }, seen }) : undefined;
    const partials = again?.partials ?? (done.partials as Partial[]);
    after = settled === 'again' ? again?.seam : settled;
    inspect?.(partials);
    for (const [model, evaluation] of evaluations.entries()) {
      const staged = emptyPartial(job.needs, contents[model].partial);
      addPartial(staged, partials[model], job.needs);
      evaluation.storage.count(talliesFootprint(staged));
      await supervisor.pacer.run(evaluation.commit(contents[model], staged));
    }
    rows += partials[0].overall.rows + partials[0].droppedRows;
    bytes += done.split.bytes;
    supervisor.read(rows, totalBytes ? bytes / totalBytes : undefined);
    await supervisor.pacer.pause();
  }
  if (planFaults.length > 0) throw planFaults[0];
}

function labelsAgree(known: Partial, added: Partial, { positive = '1' }: { positive?: string }): boolean {
  return new Set([positive, ...known.labels.binary, ...added.labels.binary]).size <= 2;
}
