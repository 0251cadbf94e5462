export { countMarked, findRepeatedItem, findSpanningRow, orderRows, readGroups } from './groups';
export { setColumns, setQuestions, setScratch } from './memory';

/** Where the caller's memory starts. */
export function firstFree(): usize {
  return __heap_base;
}
