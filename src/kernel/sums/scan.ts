import type { FloatArray } from '../../arrays.js';
import { fillBins } from '../codes.js';

export { findRange, findRange as findByteRange, findRange as findWordRange, flagLabels } from '../passes.js';
export { separationsOf } from './separations.js';

export const findBins = (values: FloatArray, edges: readonly number[]): Int32Array =>
  fillBins(new Int32Array(values.length), values, edges);
