export type { Range } from '../passes.js';
export const WINDOW_ROWS = 4096;
export const LONG_WINDOW_ROWS = 4 * WINDOW_ROWS;
