// Counts the AUC's pairs in many short parts. Setting a sort up for each would take several times as long as they do.
import { Arena } from './arena.js';
import { type ScoreRows, scoreIsNaN } from './layout.js';
import { planBuckets } from './plan.js';
import { sorters } from './sorter.js';

/** The most rows in a part: one block of the sort. */
export const MOST_PART_ROWS = 4096;

/**
 * For each part of unweighted rows: twice its pairs in the right order, its negatives and its positives. Part p has
 * the rows from `starts[p]` to `starts[p + 1]`.
 */
export function countPairsByPart({ scores, positives }: ScoreRows, starts: readonly number[]): Float64Array {
  return sorters.use((sorter) => {
    const { at, wasm } = sorter;
    // The plan for few rows has a bucket for each sign. Their areas come first, and the spare records and bins after.
    const plan = planBuckets(sorter, [{ scores: scores.subarray(0, 0), positives }]);
    const { id, recordBytes: width, binBytes } = plan.layout;
    const arena = new Arena(sorter, plan);
    const areas = arena.take().map(([{ start }]) => start);
    const [spare, bins] = [16 * Math.ceil(arena.free / 16), 16 * Math.ceil(arena.free / 16) + MOST_PART_ROWS * width];
    const scoresAt = bins + 2 * MOST_PART_ROWS * (width + binBytes) + 128;
    const labelsAt = scoresAt + scores.byteLength;
    sorter.reserve(labelsAt + positives.length);
    sorter.loader(scores, scoresAt, width)(0, scores.length);
    sorter.loader(positives, labelsAt, 1)(0, positives.length);
    const { u8, u32, f64 } = sorter;
    const found = new Float64Array(3 * (starts.length - 1));
    const countBucket = (bucket: number, out: number): void => {
      const start = areas[bucket];
      const records = (u32[at.CURSORS / 4 + bucket] - start) / width;
      if (records === 0) return;
      const within = wasm.countPairs(id, start, spare, records, bins);
      found[out] += within + 2 * found[out + 2] * f64[at.RESULT / 8];
      found[out + 1] += f64[at.RESULT / 8];
      found[out + 2] += f64[at.RESULT / 8 + 1];
    };
    const countPart = (from: number, part: number): void => {
      const to = starts[part + 1];
      u8.copyWithin(at.ROW_SCORES, scoresAt + from * width, scoresAt + to * width);
      u8.copyWithin(at.ROW_LABELS, labelsAt + from, labelsAt + to);
      if (!wasm.encode(id, to - from, 0, 0)) throw scoreIsNaN();
      u32.set(areas, at.CURSORS / 4);
      wasm.scatter(id, to - from);
      countBucket(0, 3 * part);
      countBucket(1, 3 * part);
    };
    starts.slice(0, -1).forEach(countPart);
    return found;
  });
}
