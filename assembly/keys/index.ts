export { addToAll, bitsOfAll, interleave, lowWords, pick, renumber, scanTexts } from './arrays';
export { foldKeys, foldOrdinals } from './hash';
export { countPartitions, gatherKeys, partitionKeys, partitionRows, scatter } from './partition';
export { packIntegers, packNumbers, packTexts, spellKeys } from './records';
export { lookUp, rehash } from './table';
