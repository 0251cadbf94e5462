import { RanksumError } from '../errors.js';
import type { Layout, Masses, ScoreRows } from './layout.js';
import type { BucketPlan } from './plan.js';
import { SLAB_BYTES } from './slabs.js';
import type { Sorter } from './sorter.js';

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

/** All buckets' pages together stay in the second-level cache. */
const PAGES_BYTES = 2 ** 20;

export function rowsPerSlab({ recordBytes }: Layout): number {
  return Math.floor(SLAB_BYTES / recordBytes);
}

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

/** Fills a slab with the records of at most `rowsPerSlab` rows. */
export function partition(
  sorter: Sorter,
  plan: BucketPlan,
  chunks: readonly ScoreRows[],
  slab: ArrayBufferLike,
): Partition {
  const { layout, buckets, slotCursors, low, high } = plan;
  const pageBytes = 2 ** Math.max(10, Math.min(14, Math.floor(Math.log2(PAGES_BYTES / buckets))));
  sorter.reserve((buckets + 1) * pageBytes);
  const { at, wasm, u8, u32, f32, f64 } = sorter;
  const cursors = at.CURSORS / 4;
  // Each page ends at a multiple of its size, after a whole number of records.
  const firstPage = Math.ceil(at.FREE / pageBytes) * pageBytes + (pageBytes % layout.recordBytes);
  sorter.u16.set(slotCursors, at.SLOT_CURSORS / 2);
  u8.fill(0, at.BUCKET_MASSES, at.BUCKET_MASSES + 16 * buckets);
  for (let bucket = 0; bucket < buckets; bucket++) u32[cursors + bucket] = firstPage + bucket * pageBytes;

  const { buffer } = u8;
  const out = new Uint8Array(slab);
  const pageBuckets: number[] = [];
  const pageEnds: number[] = [];
  let written = 0;
  const emptyPage = (bucket: number): void => {
    const page = firstPage + bucket * pageBytes;
    const bytes = u32[cursors + bucket] - page;
    if (bytes === 0) return;
    wasm.addMasses(layout.id, page, bytes / layout.recordBytes, at.BUCKET_MASSES + 16 * bucket);
    out.set(new Uint8Array(buffer, page, bytes), written);
    written += bytes;
    pageBuckets.push(bucket);
    pageEnds.push(written);
    u32[cursors + bucket] = page;
  };

  for (const { scores, positives, weights } of chunks) {
    for (let from = 0; from < scores.length; from += at.BLOCK_ROWS) {
      const to = Math.min(scores.length, from + at.BLOCK_ROWS);
      const count = to - from;
      if (layout.wide) f64.set(scores.subarray(from, to), at.ROW_SCORES / 8);
      else f32.set(scores.subarray(from, to), at.ROW_SCORES / 4);
      u8.set(positives.subarray(from, to), at.ROW_LABELS);
      if (weights) f64.set(weights.subarray(from, to), at.ROW_WEIGHTS / 8);
      if (!wasm.encode(layout.id, count, low, high)) throw new RanksumError('INVALID_SCORE', 'a score is NaN');
      for (let row = 0; row < count; row++) {
        row = wasm.scatter(layout.id, row, count, pageBytes - 1);
        if (row < count) emptyPage(slotCursors[u32[at.ROW_SLOTS / 4 + row] >> 1] >> 2);
      }
    }
  }
  for (let bucket = 0; bucket < buckets; bucket++) emptyPage(bucket);
  const masses = f64.slice(at.BUCKET_MASSES / 8, at.BUCKET_MASSES / 8 + 2 * buckets);
  return { slab, masses, ...indexPages(pageBuckets, pageEnds, buckets) };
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
