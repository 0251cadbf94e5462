export { interleave } from '../passes.js';
