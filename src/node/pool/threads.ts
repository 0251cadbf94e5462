import { availableParallelism } from 'node:os';
import { chooseLayout, countRows, type ScoreRows } from '../../kernel/sort/layout.js';
import type { RunOptions } from '../../options/types.js';
import type { Workers } from '../../read/platform.js';
import { defaultMemoryLimit } from '../machine.js';
import type { Pool } from './pool.js';
import { findWorkerFile } from './worker-file.js';

/** What a worker needs for itself and for the batch that it decodes. */
const WORKER_BYTES = 192 * 2 ** 20;
/** More workers than this wait on the main thread, which feeds them. */
const MOST_DEFAULT_THREADS = 16;

// The cost of a sort is in bytes of records, twice over where their bins are read.
/** Below this cost, passing the rows to running workers takes more time than it saves. */
const WARM_POOL_COST = 2 ** 25;
/** From this cost on, the workers save about as much time as starting them takes. */
const COLD_POOL_COST = 2 ** 27;

let loaded: typeof Pool | undefined;

export function threadCount({ threads, memoryLimit }: RunOptions): number {
  if (threads === 1 || !findWorkerFile()) return 1;
  // A caller who names the threads and no limit is taken at their word.
  const byDefault = threads === undefined ? defaultMemoryLimit() : Infinity;
  // Workers get half of a limit, beside the rows. The default limit leaves them the other half of the memory.
  const room = memoryLimit === undefined ? byDefault : memoryLimit / 2;
  const wanted = threads ?? Math.min(MOST_DEFAULT_THREADS, availableParallelism());
  return Math.max(1, Math.min(wanted, Math.floor(room / WORKER_BYTES)));
}

export async function startPool(options: RunOptions): Promise<Pool> {
  loaded ??= (await import('./pool.js')).Pool;
  return loaded.of(threadCount(options));
}

function isPoolRunning(options: RunOptions): boolean {
  return loaded?.isRunning(threadCount(options)) === true;
}

export function closeIdlePools(): void {
  loaded?.closeIdle();
}

/** Whether to sort these rows on the pool. A caller who names `threads` is taken to want it started. */
export function paysToSort(chunks: readonly ScoreRows[], readsBins: boolean, options: RunOptions): boolean {
  const { recordBytes, weighted } = chooseLayout(chunks);
  const cost = countRows(chunks) * recordBytes * (readsBins ? 2 : 1);
  if (cost < WARM_POOL_COST || threadCount(options) === 1) return false;
  if (cost >= COLD_POOL_COST || options.threads !== undefined) return true;
  // Counting pairs is so quick that, at these sizes, the pool's extra copies use up what a second core saves.
  return (readsBins || weighted) && isPoolRunning(options);
}

/** Reading this many rows takes about as long as starting the workers, and an eighth of it as handing them over. */
const COLD_POOL_ROWS = 2 ** 22;

export function openWorkers(options: RunOptions): Workers | undefined {
  const threads = threadCount(options);
  if (threads === 1) return undefined;
  return {
    threads,
    repay: (rows) => rows >= COLD_POOL_ROWS / (options.threads !== undefined || isPoolRunning(options) ? 8 : 1),
    run: async (name, input, transfer) => (await startPool(options)).run('remote', { name, input }, { transfer }),
    sweep(chunks, questions, onRows) {
      if (!paysToSort(chunks, questions.queries.length > 0, options)) return undefined;
      return Promise.all([startPool(options), import('./sweep.js')]).then(([pool, { sweepOnPool }]) =>
        sweepOnPool(pool, chunks, questions, { signal: options.signal, onRows }),
      );
    },
  };
}
