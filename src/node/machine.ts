import { totalmem } from 'node:os';

/** The memory limit where the caller sets none: half of the machine's, or of its container's. */
export function defaultMemoryLimit(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
}
