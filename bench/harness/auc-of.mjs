import { evaluate } from 'ranksum';

/** The AUC through `evaluate`, which uses the pool unless `threads` is 1. */
export async function aucOf(input, options) {
  return (await evaluate(input, { metrics: ['rocAuc'], ...options })).metrics.rocAuc;
}
