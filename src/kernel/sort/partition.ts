import type { Buckets, RecordExtent } from './buckets.js';
import type { ClassWeights, ScoreRows } from './layout.js';
import type { BucketPlan } from './plan.js';
import { Scatter } from './scatter.js';
import type { Sorter } from './sorter.js';

export const SLAB_BYTES = 16 * 2 ** 20;

/** One slab of records. */
export interface Partition {
  /** By bucket. */
  extents: RecordExtent[][];
  /** Each bucket's negative and positive weight. */
  weights: Float64Array;
}

/** Long areas beat areas that fit the second-level cache, since each one's copy waits on main memory. */
const AREAS_BYTES = 8 * 2 ** 20;

/** Writes at most SLAB_BYTES of the rows' records to a slab, where WASM sets no limit. */
export function partition(sorter: Sorter, plan: BucketPlan, chunks: readonly ScoreRows[]): Partition {
  const { layout, buckets } = plan;
  const areaRecords = Math.floor(AREAS_BYTES / buckets / layout.recordBytes);
  const scatter = new Scatter(sorter, plan);
  sorter.reserve(buckets * scatter.areaBytes(areaRecords));
  const { at, wasm, u8, f64 } = sorter;
  const areaOf = (bucket: number): number => at.FREE + bucket * scatter.areaBytes(areaRecords);
  u8.fill(0, at.BUCKET_WEIGHTS, at.BUCKET_WEIGHTS + 16 * buckets);
  for (let bucket = 0; bucket < buckets; bucket++) scatter.open(bucket, areaOf(bucket), areaRecords);

  const slab = new Uint8Array(SLAB_BYTES);
  const extents = Array.from({ length: buckets }, (): RecordExtent[] => []);
  let written = 0;
  const emptyArea = (bucket: number): void => {
    const area = areaOf(bucket);
    const bytes = scatter.cursor(bucket) - area;
    if (bytes === 0) return;
    // The copy goes first, since it brings the area into cache faster than the sum would.
    slab.set(u8.subarray(area, area + bytes), written);
    wasm.addWeights(layout.id, area, bytes / layout.recordBytes, at.BUCKET_WEIGHTS + 16 * bucket);
    extents[bucket].push({ slab, start: written, end: written + bytes });
    written += bytes;
    scatter.open(bucket, area, areaRecords);
  };
  scatter.add(chunks, emptyArea);
  for (let bucket = 0; bucket < buckets; bucket++) emptyArea(bucket);
  return { extents, weights: f64.slice(at.BUCKET_WEIGHTS / 8, at.BUCKET_WEIGHTS / 8 + 2 * buckets) };
}

export function collectBuckets(
  { layout, firstNegative, buckets }: BucketPlan,
  partitions: readonly Partition[],
): Buckets {
  const extentsOf = (bucket: number): RecordExtent[] => partitions.flatMap(({ extents }) => extents[bucket]);
  return { layout, firstNegative, count: buckets, extentsOf };
}

/** The weight in the buckets before `end`. */
export function weightsBefore(partitions: readonly Pick<Partition, 'weights'>[], end: number): ClassWeights {
  const total = { negative: 0, positive: 0 };
  for (const { weights } of partitions) {
    let negative = 0;
    let positive = 0;
    for (let bucket = 0; bucket < end; bucket++) {
      negative += weights[2 * bucket];
      positive += weights[2 * bucket + 1];
    }
    total.negative += negative;
    total.positive += positive;
  }
  return total;
}
