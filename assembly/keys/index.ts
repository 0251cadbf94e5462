export { foldKeys, partitionKeys } from './hash';
export { packIntegers, packNumbers, packTexts, spellKeys } from './records';
export { lookUp, rehash } from './table';
