export type { ColumnRequest } from '../../columns/request.js';
export { planSplits } from './plan.js';
export { readSplit, type Split } from './split.js';
export { type Seam, settleSeam } from './text/blocks.js';
export type { FileBatch, ReadOptions } from './types.js';
