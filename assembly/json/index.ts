// Checks JSON rows whole, and finds and reads the fields that a job uses. The caller lays out the memory from `FREE` on.
export { readBooleans, readIntegers, readLists, readNumbers, readPicks, readTexts } from './columns';
export { setFields } from './fields';
export { isStuck, lines, rows, takeRows, taken } from './rows';

export const FREE: usize = 1 << 17;
