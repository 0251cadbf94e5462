export { foldKeys, gatherKeys, indexKeys, orderKeys } from './hash';
export { packIntegers, packNumbers, packTexts, spellKeys } from './records';
export { lookUp, rehash } from './table';
