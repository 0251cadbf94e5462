import type { Work } from '../work.js';
import { Bins, type Visit } from './bins.js';
import { countRows, layoutOf, type Masses, regroup, type ScoreRows } from './layout.js';
import { mergeRuns } from './merge.js';
import { type Page, PageWriter } from './pages.js';
import { massesBefore, type Partition, partition, rowsPerSlab } from './partition.js';
import { type BucketPlan, planBuckets } from './plan.js';
import { SLAB_BYTES, SlabStore } from './slabs.js';
import { type Sorter, withSorter } from './sorter.js';

/** Consecutive buckets of partitioned rows. */
export interface BucketRange extends Pick<BucketPlan, 'layout' | 'firstNegative' | 'buckets'> {
  partitions: readonly Omit<Partition, 'masses'>[];
}

/** A bucket with more bytes than this is sorted in pieces, which bounds the WASM memory. */
const PIECE_BYTES = 32 * 2 ** 20;
const ROWS_BETWEEN_PAUSES = 2 ** 19;

const slabStore = new SlabStore(() => new ArrayBuffer(SLAB_BYTES));

export function* sortBuckets(sorter: Sorter, range: BucketRange, visit: Visit): Work {
  const { layout, partitions } = range;
  const bins = new Bins(sorter, layout);
  const slabs = partitions.map(({ slab }) => new Uint8Array(slab));
  let unreported = 0;
  for (let bucket = 0; bucket < range.buckets; bucket++) {
    const negative = bucket >= range.firstNegative;
    const pieces: Page[][] = [];
    let loaded = 0;
    const sortLoaded = (visitor: Visit): void => {
      const records = loaded / layout.recordBytes;
      bins.reserve(records);
      bins.sort(records, negative, visitor);
      unreported += records;
      loaded = 0;
    };
    const keepPiece = (): void => {
      const pages: Page[] = [];
      const writer = new PageWriter(Infinity, (page) => pages.push(page));
      sortLoaded(writer.visit);
      writer.flush();
      pieces.push(pages);
    };

    for (let index = 0; index < partitions.length; index++) {
      const { firstPages, extents } = partitions[index];
      for (let page = firstPages[bucket]; page < firstPages[bucket + 1]; page++) {
        const records = slabs[index].subarray(extents[2 * page], extents[2 * page + 1]);
        if (sorter.at.FREE + loaded + records.length > sorter.u8.length) sorter.reserve(2 * (loaded + records.length));
        sorter.u8.set(records, sorter.at.FREE + loaded);
        loaded += records.length;
      }
      if (loaded < PIECE_BYTES - SLAB_BYTES) continue;
      keepPiece();
      yield 0;
    }
    if (pieces.length === 0) {
      sortLoaded(visit);
    } else {
      keepPiece();
      yield* mergeRuns(pieces, visit);
    }
    if (unreported < ROWS_BETWEEN_PAUSES) continue;
    yield unreported;
    unreported = 0;
  }
}

/** Sorts rows into bins. `begin` is told the total masses, and returns the visitor. */
export function sortRows(chunks: readonly ScoreRows[], begin: (totals: Masses) => Visit): Work {
  return withSorter(function* (sorter) {
    const plan = planBuckets(sorter, chunks, layoutOf(chunks));
    const slabs: ArrayBufferLike[] = [];
    try {
      const partitions: Partition[] = [];
      for (const group of regroup(chunks, rowsPerSlab(plan.layout))) {
        slabs.push(slabStore.take());
        partitions.push(partition(sorter, plan, group, slabs[slabs.length - 1]));
        yield countRows(group);
      }
      const visit = begin(massesBefore(partitions, plan.buckets));
      yield* sortBuckets(sorter, { ...plan, partitions }, visit);
    } finally {
      slabStore.give(slabs);
    }
  });
}
