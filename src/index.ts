// `ranksum` on Node: the core, with files, worker threads and spilling to disk.
import { type Check, type Compare, type Evaluate, type Explain, jobsOn } from './api/evaluate.js';
import { NODE } from './node/platform.js';

export * from './api/exports.js';
export { Evaluator } from './node/evaluator.js';
export { checkFiles, compareFiles, evaluateFiles, explainFiles } from './node/lazy-files.js';

const jobs = jobsOn(NODE);

export const evaluate: Evaluate = jobs.evaluate;
/** Sets two models side by side on a table's rows: their reports, their differences, and any intervals and gates. */
export const compare: Compare = jobs.compare;
/** Runs a plan on a table: every model on every target, in one pass. */
export const check: Check = jobs.check;
/** Finds the segments of a table where a metric went wrong. */
export const explain: Explain = jobs.explain;
