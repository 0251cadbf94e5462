export { compareAll, keepBoth, lowWords, type Numbering, narrowest, numberSmall, setRows } from '../codes.js';
export { addToAll, asWords, gather, isAffordable } from '../passes.js';
export { numberShortTexts, scanTexts } from './scan-texts.js';
