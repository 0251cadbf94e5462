import type { ScoreRows } from '../kernel/sort/layout.js';
import type { RunOptions } from '../options/types.js';
import type { Room } from '../partial/storage.js';
import type { Questions, Swept } from '../sweep/sweep.js';
import type { Work } from '../work.js';

/** Other threads that a job may read its states on. */
export interface Workers {
  threads: number;
  /** Whether reading so many rows there would save time. */
  repay(rows: number): boolean;
  /** Runs one of the functions in ./remote.ts. The buffers in `transfer` are given away. */
  run(name: string, input: unknown, transfer: ArrayBuffer[]): Promise<unknown>;
  /** Shares one long sweep out among them, or declines. */
  sweep(chunks: readonly ScoreRows[], questions: Questions, onRows: (rows: number) => void): Promise<Swept> | undefined;
}

/** The memory, disk and threads that the host offers. Portable code sees the host only through this. */
export interface Platform {
  room(): Room;
  /** Undefined where the job has one thread. */
  workers(run: RunOptions): Workers | undefined;
}

/** The calling thread and its memory, and nothing else. */
export const PORTABLE: Platform = {
  room: () => ({ memory: Infinity, heap: Infinity }),
  workers: () => undefined,
};

/** A piece of the work of reading metrics from states. */
export interface ReadTask {
  rows: number;
  local(): Work;
  /** Does the same work on a worker. Set only where that is faster. */
  remote?: () => Promise<void>;
  /** Set where it holds no memory while it waits for a thread, so that any number of its kind may wait. */
  copiesNothing?: boolean;
}

const STEPS_BETWEEN_PAUSES = 64;

/** Takes so many short steps, and pauses now and then. */
export function* eachWithPauses(count: number, step: (at: number) => void): Work {
  for (let at = 0; at < count; at++) {
    step(at);
    if (at % STEPS_BETWEEN_PAUSES === 0) yield 0;
  }
}

/** Waits until only so many tasks are running, and then yields the rows of those that have finished. */
function* waitUntil(most: number, running: Set<Promise<void>>, finishedRows: number[]): Work {
  while (running.size > most) yield Promise.race(running);
  yield finishedRows.splice(0).reduce((sum, rows) => sum + rows, 0);
}

/** Runs tasks. One more is sent out than there are threads, so that no worker waits for its next task. */
export function* runTasks(tasks: Iterable<ReadTask>, threads: number): Work {
  const running = new Set<Promise<void>>();
  const finishedRows: number[] = [];
  for (const task of tasks) {
    if (!task.remote) {
      yield* task.local();
      continue;
    }
    // A task that fails stays in the set, and its failure is raised by the next wait.
    const away: Promise<void> = task.remote().then(() => {
      running.delete(away);
      finishedRows.push(2 * task.rows);
    });
    away.catch(() => {});
    running.add(away);
    if (!task.copiesNothing) yield* waitUntil(threads, running, finishedRows);
  }
  if (running.size > 0) yield* waitUntil(0, running, finishedRows);
}
