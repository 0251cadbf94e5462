export { lowWords, type Numbering, numberSmall } from '../codes.js';
export { addToAll, asWords, gather } from '../passes.js';
export { numberShortTexts } from './scan-texts.js';
