import { runsOf, type Scores, visitFolded } from '../kernel/order/scores.js';
import type { Visit } from '../kernel/sort/bins.js';
import type { Masses } from '../kernel/sort/layout.js';
import { mergeRuns } from '../kernel/sort/merge.js';
import { massesOfRuns } from '../kernel/sort/pages.js';
import { sortRows } from '../kernel/sort/sort.js';
import type { Work } from '../work.js';
import { FoldTotals } from './fold-totals.js';
import { sweepWithLeaveOuts } from './leave-outs.js';
import { type Questions, Sweep } from './sweep.js';

function* sweepWhole(scores: Scores, questions: Questions): Work<Sweep> {
  let sweep!: Sweep;
  const begin = (totals: Masses): Visit => {
    sweep = new Sweep(questions, totals);
    return sweep.visit;
  };
  if (scores.runs.length === 0) yield* sortRows(scores.chunks, begin);
  else {
    const runs = yield* runsOf(scores);
    yield* mergeRuns(runs, begin(massesOfRuns(runs)));
  }
  return sweep;
}

function* sweepFolded(scores: Scores, questions: Questions, folds: number): Work<Sweep> {
  const totals = new FoldTotals(folds);
  for (const chunk of scores.chunks) totals.addRows(chunk);
  for (const run of scores.runs) {
    for (const page of run) {
      totals.addPage(page);
      yield 0;
    }
  }
  const { sweep, visit } = sweepWithLeaveOuts(questions, totals);
  yield* visitFolded(scores, visit);
  return sweep;
}

/** Answers the questions in one pass over the scores, from the highest down. */
export function sweepScores(scores: Scores, questions: Questions): Work<Sweep> {
  return questions.folds ? sweepFolded(scores, questions, questions.folds) : sweepWhole(scores, questions);
}
