export { countMarked, findRepeatedItem, findSpanningRow, orderRows, readGroups } from './groups';
export { setColumns, setQuestions, setScratch } from './memory';

/** Where the caller's memory starts. */
export const FREE = (__heap_base + 15) & ~15;
