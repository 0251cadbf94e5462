export { parseDecimals } from './decimals';
export { lines, scan, stop } from './records';
