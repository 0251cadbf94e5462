// What a thread of the pool can be asked to do. Each task pauses now and then, since it may run on the calling thread.
import { Pacer, type Work } from '../../work.js';
import type { InsertTask, PieceTask } from '../join/pieces.js';
import type { TallyTask } from '../scan/tallies.js';
import type { PartitionTask, SweepTask } from './sort-tasks.js';

export const TASKS = {
  partition: async (task: PartitionTask) => (await import('./sort-tasks.js')).partitionRows(task),
  sweep: async (task: SweepTask, pacer: Pacer) => pacer.run((await import('./sort-tasks.js')).sweepRange(task)),
  read: async (task: TallyTask, pacer: Pacer) => (await import('../scan/tallies.js')).tallySplits(task, pacer),
  pieces: async (task: PieceTask, pacer: Pacer) => (await import('../join/pieces.js')).readPieces(task, pacer),
  insert: async (task: InsertTask, pacer: Pacer) => pacer.run((await import('../join/pieces.js')).insertRuns(task)),
  async remote({ name, input }: { name: string; input: unknown }, pacer: Pacer): Promise<unknown> {
    const { REMOTE } = await import('../../read/remote.js');
    return pacer.run(REMOTE[name as keyof typeof REMOTE](input as never) as Work<unknown>);
  },
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export async function runTask(name: TaskName, input: unknown): Promise<unknown> {
  // The turn of the event loop first lets the last task's result be sent, or other threads' results be received.
  await new Promise(setImmediate);
  return TASKS[name](input as never, new Pacer(undefined));
}
