import type { Work } from '../../work.js';
import { ARENA_BYTES, partitionInArena } from './arena.js';
import { Binner, type Visit } from './bins.js';
import { sortBuckets } from './buckets.js';
import { type ClassWeights, chooseLayout, countRows, regroup, type ScoreRows } from './layout.js';
import { collectBuckets, type Partition, partition, SLAB_BYTES, weightsBefore } from './partition.js';
import { planBuckets } from './plan.js';
import { Scatter } from './scatter.js';
import { type Sorter, useSorter, withSorter } from './sorter.js';

/** So few rows have only a bucket for each sign, and their sort is over before an arena would be laid out. */
const SHORT_ROWS = 4096;

/** Sorts rows into bins. `begin` is told the total weights, and returns the visitor. */
export function* sortRows(
  chunks: readonly ScoreRows[],
  begin: (totals: ClassWeights) => Visit,
  arenaBytes = ARENA_BYTES,
): Work {
  const rows = countRows(chunks);
  if (rows > SHORT_ROWS) return yield* withSorter((sorter) => sortOn(sorter, chunks, begin, arenaBytes));
  useSorter((sorter) => sortShort(sorter, chunks, rows, begin));
  yield rows;
}

function sortShort(
  sorter: Sorter,
  chunks: readonly ScoreRows[],
  rows: number,
  begin: (totals: ClassWeights) => Visit,
): void {
  const { at, wasm } = sorter;
  const layout = chooseLayout(chunks);
  const scatter = new Scatter(sorter, planBuckets(sorter, chunks, layout));
  const areaBytes = scatter.areaBytes(SHORT_ROWS);
  const binner = new Binner(sorter, layout, at.FREE + 2 * areaBytes);
  binner.reserve(rows);
  for (let bucket = 0; bucket < 2; bucket++) scatter.open(bucket, at.FREE + bucket * areaBytes, rows + 1);
  const { f64 } = sorter;
  f64[at.RESULT / 8] = f64[at.RESULT / 8 + 1] = 0;
  // Each area has room for all the rows, so none gets full.
  scatter.add(
    chunks,
    () => {},
    (count) => wasm.addRowWeights(Number(layout.weighted), count, at.RESULT),
  );
  const visit = begin({ negative: f64[at.RESULT / 8], positive: f64[at.RESULT / 8 + 1] });
  const ends = [scatter.cursor(0), scatter.cursor(1)];
  for (let bucket = 0; bucket < 2; bucket++) {
    const start = at.FREE + bucket * areaBytes;
    if (ends[bucket] > start) binner.sort((ends[bucket] - start) / layout.recordBytes, bucket === 1, visit, start);
  }
}

function* sortOn(
  sorter: Sorter,
  chunks: readonly ScoreRows[],
  begin: (totals: ClassWeights) => Visit,
  arenaBytes: number,
): Work {
  const plan = planBuckets(sorter, chunks, chooseLayout(chunks));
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
  yield* sortBuckets(sorter, collectBuckets(plan, partitions), begin(weightsBefore(partitions, plan.buckets)));
}
