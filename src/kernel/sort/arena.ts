import type { Work } from '../../work.js';
import type { Buckets, Extent } from './buckets.js';
import { countRows, type Masses, regroup, type ScoreRows } from './layout.js';
import type { BucketPlan } from './plan.js';
import { Scatter } from './scatter.js';
import type { Sorter } from './sorter.js';

/** Records of this many bytes fit WASM's 4 GiB with their pages' slack, however poor the plan. */
export const ARENA_BYTES = 2 ** 30;
const ROWS_BETWEEN_PAUSES = 2 ** 20;

/**
 * Partitions rows within the sorter's memory, where they can be sorted without another copy. A bucket's first page
 * holds what the plan expects of it. One that runs over gets another page of half its rows so far.
 */
export function* partitionInArena(
  sorter: Sorter,
  plan: BucketPlan,
  chunks: readonly ScoreRows[],
): Work<{ buckets: Buckets; totals: Masses }> {
  const { at, wasm } = sorter;
  const { layout } = plan;
  const scatter = new Scatter(sorter, plan);
  const pages: Extent[][] = [];
  const room = plan.capacities.slice();
  let free = at.FREE;
  const openPage = (bucket: number, records: number): void => {
    scatter.open(bucket, free, records);
    pages[bucket] ??= [];
    pages[bucket].push({ start: free, end: free });
    free += scatter.pageBytes(records);
  };
  const closePage = (bucket: number): void => {
    pages[bucket][pages[bucket].length - 1].end = scatter.cursor(bucket);
  };
  for (let bucket = 0; bucket < plan.buckets; bucket++) openPage(bucket, room[bucket]);
  sorter.reserve(free - at.FREE);
  const extend = (bucket: number): void => {
    closePage(bucket);
    const records = at.BLOCK_ROWS + (room[bucket] >> 1);
    room[bucket] += records;
    openPage(bucket, records);
    sorter.reserve(free - at.FREE);
  };

  const totals = { negative: 0, positive: 0 };
  for (const group of regroup(chunks, ROWS_BETWEEN_PAUSES)) {
    sorter.f64.fill(0, at.RESULT / 8, at.RESULT / 8 + 2);
    scatter.add(group, extend, (rows) => wasm.addRowMasses(Number(layout.weighted), rows, at.RESULT));
    totals.negative += sorter.f64[at.RESULT / 8];
    totals.positive += sorter.f64[at.RESULT / 8 + 1];
    yield countRows(group);
  }
  for (let bucket = 0; bucket < plan.buckets; bucket++) closePage(bucket);
  const { firstNegative } = plan;
  return {
    totals,
    buckets: { layout, firstNegative, count: plan.buckets, extentsOf: (bucket) => pages[bucket], free },
  };
}
