// Counts the AUC's pairs in many short parts of unweighted rows, with a plan that has one bucket for each sign.
import { CURSORS, RESULT, ROW_LABELS, ROW_SCORES } from './memory';
import { countPairs } from './pairs';
import { encode, scatter } from './partition';

/**
 * Writes three f64 for each part to `out`: twice its pairs in the right order, its negatives and its positives. `starts`
 * has a u32 for each part, and one for the end. A part has at most BLOCK_ROWS. Returns false if a score is NaN.
 */
export function countPairsByPart<F, K>(scores: usize, labels: usize, starts: usize, parts: usize, spare: usize, bins: usize, out: usize): bool {
  // Both buckets' areas, to which their cursors go back for each part.
  const areas = load<u64>(CURSORS);
  for (const end = starts + 4 * parts; starts < end; starts += 4, out += 24) {
    const from = load<usize>(starts);
    const rows = load<usize>(starts, 4) - from;
    memory.copy(ROW_SCORES, scores + from * sizeof<F>(), rows * sizeof<F>());
    memory.copy(ROW_LABELS, labels + from, rows);
    if (!encode<F, K, u32>(<i32>rows, 0, 0)) return false;
    store<u64>(CURSORS, areas);
    scatter<K, u32>(<i32>rows);
    let pairs: f64 = 0;
    let weights = f64x2.splat(0);
    for (let bucket: usize = 0; bucket < 2; bucket++) {
      const start = <usize>(areas >> (32 * bucket));
      const count = <i32>((load<usize>(4 * bucket, CURSORS) - start) / sizeof<K>());
      if (count == 0) continue;
      pairs += countPairs<K>(start, spare, count, bins, 0);
      pairs += 2 * f64x2.extract_lane(weights, 1) * load<f64>(RESULT);
      weights = f64x2.add(weights, v128.load(RESULT));
    }
    store<f64>(out, pairs);
    v128.store(out, weights, 8);
  }
  return true;
}
