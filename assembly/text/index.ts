export { readIntegers, readNumbers, readTexts } from './columns';
export { parseDecimals } from './decimals';
export { setDialect } from './dialect';
export { keptBackslashes } from './fields';
export { FREE, ROW_LINES, VALUES } from './memory';
export { copyRecordField, countFields, fault, linesAbove, rows, startOfRecord, takeRows } from './rows';
export { hasQuotes, scan, strayQuote } from './scan';
export { parseTimestamps } from './timestamps';
