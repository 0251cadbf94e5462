export { labelOfText } from './cells/key-text.js';
export { planSplits } from './plan.js';
export { readSplit } from './read.js';
export type { ColumnRequest, FileBatch, Format, ReadOptions, Split } from './types.js';
