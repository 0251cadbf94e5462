// Counts the AUC's pairs in many short parts. Setting a sort up for each would take several times as long as they do.
import { after } from '../kernel.js';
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
    const parts = starts.length - 1;
    const spare = after(arena.free);
    const bins = after(spare, MOST_PART_ROWS * width);
    const scoresAt = after(bins, 2 * MOST_PART_ROWS * (width + binBytes));
    const labelsAt = after(scoresAt, scores.length * width);
    const startsAt = after(labelsAt, positives.length);
    const out = after(startsAt, 4 * starts.length);
    sorter.reserve(after(out, 24 * parts));
    sorter.loader(scores, scoresAt, width)(0, scores.length);
    sorter.loader(positives, labelsAt, 1)(0, positives.length);
    sorter.writeAs('u32', starts, startsAt);
    sorter.writeAs('u32', areas, at.CURSORS);
    if (!wasm.countPairsByPart(id, scoresAt, labelsAt, startsAt, parts, spare, bins, out)) throw scoreIsNaN();
    return sorter.read(out, new Float64Array(3 * parts));
  });
}
