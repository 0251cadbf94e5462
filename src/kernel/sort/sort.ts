import type { Work } from '../../work.js';
import { sortWasm } from '../wasm/sort.js';
import { ARENA_BYTES, Arena } from './arena.js';
import { Binner, type RecordExtent, type Visit } from './bins.js';
import { sortBuckets } from './buckets.js';
import { type ClassWeights, countRows, regroup, type ScoreRows } from './layout.js';
import { planBuckets } from './plan.js';
import { Sorter, sorters } from './sorter.js';

/** A sort of so few rows is over before the generators of a long one would have started. */
const SHORT_ROWS = 4096;
const ROWS_BETWEEN_PAUSES = 2 ** 20;

/** Takes the total weights, before the first bin is known. */
type Begin = (totals: ClassWeights) => Visit;

/** Sorts rows into bins. */
export function* sortRows(chunks: readonly ScoreRows[], begin: Begin, arenaBytes = ARENA_BYTES): Work {
  const rows = countRows(chunks);
  if (rows > SHORT_ROWS) return yield* sorters.lend((sorter) => sortLong(sorter, chunks, begin, arenaBytes));
  sorters.use((sorter) => sortShort(sorter, chunks, begin));
  yield rows;
}

function sortShort(sorter: Sorter, chunks: readonly ScoreRows[], begin: Begin): void {
  const plan = planBuckets(sorter, chunks);
  const arena = new Arena(sorter, plan);
  const totals = { negative: 0, positive: 0 };
  arena.add(chunks, totals);
  const [binner, visit] = [new Binner(sorter, plan.layout, arena.free), begin(totals)];
  for (const [bucket, extents] of arena.take().entries()) binner.sort(extents, bucket >= plan.firstNegative, visit);
}

function* sortLong(sorter: Sorter, chunks: readonly ScoreRows[], begin: Begin, arenaBytes: number): Work {
  const plan = planBuckets(sorter, chunks);
  const totals = { negative: 0, positive: 0 };
  const buckets = plan.capacities.map((): RecordExtent[] => []);
  let free = 0;
  // Rows that the sorter's own arena cannot hold go to the arenas of further instances.
  for (const share of regroup(chunks, Math.floor(arenaBytes / plan.layout.recordBytes))) {
    const holder = free ? new Sorter(sortWasm) : sorter;
    const arena = new Arena(holder, plan, countRows(share) / countRows(chunks));
    for (const group of regroup(share, ROWS_BETWEEN_PAUSES)) {
      arena.add(group, totals);
      yield countRows(group);
    }
    const memory = holder === sorter ? undefined : holder.u8;
    for (const [bucket, extents] of arena.take().entries())
      buckets[bucket].push(...extents.map((extent) => ({ ...extent, memory })));
    free ||= arena.free;
  }
  yield* sortBuckets(new Binner(sorter, plan.layout, free), buckets, plan.firstNegative, begin(totals));
}
