// The few kernels of ../sums and ../keys that reading a column and sweeping it take. As a module of their own, they
// spare a bundle of one metric of order all the others.
export { pick } from '../keys/arrays';
export { transpose } from '../sums/classes';
export { byteRange, findBins, flagLabels, range32, range64, subtract, total, widen, wordRange } from '../sums/columns';
export { product } from '../sums/elementwise';
export { correct, sigmoid } from '../sums/losses';
