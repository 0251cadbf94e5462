// `ranksum/core`: everything that needs no files, threads or disk, for any JavaScript runtime with WASM SIMD.
import { type Check, type Compare, type Evaluate, type Explain, jobsOn } from './api/evaluate.js';
import { PORTABLE } from './read/platform.js';

export { Evaluator } from './api/evaluator.js';
export * from './api/exports.js';

const jobs = jobsOn(PORTABLE);

export const evaluate: Evaluate = jobs.evaluate;
/** Sets two models side by side on a table's rows: their reports, their differences, and any intervals and gates. */
export const compare: Compare = jobs.compare;
/** Runs a plan on a table: every model on every target, in one pass. */
export const check: Check = jobs.check;
/** Finds the segments of a table where a metric went wrong. */
export const explain: Explain = jobs.explain;
