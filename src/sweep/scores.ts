import { countFoldedPairs, type VisitFolded } from '../kernel/order/folded.js';
import { fitsOneSort, type Scores, sortIntoRuns, visitFolded } from '../kernel/order/scores.js';
import { mergeRuns } from '../kernel/sort/merge.js';
import { weightsOfRuns } from '../kernel/sort/pages.js';
import type { Work } from '../work.js';
import { FoldTotals } from './fold-totals.js';
import { HalfSweeps } from './halves.js';
import { sweepInMemory } from './in-memory.js';
import { LeaveOuts } from './leave-outs.js';
import { jumps, type Questions, Sweep } from './sweep.js';

function* sweepWhole(scores: Scores, questions: Questions): Work<Sweep> {
  if (scores.runs.length === 0) return yield* sweepInMemory(scores.chunks, questions);
  const runs = yield* sortIntoRuns(scores);
  const sweep = new Sweep(questions, weightsOfRuns(runs));
  yield* mergeRuns(runs, sweep.visit);
  return sweep;
}

/** The AUC alone, of rows without weights that fit one sort. */
function* countFolded({ chunks }: Scores, questions: Questions, folds: number): Work<Sweep> {
  const sweep = new Sweep(questions, { negative: 0, positive: 0 });
  const leaveOuts = new LeaveOuts(folds);
  yield* countFoldedPairs(chunks, folds, (sums) => {
    sweep.appendCounted({ counted: BigInt(sums.pairs), end: sums });
    leaveOuts.addSums(sums);
  });
  return Object.assign(sweep, { leaveOuts });
}

/** The AUC and average precision are also found without each fold. Every other query is put to the half-samples. */
function* sweepFolded(scores: Scores, questions: Questions, folds: number): Work<Sweep> {
  const totals = new FoldTotals(folds);
  for (const chunk of scores.chunks) totals.addRows(chunk);
  for (const run of scores.runs) {
    for (const page of run) {
      totals.addPage(page);
      yield 0;
    }
  }
  const { whole, without, byFold } = totals.finish();
  const resampled = questions.queries.filter(({ reader, isOfWhole }) => reader !== 'points' && !isOfWhole);
  const queries = resampled.filter(jumps);
  const halves = queries.length > 0 ? new HalfSweeps({ ...questions, queries }, whole, byFold) : undefined;
  const [sweep, leaveOuts] = [new Sweep(questions, whole), new LeaveOuts(folds, without)];
  const visit: VisitFolded = (window) => {
    sweep.visit(window.bins());
    leaveOuts.addWindow(window, resampled.length > queries.length);
    halves?.visit(window);
  };
  visit.end = (window) => halves?.flush(window);
  yield* visitFolded(scores, visit);
  return Object.assign(sweep, { leaveOuts, halves });
}

/** Answers the questions in one pass over the scores, from the highest down. */
export function sweepScores(scores: Scores, questions: Questions): Work<Sweep> {
  const { folds, queries, weighted } = questions;
  if (!folds) return sweepWhole(scores, questions);
  const isCounted = !weighted && fitsOneSort(scores) && !scores.chunks.some(({ weights }) => weights);
  return (isCounted && queries.length === 0 ? countFolded : sweepFolded)(scores, questions, folds);
}
