import type { FloatArray } from '../../arrays.js';
import { bytesIn } from '../../arrays.js';
import { copierOf } from '../../kernel/copy.js';
import { countRows, type Layout, layoutOf, regroup, type ScoreRows } from '../../kernel/sort/layout.js';
import { type BucketRange, massesBefore, type Partition, SLAB_BYTES } from '../../kernel/sort/partition.js';
import { type BucketPlan, planBuckets } from '../../kernel/sort/plan.js';
import { useSorter } from '../../kernel/sort/sorter.js';
import { Spares } from '../../kernel/spares.js';
import { type Questions, Sweep } from '../../sweep/sweep.js';
import { useFastSharedCopy } from '../shared-copy.js';
import { inOrder, until } from './in-order.js';
import type { Pool } from './pool.js';

/** A range is sorted in well under a second, which is how long an abort may wait. */
const MOST_RANGE_ROWS = 2 ** 23;
const PARTITIONS_PER_THREAD = 4;
/** The last range leaves the other threads idle, so ranges are shorter. */
const RANGES_PER_THREAD = 8;

useFastSharedCopy();

const slabStore = new Spares<ArrayBufferLike>(() => new SharedArrayBuffer(SLAB_BYTES));

function copyColumn(source: FloatArray | Uint8Array, target: FloatArray | Uint8Array, at: number): void {
  const same = source.BYTES_PER_ELEMENT === target.BYTES_PER_ELEMENT;
  const copy = copierOf(same ? source : new Float64Array(source), true);
  copy(0, source.length, bytesIn(target), at * target.BYTES_PER_ELEMENT);
}

/** Copies rows into one shared slab, since workers cannot see the caller's arrays. */
function share(chunks: readonly ScoreRows[], { wide, weighted }: Layout, slab: ArrayBufferLike): ScoreRows {
  const count = countRows(chunks);
  const weights = weighted ? new Float64Array(slab, 0, count) : undefined;
  const scores = new (wide ? Float64Array : Float32Array)(slab as ArrayBuffer, weights?.byteLength ?? 0, count);
  const positives = new Uint8Array(slab, scores.byteOffset + scores.byteLength, count);
  let at = 0;
  for (const chunk of chunks) {
    copyColumn(chunk.scores, scores, at);
    copyColumn(chunk.positives, positives, at);
    if (weights) copyColumn(chunk.weights as FloatArray, weights, at);
    at += chunk.scores.length;
  }
  return { scores, positives, weights };
}

function* rangesOf(
  { layout, firstNegative, buckets }: BucketPlan,
  partitions: Partition[],
  count: number,
): Generator<BucketRange> {
  const step = Math.ceil(buckets / count);
  for (let from = 0; from < buckets; from += step) {
    const to = Math.min(buckets, from + step);
    // A task is sent only its own buckets' pages, with the buckets counted from 0.
    const own = partitions.map(({ slab, firstPages, extents }) => ({
      slab,
      firstPages: firstPages.slice(from, to + 1).map((page) => page - firstPages[from]),
      extents: extents.slice(2 * firstPages[from], 2 * firstPages[to]),
    }));
    yield { layout, firstNegative: firstNegative - from, partitions: own, buckets: to - from };
  }
}

export interface Supervision {
  signal?: AbortSignal;
  onRows: (rows: number) => void;
}

/** Workers partition row ranges. Their buckets' masses add up to starting counts, and they then sweep score ranges. */
export async function sweepOnPool(
  pool: Pool,
  chunks: readonly ScoreRows[],
  questions: Questions,
  { signal, onRows }: Supervision,
): Promise<Sweep> {
  const rows = countRows(chunks);
  const plan = useSorter((sorter) => planBuckets(sorter, chunks, layoutOf(chunks)));
  const tasks = PARTITIONS_PER_THREAD * pool.threads;
  // Whole words of rows, with a byte for each label.
  const taskRows =
    8 * Math.floor(Math.min(SLAB_BYTES / (plan.layout.recordBytes + 1), Math.max(2 ** 18, rows / tasks)) / 8);
  const slabs: ArrayBufferLike[] = [];
  const partitionRows = async (group: ScoreRows[]): Promise<Partition> => {
    const [input, slab] = [slabStore.take(), slabStore.take()];
    slabs.push(slab);
    try {
      return await pool.run('partition', { plan, rows: share(group, plan.layout, input), slab });
    } finally {
      slabStore.give([input]);
    }
  };
  try {
    const partitions: Partition[] = [];
    for await (const done of inOrder(until(regroup(chunks, taskRows), signal), 2 * pool.threads, partitionRows)) {
      partitions.push(done);
      onRows(taskRows);
    }
    const totals = massesBefore(partitions, plan.buckets);
    const sweep = new Sweep(questions, totals);
    const count = Math.max(RANGES_PER_THREAD * pool.threads, Math.ceil(rows / MOST_RANGE_ROWS));
    let bucketsBefore = 0;
    const results = inOrder(until(rangesOf(plan, partitions, count), signal), 2 * pool.threads, (range) => {
      const above = massesBefore(partitions, bucketsBefore);
      bucketsBefore += range.buckets;
      return pool.run('sweep', { range, questions, totals, above });
    });
    for await (const found of results) {
      sweep.append(found);
      onRows(rows / count);
    }
    return sweep;
  } finally {
    slabStore.give(slabs);
  }
}
