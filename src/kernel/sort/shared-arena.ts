import { sortWasm } from '../wasm/sort.js';
import { ARENA_BYTES, Arena } from './arena.js';
import { countRows, type ScoreRows } from './layout.js';
import type { BucketPlan } from './plan.js';
import { Sorter } from './sorter.js';

// Memory sections in WebAssembly's binary format: the id 5, a length, one memory, its flags, and its limits in pages.
const PRIVATE_MEMORY = '\x05\x03\x01\x00\x00';
const SHARED_MEMORY = '\x05\x06\x01\x03\x00\x80\x80\x04';

/** The sort module with a memory that other threads can read. Its memory section comes before any code. */
const sharedSortWasm: typeof sortWasm = btoa(atob(sortWasm).replace(PRIVATE_MEMORY, SHARED_MEMORY));

/** Some rows' records in a shared arena. Plain data. */
export interface SharedPartition {
  memory: ArrayBufferLike;
  /** A bucket, a start and an end for each extent. */
  extents: Uint32Array;
  /** Each bucket's negative and positive weight. */
  weights: Float64Array;
}

/**
 * An arena that other threads sort from, which spares the records a copy. Only its own thread runs kernels in it,
 * since they keep their tables at fixed addresses.
 */
export class SharedArena {
  readonly #sorter = new Sorter(sharedSortWasm);
  #plan!: BucketPlan;
  #arena!: Arena;
  #rowsLeft = 0;

  /** Forgets all records, to take about `rows` of the `planned` rows. */
  restart(plan: BucketPlan, rows: number, planned: number): void {
    this.#plan = plan;
    this.#rowsLeft = ARENA_BYTES / plan.layout.recordBytes;
    this.#arena = new Arena(this.#sorter, plan, Math.min(rows, this.#rowsLeft) / planned);
  }

  hasRoom(chunks: readonly ScoreRows[]): boolean {
    return countRows(chunks) <= this.#rowsLeft;
  }

  /** Weighing reads the records again. Without `weigh`, the buckets' weights are left at 0. */
  partition(chunks: readonly ScoreRows[], weigh: boolean): SharedPartition {
    const { layout, buckets } = this.#plan;
    this.#rowsLeft -= countRows(chunks);
    this.#arena.add(chunks);
    const { at, wasm, f64 } = this.#sorter;
    const weights = this.#sorter.doubles(at.BUCKET_WEIGHTS, 2 * buckets).fill(0);
    const extents: number[] = [];
    for (const [bucket, own] of this.#arena.take().entries()) {
      for (const { start, end } of own) {
        const records = (end - start) / layout.recordBytes;
        if (weigh) wasm.addWeights(layout.id, start, records, at.BUCKET_WEIGHTS + 16 * bucket);
        if (records > 0) extents.push(bucket, start, end);
      }
    }
    return { memory: f64.buffer, extents: new Uint32Array(extents), weights: weights.slice() };
  }
}
