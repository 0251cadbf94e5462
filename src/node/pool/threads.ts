// How many threads a job has, and which work repays them. The command loads this before the engine, so it imports little.
import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { chooseLayout, countRows, type ScoreRows } from '../../kernel/sort/layout.js';
import type { RunOptions } from '../../options/types.js';
import type { Workers } from '../../read/platform.js';
import { defaultMemoryLimit } from '../memory.js';
import { Pool } from './pool.js';
import { findWorkerFile } from './worker-file.js';

/** What a worker needs for itself and for the batch that it decodes. */
const WORKER_BYTES = 192 * 2 ** 20;
/** More workers than this wait on the main thread, which feeds them. */
const MOST_DEFAULT_THREADS = 16;
/** Files this large nearly always give the workers enough to do. */
const LARGE_INPUT_BYTES = 48 * 2 ** 20;
/** Reading this many rows takes about as long as starting the workers, and an eighth of it as handing them over. */
const COLD_POOL_ROWS = 2 ** 22;

// The cost of a sort is in bytes of records, twice over where their bins are read.
/** Below this cost, passing the rows to running workers takes more time than it saves. */
const WARM_POOL_COST = 2 ** 25;
/** From this cost on, the workers save about as much time as starting them takes. */
const COLD_POOL_COST = 2 ** 27;

let cores: number | undefined;

export function threadCount({ threads, memoryLimit }: RunOptions): number {
  if (threads === 1 || !findWorkerFile()) return 1;
  // A caller who names the threads and no limit is taken at their word.
  const byDefault = threads === undefined ? defaultMemoryLimit() : Infinity;
  // Workers get half of a limit, beside the rows. The default limit leaves them the other half of the memory.
  const room = memoryLimit === undefined ? byDefault : memoryLimit / 2;
  cores ??= availableParallelism();
  const wanted = threads ?? Math.min(MOST_DEFAULT_THREADS, cores);
  return Math.max(1, Math.min(wanted, Math.floor(room / WORKER_BYTES)));
}

export function startPool(options: RunOptions): Pool {
  return Pool.of(threadCount(options));
}

function measureFile(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    // The job says what is wrong with the path.
    return 0;
  }
}

let isStartedAhead = false;

/** Starts the workers if the files are large, so that they get ready while the job is being planned. */
export function warmPool(paths: readonly string[], options: RunOptions): void {
  let bytes = 0;
  for (const path of paths) bytes += bytes < LARGE_INPUT_BYTES ? measureFile(path) : 0;
  isStartedAhead = bytes >= LARGE_INPUT_BYTES && threadCount(options) > 1;
  if (isStartedAhead) startPool(options);
}

/** Whether starting the workers costs a job nothing more, so that even a short one reads its files on them. */
export function wantsPool(options: RunOptions): boolean {
  return threadCount(options) > 1 && (isStartedAhead || options.threads !== undefined);
}

/** Whether to sort these rows on the pool. A caller who names `threads` is taken to want it started. */
export function paysToSort(chunks: readonly ScoreRows[], readsBins: boolean, options: RunOptions): boolean {
  const { recordBytes, weighted } = chooseLayout(chunks);
  const cost = countRows(chunks) * recordBytes * (readsBins ? 2 : 1);
  if (cost < WARM_POOL_COST || threadCount(options) === 1) return false;
  if (cost >= COLD_POOL_COST || options.threads !== undefined) return true;
  // Counting pairs is so quick that, at these sizes, the pool's extra copies use up what a second core saves.
  return (readsBins || weighted) && Pool.isRunning(threadCount(options));
}

export function openWorkers(options: RunOptions): Workers | undefined {
  const threads = threadCount(options);
  if (threads === 1) return undefined;
  return {
    threads,
    repay: (rows) => rows >= COLD_POOL_ROWS / (options.threads !== undefined || Pool.isRunning(threads) ? 8 : 1),
    run: (name, input, transfer) => Pool.of(threads).run('remote', { name, input }, { transfer }),
    sweep(chunks, questions, onRows) {
      if (questions.folds || !paysToSort(chunks, questions.queries.length > 0, options)) return undefined;
      const [pool, { signal }] = [Pool.of(threads), options];
      return import('./sweep.js').then(({ sweepOnPool }) => sweepOnPool(pool, chunks, questions, { signal, onRows }));
    },
  };
}
