import type { Work } from '../../work.js';
import type { Buckets, RecordExtent } from './buckets.js';
import { type ClassWeights, countRows, regroup, type ScoreRows } from './layout.js';
import type { BucketPlan } from './plan.js';
import { Scatter } from './scatter.js';
import type { Sorter } from './sorter.js';

/** Records of this many bytes fit WASM's 4 GiB with the areas' slack, however poor the plan. */
export const ARENA_BYTES = 2 ** 30;
const ROWS_BETWEEN_PAUSES = 2 ** 20;

/**
 * Partitions rows within a sorter's memory, where they can be sorted without another copy. A bucket's first area
 * holds what the plan expects of it. One that runs over gets another area of half its rows so far.
 */
export class Arena {
  /** Where the sorter's memory is free. */
  free: number;
  readonly #sorter: Sorter;
  readonly #scatter: Scatter;
  /** The records that each bucket has been given room for. */
  readonly #room: number[];
  /** Each bucket's records that have not been taken. The last extent is still being written to. */
  #extents: RecordExtent[][];

  constructor(sorter: Sorter, plan: BucketPlan) {
    this.free = sorter.at.FREE;
    this.#sorter = sorter;
    this.#scatter = new Scatter(sorter, plan);
    this.#room = plan.capacities.slice();
    this.#extents = plan.capacities.map((records, bucket) => [this.#open(bucket, records)]);
    sorter.reserve(this.free - sorter.at.FREE);
  }

  #open(bucket: number, records: number): RecordExtent {
    const start = this.free;
    this.#scatter.open(bucket, start, records);
    this.free += this.#scatter.areaBytes(records);
    return { start, end: start };
  }

  #close(bucket: number): void {
    const extents = this.#extents[bucket];
    extents[extents.length - 1].end = this.#scatter.cursor(bucket);
  }

  #extend(bucket: number): void {
    const { at } = this.#sorter;
    const records = at.BLOCK_ROWS + (this.#room[bucket] >> 1);
    this.#room[bucket] += records;
    this.#close(bucket);
    this.#extents[bucket].push(this.#open(bucket, records));
    this.#sorter.reserve(this.free - at.FREE);
  }

  /** `onRows` finds some of the rows in the ROW columns. */
  add(chunks: readonly ScoreRows[], onRows?: (rows: number) => void): void {
    this.#scatter.add(chunks, (bucket) => this.#extend(bucket), onRows);
  }

  /** Where each bucket's records lie, of those that were added since the last call. */
  take(): RecordExtent[][] {
    const taken = this.#extents;
    for (let bucket = 0; bucket < taken.length; bucket++) this.#close(bucket);
    this.#extents = taken.map((_, bucket) => [{ start: this.#scatter.cursor(bucket), end: 0 }]);
    return taken;
  }
}

export function* partitionInArena(
  sorter: Sorter,
  plan: BucketPlan,
  chunks: readonly ScoreRows[],
): Work<{ buckets: Buckets; totals: ClassWeights }> {
  const { at, wasm } = sorter;
  const { layout, firstNegative } = plan;
  const arena = new Arena(sorter, plan);
  const totals = { negative: 0, positive: 0 };
  for (const group of regroup(chunks, ROWS_BETWEEN_PAUSES)) {
    sorter.f64.fill(0, at.RESULT / 8, at.RESULT / 8 + 2);
    arena.add(group, (rows) => wasm.addRowWeights(Number(layout.weighted), rows, at.RESULT));
    totals.negative += sorter.f64[at.RESULT / 8];
    totals.positive += sorter.f64[at.RESULT / 8 + 1];
    yield countRows(group);
  }
  const extents = arena.take();
  return {
    totals,
    buckets: { layout, firstNegative, count: plan.buckets, extentsOf: (bucket) => extents[bucket], free: arena.free },
  };
}
