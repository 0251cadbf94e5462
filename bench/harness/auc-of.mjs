import { availableParallelism } from 'node:os';
import { evaluate } from 'ranksum';

/** Naming the threads starts the pool at sizes where one call alone would not repay that. */
export const ON_POOL = { threads: availableParallelism() };

export async function aucOf(input, options) {
  return (await evaluate(input, { metrics: ['rocAuc'], ...options })).metrics.rocAuc;
}
