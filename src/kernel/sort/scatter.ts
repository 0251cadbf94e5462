import { RanksumError } from '../../errors.js';
import type { ScoreRows } from './layout.js';
import type { BucketPlan } from './plan.js';
import type { Sorter } from './sorter.js';

export function scoreIsNaN(): RanksumError {
  return new RanksumError('INVALID_SCORE', 'a score is NaN');
}

/** Sends rows, as records, to an area of the sorter's memory for each bucket. */
export class Scatter {
  readonly #sorter: Sorter;
  readonly #plan: BucketPlan;

  constructor(sorter: Sorter, plan: BucketPlan) {
    this.#sorter = sorter;
    this.#plan = plan;
    // Short sorts all have one plan, whose copy would take longer than they do.
    if (sorter.slotCursors !== plan.slotCursors) sorter.u16.set(plan.slotCursors, sorter.at.SLOT_CURSORS / 2);
    sorter.slotCursors = plan.slotCursors;
  }

  /** The bytes of an area that is full at `records`. A block may take it past that before anything looks. */
  areaBytes(records: number): number {
    return (records + this.#sorter.at.BLOCK_ROWS) * this.#plan.layout.recordBytes;
  }

  /** Gives a bucket an empty area. */
  open(bucket: number, start: number, records: number): void {
    const { at, u32 } = this.#sorter;
    u32[at.CURSORS / 4 + bucket] = start;
    u32[at.AREA_LIMITS / 4 + bucket] = start + records * this.#plan.layout.recordBytes;
  }

  /** Where the records in a bucket's area end. */
  cursor(bucket: number): number {
    return this.#sorter.u32[this.#sorter.at.CURSORS / 4 + bucket];
  }

  /** `onFull` must open an area for the bucket, and may grow the memory. `onBlock` finds the block in the ROW columns. */
  add(chunks: readonly ScoreRows[], onFull: (bucket: number) => void, onBlock?: (rows: number) => void): void {
    const sorter = this.#sorter;
    const { at, wasm } = sorter;
    const { layout, buckets, low, high } = this.#plan;
    for (const { scores, positives, weights } of chunks) {
      const writeScores = sorter.writerOf(scores, layout.wide ? 8 : 4);
      const writeLabels = sorter.writerOf(positives, 1);
      const writeWeights = layout.weighted ? sorter.weightWriterOf(weights) : undefined;
      for (let from = 0; from < scores.length; from += at.BLOCK_ROWS) {
        const to = Math.min(scores.length, from + at.BLOCK_ROWS);
        const count = to - from;
        writeScores(at.ROW_SCORES, from, to);
        writeLabels(at.ROW_LABELS, from, to);
        writeWeights?.(from, to);
        if (!wasm.encode(layout.id, count, low, high)) throw scoreIsNaN();
        onBlock?.(count);
        wasm.scatter(layout.id, count);
        for (let full = wasm.nextFull(0, buckets); full < buckets; full = wasm.nextFull(full + 1, buckets))
          onFull(full);
      }
    }
  }
}
