import { availableParallelism } from 'node:os';
import { countRows, layoutOf, type ScoreRows } from '../kernel/layout.js';
import type { RunOptions } from '../options.js';
import type { Pool } from './pool.js';

/** What a worker needs for itself and for the batch that it decodes. */
const WORKER_BYTES = 192 * 2 ** 20;
/** More workers than this wait on the main thread, which feeds them. */
const MOST_DEFAULT_THREADS = 16;

// The cost of a sort is in bytes of records, twice over where their bins are read.
/** Below this cost, passing the rows to running workers takes more time than it saves. */
const WARM_POOL_COST = 2 ** 25;
/** Sorts of this cost on one thread lose as much time as starting the workers and their memory takes. */
const COLD_POOL_COST = 2 ** 29;

let loaded: typeof Pool | undefined;
/** Sorts that running workers would have done faster. Once they would have paid for the start, it is made. */
let forgoneCost = 0;

export function threadCount({ threads, memoryLimit = Infinity }: RunOptions): number {
  const wanted = threads ?? Math.min(MOST_DEFAULT_THREADS, availableParallelism());
  return Math.max(1, Math.min(wanted, Math.floor(memoryLimit / WORKER_BYTES)));
}

export async function startPool(options: RunOptions): Promise<Pool> {
  loaded ??= (await import('./pool.js')).Pool;
  return loaded.of(threadCount(options));
}

/** Whether to sort these rows on the pool. A caller who names `threads` is taken to want it started. */
export function paysToSort(chunks: readonly ScoreRows[], readsBins: boolean, options: RunOptions): boolean {
  const cost = countRows(chunks) * layoutOf(chunks).recordBytes * (readsBins ? 2 : 1);
  if (cost < WARM_POOL_COST || threadCount(options) === 1) return false;
  if (options.threads !== undefined || loaded?.isRunning(threadCount(options))) return true;
  forgoneCost += cost;
  if (forgoneCost < COLD_POOL_COST) return false;
  forgoneCost = 0;
  return true;
}
