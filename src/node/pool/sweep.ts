// One long sort on the pool. Each thread partitions some rows into WASM memory that the others can read. The buckets'
// weights add up to starting counts, and each thread then sweeps some ranges of buckets.
import { inOrder, until } from '../../in-order.js';
import { isShared } from '../../kernel/copy.js';
import { type ClassWeights, chooseLayout, countRows, regroup, type ScoreRows } from '../../kernel/sort/layout.js';
import { planBuckets } from '../../kernel/sort/plan.js';
import type { SharedPartition } from '../../kernel/sort/shared-arena.js';
import { sorters } from '../../kernel/sort/sorter.js';
import { Spares } from '../../kernel/spares.js';
import { type Questions, READERS, Sweep, type Swept } from '../../sweep/sweep.js';
import type { Pool } from './pool.js';
import { setShared } from './share.js';
import type { PooledSort } from './sort-tasks.js';

/** Rows reach a worker through a shared buffer of this size, unless they are in shared memory already. */
const PARCEL_BYTES = 16 * 2 ** 20;
/** A task partitions one or more pieces of this many rows. */
const PIECE_ROWS = 2 ** 18;
/** A range is sorted in well under a second, which is how long an abort may wait. */
const MOST_RANGE_ROWS = 2 ** 23;

const parcels = new Spares(() => new SharedArrayBuffer(PARCEL_BYTES));
let sorts = 0;

/** Cuts some things into ranges of up to `most`. The ranges shrink towards the end, so that the threads finish together. */
function* cutRanges(count: number, most: number, threads: number): Generator<[from: number, to: number]> {
  for (let from = 0, to = 0; from < count; from = to) {
    const length = Math.min(most, Math.max(count - from, count / 16) / (4 * threads));
    to = Math.min(count, from + Math.ceil(length));
    yield [from, to];
  }
}

/** The weight in the buckets before `end`. `weights` has each bucket's negative and positive weight. */
function weighBefore(weights: Float64Array, end: number): ClassWeights {
  const total = { negative: 0, positive: 0 };
  for (let bucket = 0; bucket < end; bucket++) {
    total.negative += weights[2 * bucket];
    total.positive += weights[2 * bucket + 1];
  }
  return total;
}

/** Copies rows into a parcel, since workers cannot see the caller's arrays. */
function pack(chunks: readonly ScoreRows[], parcel: ArrayBufferLike): ScoreRows {
  const rows = countRows(chunks);
  const { wide, weighted, recordBytes } = chooseLayout(chunks);
  const floats = (areWide: boolean, offset: number) =>
    new (areWide ? Float64Array : Float32Array)(parcel as ArrayBuffer, offset, rows);
  const areWeightsWide = chunks.some(({ weights }) => weights?.BYTES_PER_ELEMENT === 8);
  const weights = weighted ? floats(areWeightsWide, 0) : undefined;
  const scores = floats(wide, weighted ? 8 * rows : 0);
  const positives = new Uint8Array(parcel, rows * recordBytes, rows);
  let at = 0;
  for (const chunk of chunks) {
    setShared(scores, chunk.scores, at);
    setShared(positives, chunk.positives, at);
    if (weights && chunk.weights) setShared(weights, chunk.weights, at);
    else weights?.fill(1, at, at + chunk.scores.length);
    at += chunk.scores.length;
  }
  return { scores, positives, weights };
}

async function partitionOn(pool: Pool, sort: PooledSort, given: ScoreRows[]): Promise<SharedPartition> {
  // Folds stay behind, since a column that is not shared would be cloned whole.
  const chunks = given.map(({ scores, positives, weights }) => ({ scores, positives, weights }));
  const areShared = chunks.flatMap(Object.values).every((column) => !column || isShared(column.buffer));
  const lent: SharedArrayBuffer[] = [];
  const send = () => {
    lent.push(parcels.take());
    return { sort, chunks: [pack(chunks, lent[0])] };
  };
  return pool.run('partition', { sort, chunks }, areShared ? {} : { send }).finally(() => parcels.give(lent));
}

/** Answers questions that have no folds. */
export async function sweepOnPool(
  pool: Pool,
  chunks: readonly ScoreRows[],
  questions: Questions,
  { signal, onRows }: { signal?: AbortSignal; onRows: (rows: number) => void },
): Promise<Swept> {
  const { threads } = pool;
  const rows = countRows(chunks);
  const plan = sorters.use((sorter) => planBuckets(sorter, chunks));
  const { layout, firstNegative, buckets } = plan;
  const needsWeights = questions.weighted || questions.queries.length > 0;
  const sort = { id: sorts++, plan, rows, threads, needsWeights, ended: new Int32Array(new SharedArrayBuffer(4)) };

  /** Runs a task for each range of `count` things, and gives their results in order. */
  function eachRange<Result>(count: number, most: number, run: (range: [number, number]) => Promise<Result>) {
    return inOrder(until(cutRanges(count, most, threads), signal), 2 * threads + 2, async ([from, to]) => {
      const result = await run([from, to]);
      onRows((rows * (to - from)) / count);
      return result;
    });
  }

  try {
    const pieces = [...regroup(chunks, PIECE_ROWS)];
    // A row's label takes a byte besides its record.
    const mostPieces = Math.floor(PARCEL_BYTES / (layout.recordBytes + 1) / PIECE_ROWS);
    const partition = (range: [number, number]) => partitionOn(pool, sort, pieces.slice(...range).flat());
    const partitions: Omit<SharedPartition, 'weights'>[] = [];
    const weights = new Float64Array(2 * buckets);
    for await (const { weights: added, ...places } of eachRange(pieces.length, mostPieces, partition)) {
      partitions.push(places);
      for (let at = 0; at < added.length; at++) weights[at] += added[at];
    }
    const totals = weighBefore(weights, buckets);
    const task = { layout, firstNegative, partitions, questions, totals };
    const sweepRange = (range: [number, number]) =>
      pool.run('sweep', { ...task, range, above: weighBefore(weights, range[0]) });
    const sweep = new Sweep(questions, totals, READERS);
    for await (const found of eachRange(buckets, (buckets * MOST_RANGE_ROWS) / rows, sweepRange)) {
      if (needsWeights) sweep.append(found);
      else sweep.addPairs(found.counted, found.end.negative, found.end.positive);
    }
    return sweep.finish();
  } finally {
    Atomics.store(sort.ended, 0, 1);
  }
}
