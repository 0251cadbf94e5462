import { setFlagsFromString } from 'node:v8';

/** The bytecode that a function runs between two looks at whether it is hot. V8's own figure is 67,584. */
const INTERRUPT_BUDGET = 2_000_000;
/** Once a flag has changed, V8 refuses all stored bytecode, Node's own too. By this time, the workers have loaded theirs. */
const START_UP_MILLISECONDS = 170;

/**
 * Has V8 wait longer before it optimizes a function. The long loops are all in WASM, and on Node 20 compiling the
 * lukewarm JavaScript around them, again in every worker, took a tenth of a job or more. Later versions of V8
 * have no such flag. The setting holds for the whole process, so only the command makes it, never the library.
 */
export function delayOptimizer(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  setTimeout(() => setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`), START_UP_MILLISECONDS).unref();
}
