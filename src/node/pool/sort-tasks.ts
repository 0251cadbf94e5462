import { threadId } from 'node:worker_threads';
import { type RecordExtent, sortBuckets } from '../../kernel/sort/buckets.js';
import type { ClassWeights, RecordLayout, ScoreRows } from '../../kernel/sort/layout.js';
import type { BucketPlan } from '../../kernel/sort/plan.js';
import { SharedArena, type SharedPartition } from '../../kernel/sort/shared-arena.js';
import { withSorter } from '../../kernel/sort/sorter.js';
import { type Questions, type RangeFindings, Sweep } from '../../sweep/sweep.js';
import type { Work } from '../../work.js';
import { useFastSharedCopy } from '../shared-copy.js';

useFastSharedCopy();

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

export interface PartitionJob {
  sort: PooledSort;
  /** In shared memory, for a worker. */
  chunks: ScoreRows[];
}

export interface Partitioned extends SharedPartition {
  /** The same for all partitions in one memory, whose buffer is a new object in every message. */
  arenaName: string;
}

/** This thread's arenas, each with the sort that used it last. */
let arenas: { arena: SharedArena; sort: PooledSort; name: string }[] = [];
let arenasMade = 0;

/** A worker's arenas go when it does. The calling thread lets go of its own with this. */
export function dropArenas(): void {
  arenas = [];
}

/** The index of an arena of the sort that has room: one that it has begun, or one of a sort that has ended, or a new one. */
function arenaFor({ sort, chunks }: PartitionJob): number {
  const begun = arenas.findIndex((used) => used.sort.id === sort.id && used.arena.hasRoom(chunks));
  if (begun >= 0) return begun;
  const ended = arenas.findIndex((used) => Atomics.load(used.sort.ended, 0) === 1);
  const index = ended >= 0 ? ended : arenas.length;
  const { arena, name } = arenas[index] ?? { arena: new SharedArena(), name: `${threadId} ${arenasMade++}` };
  arena.restart(sort.plan, sort.rows / sort.threads, sort.rows);
  arenas[index] = { arena, sort, name };
  return index;
}

export function partitionTask(job: PartitionJob): Partitioned {
  const index = arenaFor(job);
  const { arena, name } = arenas[index];
  return { ...arena.partition(job.chunks, job.sort.needsWeights), arenaName: name };
}

export interface SweepJob {
  layout: RecordLayout;
  /** Counted from this range's first bucket. */
  firstNegative: number;
  memories: ArrayBufferLike[];
  /** For each bucket of the range: a memory's index, a start and an end for each extent. */
  buckets: Uint32Array[];
  questions: Questions;
  totals: ClassWeights;
  above: ClassWeights;
}

export function* sweepTask({
  layout,
  firstNegative,
  memories,
  buckets,
  questions,
  totals,
  above,
}: SweepJob): Work<RangeFindings> {
  const slabs = memories.map((memory) => new Uint8Array(memory));
  const extentsOf = (bucket: number): RecordExtent[] => {
    const places = buckets[bucket];
    return Array.from({ length: places.length / 3 }, (_, at) => ({
      slab: slabs[places[3 * at]],
      start: places[3 * at + 1],
      end: places[3 * at + 2],
    }));
  };
  const sweep = new Sweep(questions, totals, above);
  const range = { layout, firstNegative, count: buckets.length, extentsOf };
  yield* withSorter((sorter) => sortBuckets(sorter, range, sweep.visit));
  return sweep.range();
}
