export { addToAll, bitsOfAll, compareDoubles, compareLongs, findDoubtful, interleave, isAscii, keepBoth, lowWords, pick, renumber, setRows } from './arrays';
export { foldKeys, foldOrdinals } from './hash';
export { countPartitions, gatherKeys, partitionKeys, partitionRows, scatter } from './partition';
export { packIntegers, packNumbers, packTexts, spellKeys } from './records';
export { lookUp, rehash } from './table';
export { numberShortTexts } from './short-texts';
