// The two steps of a sort on the pool. They run on any thread.
import { Binner, type RecordExtent } from '../../kernel/sort/bins.js';
import { sortBuckets } from '../../kernel/sort/buckets.js';
import type { ClassWeights, RecordLayout, ScoreRows } from '../../kernel/sort/layout.js';
import type { BucketPlan } from '../../kernel/sort/plan.js';
import { SharedArena, type SharedPartition } from '../../kernel/sort/shared-arena.js';
import { sorters } from '../../kernel/sort/sorter.js';
import { Spares } from '../../kernel/spares.js';
import { type Questions, type RangeFindings, READERS, Sweep } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';
import { share } from './share.js';

/** One call's sort, which many tasks serve. */
export interface PooledSort {
  id: number;
  plan: BucketPlan;
  rows: number;
  threads: number;
  /** Whether a range must know the weights above it. The pairs of counted rows can be joined afterwards. */
  needsWeights: boolean;
  /** A shared flag, set once no task will read the sort's records again. */
  ended: Int32Array;
}

export interface PartitionTask {
  sort: PooledSort;
  /** In shared memory, for a worker. */
  chunks: ScoreRows[];
}

/** This thread's arenas, each with the sort that used it last. They go once they have stood idle. */
const kept = new Spares(() => new Map<SharedArena, PooledSort>());

/** An arena with room: one that the sort has begun, or one of a sort that has ended, or a new one. */
function findArena({ sort, chunks }: PartitionTask): SharedArena {
  const arenas = kept.take();
  kept.give([arenas]);
  for (const [arena, { id }] of arenas) if (id === sort.id && arena.hasRoom(chunks)) return arena;
  const [arena = new SharedArena()] = [...arenas].find(([, { ended }]) => Atomics.load(ended, 0) === 1) ?? [];
  arena.restart(sort.plan, sort.rows / sort.threads, sort.rows);
  arenas.set(arena, sort);
  return arena;
}

export function partitionRows(task: PartitionTask): SharedPartition {
  const partition = findArena(task).partition(task.chunks, task.sort.needsWeights);
  return { ...partition, extents: share(partition.extents) };
}

export interface SweepTask {
  layout: RecordLayout;
  firstNegative: number;
  /** In the order of their rows, whichever threads made them. */
  partitions: Omit<SharedPartition, 'weights'>[];
  /** The buckets `from` one `to` another. */
  range: [from: number, to: number];
  questions: Questions;
  totals: ClassWeights;
  above: ClassWeights;
}

export function* sweepRange({ layout, partitions, range: [from, to], ...task }: SweepTask): Work<RangeFindings> {
  const byBucket = Array.from({ length: to - from }, (): RecordExtent[] => []);
  for (const { memory, extents } of partitions) {
    const bytes = new Uint8Array(memory);
    for (let at = 0; extents[at] < to; at += 3)
      if (extents[at] >= from)
        byBucket[extents[at] - from].push({ memory: bytes, start: extents[at + 1], end: extents[at + 2] });
  }
  const sweep = new Sweep(task.questions, task.totals, READERS, task.above);
  const firstNegative = task.firstNegative - from;
  yield* sorters.lend((sorter) => sortBuckets(new Binner(sorter, layout), byBucket, firstNegative, sweep.visit));
  return sweep.range;
}
