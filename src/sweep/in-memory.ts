import type { ScoreRows } from '../kernel/sort/layout.js';
import { sortRows } from '../kernel/sort/sort.js';
import type { Work } from '../work.js';
import { type Questions, Sweep } from './sweep.js';

/** The sweep of unsorted rows, without folds. It stands apart, so that its callers carry no other kernel than the sort. */
export function* sweepInMemory(chunks: readonly ScoreRows[], questions: Questions): Work<Sweep> {
  let sweep!: Sweep;
  yield* sortRows(chunks, (totals) => {
    sweep = new Sweep(questions, totals);
    return sweep.visit;
  });
  return sweep;
}
