import type { RunOptions } from '../options/types.js';
import { counted } from '../render/format.js';
import type { Progress } from '../results.js';

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

function formatProgress({ rows, fraction }: Progress): string {
  if (fraction === undefined) return counted(rows, 'row');
  const bar = '#'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
  return `[${bar}] ${String(Math.floor(fraction * 100)).padStart(3)}%  ${counted(rows, 'row')}`;
}

/** Runs a job under one line that redraws itself and is then wiped. Without a terminal, nothing is written. */
export async function withProgress<Result>(
  stream: NodeJS.WriteStream | undefined,
  job: (onProgress: RunOptions['onProgress']) => Promise<Result>,
): Promise<Result> {
  if (!stream || process.env.TERM === 'dumb') return job(undefined);
  let drawnAt = -Infinity;
  try {
    return await job((progress) => {
      if (performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      // A line that wrapped could not be redrawn.
      stream.write(CLEAR_LINE + formatProgress(progress).slice(0, (stream.columns || 80) - 1));
    });
  } finally {
    if (drawnAt > -Infinity) stream.write(CLEAR_LINE);
  }
}
