// The process's memory: how much a job may take, and collecting garbage to stay within that.
import { totalmem } from 'node:os';
import { getHeapStatistics } from 'node:v8';

let defaultLimit: number | undefined;

/** The memory limit where the caller sets none: half of the machine's, or of its container's. */
export function defaultMemoryLimit(): number {
  // Asking the system takes as long as a report on a thousand rows.
  defaultLimit ??= Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
  return defaultLimit;
}

/** A process that is no further than this past its limit is left alone. */
const SLACK_BYTES = 32 * 2 ** 20;
/** A collection takes time in proportion to what is live, the caller's own data included, so it waits for this much more. */
const LEAST_GROWTH_BYTES = 40 * 2 ** 20;
const LEAST_GROWTH_SHARE = 0.125;
const LOOK_MILLISECONDS = 20;

let lastLook = 0;
/** The least that has been in use since the last collection. */
let live = 0;

function bytesInUse(): number {
  const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
  return heap + external;
}

/**
 * V8 lets garbage grow to several times what is live, and knows nothing of a job's limit. So this collects once the
 * process has passed the limit, if it has `gc`, as under `node --expose-gc`.
 */
export function collectPast(limit: number): void {
  if (!globalThis.gc || performance.now() - lastLook < LOOK_MILLISECONDS) return;
  lastLook = performance.now();
  const used = bytesInUse();
  live = Math.min(live, used);
  if (used - live < Math.max(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * live)) return;
  if (process.memoryUsage.rss() < limit + SLACK_BYTES) return;
  globalThis.gc();
  live = bytesInUse();
}
