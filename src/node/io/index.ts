export { planSplits } from './plan.js';
export { readSplit } from './read.js';
export { settleSeam } from './seam.js';
export type { Split } from './split.js';
export type { ColumnRequest, FileBatch, ReadOptions, Seam } from './types.js';
