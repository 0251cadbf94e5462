import { copierOf, isShared } from '../copy.js';
import type { Buckets, Extent } from './buckets.js';
import type { Masses, ScoreRows } from './layout.js';
import type { BucketPlan } from './plan.js';
import { Scatter } from './scatter.js';
import type { Sorter } from './sorter.js';

export const SLAB_BYTES = 16 * 2 ** 20;

/** One slab of records, as pages that each belong to a bucket. */
export interface Partition {
  slab: ArrayBufferLike;
  /** A bucket's pages run from its entry to the next one. */
  firstPages: Uint32Array;
  /** Where each page starts and ends in the slab. */
  extents: Uint32Array;
  /** Each bucket's negative and positive mass. */
  masses: Float64Array;
}

/** Consecutive buckets of partitioned rows. Plain data. */
export interface BucketRange extends Pick<BucketPlan, 'layout' | 'firstNegative' | 'buckets'> {
  partitions: readonly Omit<Partition, 'masses'>[];
}

/** Long pages beat pages that fit the second-level cache, since each page's copy waits on main memory. */
const PAGES_BYTES = 8 * 2 ** 20;

function indexPages(
  pageBuckets: number[],
  pageEnds: number[],
  buckets: number,
): Pick<Partition, 'firstPages' | 'extents'> {
  const firstPages = new Uint32Array(buckets + 1);
  for (const bucket of pageBuckets) firstPages[bucket]++;
  for (let bucket = 1; bucket <= buckets; bucket++) firstPages[bucket] += firstPages[bucket - 1];
  const extents = new Uint32Array(2 * pageBuckets.length);
  for (let page = pageBuckets.length - 1; page >= 0; page--) {
    const place = --firstPages[pageBuckets[page]];
    extents[2 * place] = page > 0 ? pageEnds[page - 1] : 0;
    extents[2 * place + 1] = pageEnds[page];
  }
  return { firstPages, extents };
}

/** Writes the rows' records to a slab with room for them, where other threads can reach them and WASM sets no limit. */
export function partition(
  sorter: Sorter,
  plan: BucketPlan,
  chunks: readonly ScoreRows[],
  slab: ArrayBufferLike,
): Partition {
  const { layout, buckets } = plan;
  const pageRecords = Math.floor(PAGES_BYTES / buckets / layout.recordBytes);
  const scatter = new Scatter(sorter, plan);
  sorter.reserve(buckets * scatter.pageBytes(pageRecords));
  const { at, wasm, u8, f64 } = sorter;
  const pageOf = (bucket: number): number => at.FREE + bucket * scatter.pageBytes(pageRecords);
  u8.fill(0, at.BUCKET_MASSES, at.BUCKET_MASSES + 16 * buckets);
  for (let bucket = 0; bucket < buckets; bucket++) scatter.open(bucket, pageOf(bucket), pageRecords);

  const out = new Uint8Array(slab);
  const copy = copierOf(u8, isShared(slab));
  const pageBuckets: number[] = [];
  const pageEnds: number[] = [];
  let written = 0;
  const emptyPage = (bucket: number): void => {
    const page = pageOf(bucket);
    const bytes = scatter.cursor(bucket) - page;
    if (bytes === 0) return;
    // The copy goes first, since it brings the page into cache faster than the sum would.
    copy(page, page + bytes, out, written);
    wasm.addMasses(layout.id, page, bytes / layout.recordBytes, at.BUCKET_MASSES + 16 * bucket);
    written += bytes;
    pageBuckets.push(bucket);
    pageEnds.push(written);
    scatter.open(bucket, page, pageRecords);
  };
  scatter.add(chunks, emptyPage);
  for (let bucket = 0; bucket < buckets; bucket++) emptyPage(bucket);
  const masses = f64.slice(at.BUCKET_MASSES / 8, at.BUCKET_MASSES / 8 + 2 * buckets);
  return { slab, masses, ...indexPages(pageBuckets, pageEnds, buckets) };
}

export function bucketsOf({ layout, firstNegative, buckets, partitions }: BucketRange): Buckets {
  const slabs = partitions.map(({ slab }) => new Uint8Array(slab));
  const extentsOf = (bucket: number): Extent[] => {
    const found: Extent[] = [];
    for (const [index, { firstPages, extents }] of partitions.entries()) {
      for (let page = firstPages[bucket]; page < firstPages[bucket + 1]; page++) {
        found.push({ slab: slabs[index], start: extents[2 * page], end: extents[2 * page + 1] });
      }
    }
    return found;
  };
  return { layout, firstNegative, count: buckets, extentsOf };
}

/** The mass in the buckets before `end`. */
export function massesBefore(partitions: readonly Partition[], end: number): Masses {
  const total = { negative: 0, positive: 0 };
  for (const { masses } of partitions) {
    let negative = 0;
    let positive = 0;
    for (let bucket = 0; bucket < end; bucket++) {
      negative += masses[2 * bucket];
      positive += masses[2 * bucket + 1];
    }
    total.negative += negative;
    total.positive += positive;
  }
  return total;
}
