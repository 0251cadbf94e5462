import type { Work } from '../../work.js';
import { ARENA_BYTES, partitionInArena } from './arena.js';
import type { Visit } from './bins.js';
import { sortBuckets } from './buckets.js';
import { countRows, layoutOf, type Masses, regroup, type ScoreRows } from './layout.js';
import { bucketsOf, massesBefore, type Partition, partition, SLAB_BYTES } from './partition.js';
import { planBuckets } from './plan.js';
import { type Sorter, withSorter } from './sorter.js';

/** Sorts rows into bins. `begin` is told the total masses, and returns the visitor. */
export function sortRows(
  chunks: readonly ScoreRows[],
  begin: (totals: Masses) => Visit,
  arenaBytes = ARENA_BYTES,
): Work {
  return withSorter((sorter) => sortOn(sorter, chunks, begin, arenaBytes));
}

function* sortOn(
  sorter: Sorter,
  chunks: readonly ScoreRows[],
  begin: (totals: Masses) => Visit,
  arenaBytes: number,
): Work {
  const plan = planBuckets(sorter, chunks, layoutOf(chunks));
  const { recordBytes } = plan.layout;
  if (countRows(chunks) * recordBytes <= arenaBytes) {
    const { buckets, totals } = yield* partitionInArena(sorter, plan, chunks);
    return yield* sortBuckets(sorter, buckets, begin(totals));
  }
  const partitions: Partition[] = [];
  for (const group of regroup(chunks, Math.floor(SLAB_BYTES / recordBytes))) {
    partitions.push(partition(sorter, plan, group));
    yield countRows(group);
  }
  yield* sortBuckets(sorter, bucketsOf(plan, partitions), begin(massesBefore(partitions, plan.buckets)));
}
