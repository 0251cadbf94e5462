import { vi } from 'vitest';
import { jobsOn } from '../../dist/api/evaluate.js';
import { NODE } from '../../dist/node/platform.js';
import { Pool } from '../../dist/node/pool/pool.js';

/** `evaluate`, `compare` and `check` on Node, which hand the real workers every task that can leave, however small. */
export const eager = jobsOn({
  ...NODE,
  workers(run) {
    const workers = NODE.workers(run);
    return workers && { ...workers, repay: () => true };
  },
});

/** The result of a job, and the kinds of task that workers finished for it. */
export async function watched(job) {
  const spy = vi.spyOn(Pool.prototype, 'run');
  try {
    const result = await job();
    const finished = spy.mock.calls.filter((_, call) => spy.mock.settledResults[call].type === 'fulfilled');
    return { result, tasks: new Set(finished.map(([name, input]) => (name === 'remote' ? input.name : name))) };
  } finally {
    spy.mockRestore();
  }
}
