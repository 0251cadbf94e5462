export { findDoubtful, isAscii } from './doubts';
export { foldKeys, foldOrdinals } from './hash';
export { countPartitions, gatherKeys, orderEntries, partitionKeys, partitionRows } from './partition';
export { packIntegers, packNumbers, packTexts, spellKeys } from './records';
export { lookUp, rehash } from './table';
export { numberShortTexts } from './short-texts';
