export { findRange } from '../passes.js';
