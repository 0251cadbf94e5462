export { readIntegers, readNumbers, readTexts } from './columns';
export { parseDecimals } from './decimals';
export { setDialect } from './dialect';
export { takeKeptBackslashes } from './fields';
export { FREE, ROW_LINES, VALUES } from './memory';
export { copyFieldOf, fault, fieldCountOf, linesAbove, rows, startOfRecord, taken, takeRows } from './rows';
export { hasQuotes, scan, strayQuote } from './scan';
