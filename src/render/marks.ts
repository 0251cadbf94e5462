import type { Mark } from './estimates.js';

/** Each mark has a shape of its own, so that colour is never all that tells two apart. */
export const SYMBOLS: Record<Mark, string> = {
  better: '▲',
  worse: '▼',
  unclear: '○',
  same: '=',
  'looks better': '△',
  'looks worse': '▽',
  passed: '✓',
  FAILED: '✕',
};
