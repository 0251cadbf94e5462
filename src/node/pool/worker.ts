import { move, transferableSymbol, valueSymbol } from 'piscina';
import { type Failure, RanksumError, toFailure } from '../../errors.js';
import { runNow } from '../../work.js';
import type { SplitTask } from '../scan/split.js';
import { partitionTask, sweepTask } from './sort-tasks.js';

/** How a worker answers. */
export type Reply<Result> = { result: Result } | { failure: Failure };

const tasks = {
  partition: partitionTask,
  sweep: sweepTask,
  read: async (task: SplitTask) => (await import('../scan/split.js')).runSplitTask(task),
  remote: async ({ name, input }: { name: string; input: unknown }): Promise<unknown> => {
    const { REMOTE } = await import('../../engine/remote.js');
    return runNow<unknown>(REMOTE[name as keyof typeof REMOTE](input as never));
  },
};

export type Tasks = typeof tasks;

/** The buffers in a result, which move to the main thread without a copy. A list of numbers is not searched. */
function buffersIn(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (typeof value === 'object' && value !== null && typeof (value as unknown[])[0] !== 'number') {
    for (const part of value instanceof Map ? value.values() : Object.values(value)) buffersIn(part, found);
  }
  return found;
}

export default async function run({ name, input }: { name: keyof Tasks; input: never }): Promise<unknown> {
  let reply: Reply<unknown>;
  try {
    reply = { result: await tasks[name](input) };
  } catch (error) {
    if (!(error instanceof RanksumError)) throw error;
    reply = { failure: toFailure(error) };
  }
  return move({ [valueSymbol]: reply, [transferableSymbol]: [...buffersIn(reply, new Set())] } as never);
}
