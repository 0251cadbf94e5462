import type { RecordExtent } from './bins.js';
import { type ClassWeights, type ScoreRows, scoreIsNaN } from './layout.js';
import type { BucketPlan } from './plan.js';
import type { Sorter } from './sorter.js';

/** Records of this many bytes fit WASM's 4 GiB with the areas' slack, however poor the plan. */
export const ARENA_BYTES = 2 ** 30;

/**
 * Scatters rows, as records, to an area of a sorter's memory for each bucket. They can be sorted there without another
 * copy. A bucket's first area holds what the plan expects. One that fills gets another, for half its rows so far.
 */
export class Arena {
  /** The first address after the areas. */
  free: number;
  readonly #sorter: Sorter;
  readonly #plan: BucketPlan;
  /** The records that each bucket has been given room for. */
  readonly #room: number[];
  /** Each bucket's records that have not been taken. The last extent is still being written to. */
  #extents: RecordExtent[][];

  /** `share` is the part of the planned rows that this arena will get. */
  constructor(sorter: Sorter, plan: BucketPlan, share = 1) {
    this.free = sorter.at.FREE;
    this.#sorter = sorter;
    this.#plan = plan;
    this.#room = plan.capacities.map((records) => Math.ceil(records * share));
    this.#extents = this.#room.map((records, bucket) => [this.#open(bucket, records)]);
    sorter.reserve(this.free);
    // Short sorts all have one plan, whose copy would take longer than they do.
    if (sorter.slotCursors !== plan.slotCursors) sorter.u16.set(plan.slotCursors, sorter.at.SLOT_CURSORS / 2);
    sorter.slotCursors = plan.slotCursors;
  }

  #open(bucket: number, records: number): RecordExtent {
    const { at, u32 } = this.#sorter;
    const { recordBytes } = this.#plan.layout;
    const start = this.free;
    u32[at.CURSORS / 4 + bucket] = start;
    u32[at.AREA_LIMITS / 4 + bucket] = start + records * recordBytes;
    // The limit is only looked at between blocks, so a whole block may land past it.
    this.free += (records + at.BLOCK_ROWS) * recordBytes;
    return { start, end: start };
  }

  /** Ends a bucket's last extent at its cursor, and returns that address. */
  #close(bucket: number): number {
    const last = this.#extents[bucket].at(-1) as RecordExtent;
    last.end = this.#sorter.u32[this.#sorter.at.CURSORS / 4 + bucket];
    return last.end;
  }

  #extend(bucket: number): void {
    const records = this.#sorter.at.BLOCK_ROWS + (this.#room[bucket] >> 1);
    this.#room[bucket] += records;
    this.#close(bucket);
    this.#extents[bucket].push(this.#open(bucket, records));
    this.#sorter.reserve(this.free);
  }

  /** Adds the rows, and their weights to `totals` if that is given. */
  add(chunks: readonly ScoreRows[], totals?: ClassWeights): void {
    const sorter = this.#sorter;
    const { at, wasm } = sorter;
    const { layout, buckets, low, high } = this.#plan;
    sorter.f64.fill(0, at.RESULT / 8, at.RESULT / 8 + 2);
    for (const { scores, positives, weights } of chunks) {
      const loadScores = sorter.loader(scores, at.ROW_SCORES, layout.wide ? 8 : 4);
      const loadLabels = sorter.loader(positives, at.ROW_LABELS, 1);
      const loadWeights = layout.weighted ? sorter.weightLoader(weights) : undefined;
      for (let from = 0; from < scores.length; from += at.BLOCK_ROWS) {
        const to = Math.min(scores.length, from + at.BLOCK_ROWS);
        loadScores(from, to);
        loadLabels(from, to);
        loadWeights?.(from, to);
        if (!wasm.encode(layout.id, to - from, low, high)) throw scoreIsNaN();
        if (totals) wasm.addRowWeights(layout.weighted, to - from, at.RESULT);
        wasm.scatter(layout.id, to - from);
        for (let full = wasm.nextFull(0, buckets); full < buckets; full = wasm.nextFull(full + 1, buckets))
          this.#extend(full);
      }
    }
    if (!totals) return;
    totals.negative += sorter.result(0);
    totals.positive += sorter.result(1);
  }

  /** By bucket, where the records lie that were added since the last call. */
  take(): RecordExtent[][] {
    const taken = this.#extents;
    this.#extents = taken.map((_, bucket) => [{ start: this.#close(bucket), end: 0 }]);
    return taken;
  }
}
