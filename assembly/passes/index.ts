// The passes that reading a column and sweeping it take. Every bundle has this module, so all others are in ../codes.
export { product } from '../sums/elementwise';
export { correct, sigmoid } from '../sums/losses';
export { addToAll, byteRange, flagLabels, range32, range64, subtract, total, widen, wordRange } from './columns';
export { pick, transpose } from './moves';
