import { availableParallelism } from 'node:os';
import type { RunOptions } from '../options.js';
import type { Pool } from './pool.js';

/** What a worker needs for itself and for the batch that it decodes. */
const WORKER_BYTES = 192 * 2 ** 20;
/** More workers than this wait on the main thread, which feeds them. */
const MOST_DEFAULT_THREADS = 16;

/** Below this many rows, passing them to running workers costs more than it saves. */
const WARM_POOL_ROWS = 2 ** 21;
/** Sorting this many rows on one thread loses as much time as starting the workers takes. */
const COLD_POOL_ROWS = 40e6;

let loaded: typeof Pool | undefined;
/** Rows that running workers would have sorted faster. Once they would have paid for the start, it is made. */
let forgoneRows = 0;

export function threadCount({ threads, memoryLimit = Infinity }: RunOptions): number {
  const wanted = threads ?? Math.min(MOST_DEFAULT_THREADS, availableParallelism());
  return Math.max(1, Math.min(wanted, Math.floor(memoryLimit / WORKER_BYTES)));
}

export async function startPool(options: RunOptions): Promise<Pool> {
  loaded ??= (await import('./pool.js')).Pool;
  return loaded.of(threadCount(options));
}

/** Whether to sort this many rows on the pool. A caller who names `threads` is taken to want it started. */
export function paysToSort(rows: number, options: RunOptions): boolean {
  if (rows < WARM_POOL_ROWS || threadCount(options) === 1) return false;
  if (options.threads !== undefined || loaded?.isRunning(threadCount(options))) return true;
  forgoneRows += rows;
  if (forgoneRows < COLD_POOL_ROWS) return false;
  forgoneRows = 0;
  return true;
}
