import type { FloatArray } from '../../arrays.js';
import { option } from '../../errors.js';
import { FlawList } from '../flaws.js';
import { type ColumnRequest, invalidCell } from '../request.js';
import { type Numbers, numberStore, type Vector } from '../vector.js';
import { parseNumbers } from './numbers.js';

/** Ranks as scores of the same order: each is negated. A value that only a score could have is refused. */
export function parseRanks(vector: Vector, request: ColumnRequest): Vector<Numbers> {
  const parsed = parseNumbers(vector, request);
  const ranks = parsed.store.values as FloatArray;
  const scores = new Float64Array(ranks.length);
  const flaws = new FlawList(ranks.length);
  flaws.flaws = parsed.flaws;
  for (let row = 0; row < ranks.length; row++) {
    const rank = ranks[row];
    scores[row] = -rank;
    if (!(rank < 1) || rank === 0) continue;
    const reason = `a rank counts from 1 at the top, but this is below 1: name a column of scores with ${option('score')}`;
    flaws.add(row, 'below 1', () => invalidCell(request, reason));
  }
  return { length: scores.length, store: numberStore(scores), flaws: flaws.flaws };
}
