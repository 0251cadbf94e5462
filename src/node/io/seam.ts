import type { Seam } from './types.js';

/**
 * Joins a split that has been read to those before it. `before` is what this gave for the last split, and `reached` is
 * what `readSplit` returned. Gives `'again'` where the split began on a wrong guess, and must be read with `after`.
 */
export function settleSeam(before: Seam | undefined, reached: Seam | undefined): Seam | undefined | 'again' {
  if (reached?.guess === undefined) return reached;
  const { guess } = reached;
  if (before === undefined || before.offset !== guess.offset) return 'again';
  // The split took quotes as doubled at first. That was wrong if it passed a backslash after the file had turned to
  // escapes, or if it turned to escapes itself after an earlier value had kept its backslashes.
  if (before.hasEscapes ? guess.passedBackslash : before.keptBackslashes && reached.hasEscapes) return 'again';
  return {
    offset: reached.offset,
    line: before.line + reached.line,
    rest: reached.rest,
    hasEscapes: before.hasEscapes || reached.hasEscapes,
    keptBackslashes: before.keptBackslashes || reached.keptBackslashes,
  };
}
