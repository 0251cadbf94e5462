// The command imports this before the engine, so it must import little.
import { statSync } from 'node:fs';
import type { RunOptions } from '../../options/types.js';
import { startAhead, threadCount } from './threads.js';

/** Files this large nearly always give the workers enough to do. */
const LARGE_INPUT_BYTES = 48 * 2 ** 20;

function measureFile(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    // The job says what is wrong with the path.
    return 0;
  }
}

/** Starts the workers if the files are large, so that they get ready while the job is being planned. */
export function warmPool(paths: readonly string[], options: RunOptions): void {
  let bytes = 0;
  for (const path of paths) bytes += bytes < LARGE_INPUT_BYTES ? measureFile(path) : 0;
  if (bytes >= LARGE_INPUT_BYTES && threadCount(options) > 1) startAhead(options);
}
