import { bytesIn, type FloatArray } from '../../arrays.js';
import { inOrder, until } from '../../in-order.js';
import { isShared, makeCopier } from '../../kernel/copy.js';
import { chooseLayout, countRows, regroup, type ScoreRows } from '../../kernel/sort/layout.js';
import { weightsBefore } from '../../kernel/sort/partition.js';
import { planBuckets } from '../../kernel/sort/plan.js';
import { useSorter } from '../../kernel/sort/sorter.js';
import { Spares } from '../../kernel/spares.js';
import { sweepScores } from '../../sweep/scores.js';
import { type Questions, Sweep } from '../../sweep/sweep.js';
import { Pacer } from '../../work.js';
import { useFastSharedCopy } from '../shared-copy.js';
import type { Pool } from './pool.js';
import type { Partitioned, PooledSort, SweepJob } from './sort-tasks.js';

/** Rows reach a worker through a shared buffer of this size, unless they are in shared memory already. */
const PARCEL_BYTES = 16 * 2 ** 20;
const LEAST_PARCEL_ROWS = 2 ** 18;
/** A range is sorted in well under a second, which is how long an abort may wait. */
const MOST_RANGE_ROWS = 2 ** 23;
/** The last task of each step leaves the other threads idle, so each thread gets several. */
const TASKS_PER_THREAD = 8;

useFastSharedCopy();

const parcels = new Spares<ArrayBufferLike>(() => new SharedArrayBuffer(PARCEL_BYTES));
let sorts = 0;

function isInSharedMemory({ scores, positives, weights }: ScoreRows): boolean {
  return [scores, positives, weights].every((column) => !column || isShared(column.buffer));
}

/** Copies some chunks' floats, which are 1 where they are missing, into one column. */
function joinFloats(
  columns: (FloatArray | undefined)[],
  chunks: readonly ScoreRows[],
  parcel: ArrayBufferLike,
  offset: number,
): FloatArray {
  const Type = columns.some((column) => column?.BYTES_PER_ELEMENT === 8) ? Float64Array : Float32Array;
  const joined = new Type(parcel as ArrayBuffer, offset, countRows(chunks));
  let at = 0;
  for (const [index, column] of columns.entries()) {
    const { length } = chunks[index].scores;
    if (!column) joined.fill(1, at, at + length);
    else if (column.BYTES_PER_ELEMENT !== Type.BYTES_PER_ELEMENT) joined.set(column, at);
    else makeCopier(column, true)(0, length, bytesIn(joined), at * Type.BYTES_PER_ELEMENT);
    at += length;
  }
  return joined;
}

/** Copies rows into a parcel, since workers cannot see the caller's arrays. Each column has a fixed place in it. */
function pack(chunks: readonly ScoreRows[], { plan }: PooledSort, parcel: ArrayBufferLike): ScoreRows {
  const rows = countRows(chunks);
  const weights = plan.layout.weighted
    ? joinFloats(
        chunks.map((chunk) => chunk.weights),
        chunks,
        parcel,
        0,
      )
    : undefined;
  const scores = joinFloats(
    chunks.map((chunk) => chunk.scores),
    chunks,
    parcel,
    weights ? 8 * rows : 0,
  );
  const positives = new Uint8Array(parcel, rows * plan.layout.recordBytes, rows);
  let at = 0;
  for (const chunk of chunks) {
    makeCopier(chunk.positives, true)(0, chunk.positives.length, positives, at);
    at += chunk.positives.length;
  }
  return { scores, positives, weights };
}

async function partitionOn(pool: Pool, sort: PooledSort, group: ScoreRows[]): Promise<Partitioned> {
  // Folds stay behind, since a column that is not shared would be cloned whole.
  const job = { sort, chunks: group.map(({ scores, positives, weights }) => ({ scores, positives, weights })) };
  if (group.every(isInSharedMemory)) return pool.run('partition', job);
  const lent: ArrayBufferLike[] = [];
  const send = () => {
    lent.push(parcels.take());
    return { sort, chunks: [pack(group, sort, lent[0])] };
  };
  try {
    return await pool.run('partition', job, { send });
  } finally {
    parcels.give(lent);
  }
}

/** Where the partitioned rows lie, by bucket, and their weights. Rows keep their order, whichever worker took them. */
class Directory {
  readonly memories: ArrayBufferLike[] = [];
  /** As in a SweepJob. */
  readonly buckets: number[][];
  readonly weights: Float64Array;
  readonly #arenaNames: string[] = [];

  constructor(buckets: number) {
    this.buckets = Array.from({ length: buckets }, () => []);
    this.weights = new Float64Array(2 * buckets);
  }

  add({ arenaName, memory, extents, weights }: Partitioned): void {
    if (!this.#arenaNames.includes(arenaName)) this.#arenaNames.push(arenaName);
    const index = this.#arenaNames.indexOf(arenaName);
    // A buffer keeps the length that its memory had when it was sent.
    if (memory.byteLength > (this.memories[index]?.byteLength ?? 0)) this.memories[index] = memory;
    for (let at = 0; at < extents.length; at += 3)
      this.buckets[extents[at]].push(index, extents[at + 1], extents[at + 2]);
    for (let at = 0; at < weights.length; at++) this.weights[at] += weights[at];
  }
}

function* rangesOf(
  { plan }: PooledSort,
  directory: Directory,
  count: number,
): Generator<Omit<SweepJob, 'questions' | 'totals'>> {
  const step = Math.ceil(plan.buckets / count);
  for (let from = 0; from < plan.buckets; from += step) {
    yield {
      layout: plan.layout,
      firstNegative: plan.firstNegative - from,
      memories: directory.memories,
      buckets: directory.buckets.slice(from, from + step).map((places) => new Uint32Array(places)),
      above: weightsBefore([directory], from),
    };
  }
}

export interface Supervision {
  signal?: AbortSignal;
  onRows: (rows: number) => void;
}

/**
 * Workers partition ranges of rows into their own shared WASM memory. The buckets' weights add up to starting counts,
 * and workers then sweep ranges of scores. Leave-outs are swept on the calling thread.
 */
export async function sweepOnPool(
  pool: Pool,
  chunks: readonly ScoreRows[],
  questions: Questions,
  { signal, onRows }: Supervision,
): Promise<Sweep> {
  if (questions.folds) return new Pacer(signal).run(sweepScores({ chunks, runs: [] }, questions), onRows);
  const rows = countRows(chunks);
  const { threads } = pool;
  const plan = useSorter((sorter) => planBuckets(sorter, chunks, chooseLayout(chunks)));
  const needsWeights = questions.weighted || questions.queries.length > 0;
  const sort = { id: sorts++, plan, rows, threads, needsWeights, ended: new Int32Array(new SharedArrayBuffer(4)) };
  const tasks = TASKS_PER_THREAD * threads;
  // A row's label takes a byte besides its record.
  const parcelRows = Math.floor(
    Math.min(PARCEL_BYTES / (plan.layout.recordBytes + 1), Math.max(LEAST_PARCEL_ROWS, rows / tasks)),
  );
  try {
    const directory = new Directory(plan.buckets);
    const groups = until(regroup(chunks, parcelRows), signal);
    for await (const partitioned of inOrder(groups, 2 * threads + 2, (group) => partitionOn(pool, sort, group))) {
      directory.add(partitioned);
      onRows(parcelRows);
    }
    const totals = weightsBefore([directory], plan.buckets);
    const sweep = new Sweep(questions, totals);
    const count = Math.max(tasks, Math.ceil(rows / MOST_RANGE_ROWS));
    const ranges = until(rangesOf(sort, directory, count), signal);
    for await (const found of inOrder(ranges, 2 * threads + 2, (range) =>
      pool.run('sweep', { ...range, questions, totals }),
    )) {
      if (needsWeights) sweep.append(found);
      else sweep.appendCounted(found);
      onRows(rows / count);
    }
    return sweep;
  } finally {
    Atomics.store(sort.ended, 0, 1);
  }
}
