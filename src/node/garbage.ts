// V8 lets garbage grow to several times what is live, and knows nothing of a job's limit.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** A process that is no further than this past its limit is left alone. */
const SLACK_BYTES = 32 * 2 ** 20;
/** A collection takes time in proportion to what is live, the caller's own data included, so it waits for this much more. */
const LEAST_GROWTH_BYTES = 40 * 2 ** 20;
const LEAST_GROWTH_SHARE = 0.125;
const LOOK_MILLISECONDS = 20;

let collect: (() => void) | undefined;
let lastLook = 0;
/** The least that has been in use since the last collection. */
let live = 0;

function bytesInUse(): number {
  const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
  return heap + external;
}

/** V8 gives its collector only to a context that is made while the flag is set. */
function openCollector(): () => void {
  setFlagsFromString('--expose-gc');
  const collector = runInNewContext('gc');
  setFlagsFromString('--no-expose-gc');
  return collector;
}

/** Collects this thread's garbage if the process has passed the limit. Otherwise it costs next to nothing. */
export function collectPast(limit: number): void {
  if (performance.now() - lastLook < LOOK_MILLISECONDS) return;
  lastLook = performance.now();
  const used = bytesInUse();
  live = Math.min(live, used);
  if (used - live < Math.max(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * live)) return;
  if (process.memoryUsage.rss() < limit + SLACK_BYTES) return;
  collect ??= globalThis.gc ?? openCollector();
  collect();
  live = bytesInUse();
}
