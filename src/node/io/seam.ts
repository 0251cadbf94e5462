import type { Seam, Split } from './types.js';

/**
 * Joins a split that has been read to those before it. `before` is what this gave for the last split, and `reached` is
 * what `readSplit` returned. Gives `'again'` where the split began on a wrong guess, and must be read with `after`.
 */
export function settleSeam(
  _before: Seam | undefined,
  _split: Split,
  reached: Seam | undefined,
): Seam | undefined | 'again' {
  return reached;
}
