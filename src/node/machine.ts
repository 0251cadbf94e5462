import { totalmem } from 'node:os';

let limit: number | undefined;

/** The memory limit where the caller sets none: half of the machine's, or of its container's. */
export function defaultMemoryLimit(): number {
  // Asking the system takes as long as a report on a thousand rows.
  limit ??= Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
  return limit;
}
