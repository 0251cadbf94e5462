export { findBins } from './bins';
export { addByCode, bitsOfAll, capCodes, combineCodes, countCodes, lowWords, placeCodes, put, renumber, translateCodes } from './codes';
export { compareDoubles, compareLongs, flagEmpty, keepBoth, setRows } from './flags';
export { widen } from '../passes/columns';
export { expandCounts } from './trials';
