// V8 lets garbage grow to several times what is live, and knows nothing of a job's limit.
import { getHeapStatistics } from 'node:v8';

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

/** Collects this thread's garbage if the process has passed the limit and has `gc`, as under `node --expose-gc`. */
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
