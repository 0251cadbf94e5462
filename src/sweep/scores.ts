// Sweeps a histogram's scores, which may be unsorted rows or sorted runs, with or without folds.
import { countFoldedPairs, type VisitFolded } from '../kernel/order/folded.js';
import { fitsOneSort, type Scores, sortIntoRuns, visitFolded } from '../kernel/order/scores.js';
import { regroup, type ScoreRows } from '../kernel/sort/layout.js';
import { mergeRuns } from '../kernel/sort/merge.js';
import { PAGE_BINS, type Page, weightsOfRuns } from '../kernel/sort/pages.js';
import { sumsOfOthers } from '../state/sectors.js';
import type { Work } from '../work.js';
import { HalfSweeps } from './halves.js';
import { LeaveOuts } from './leave-outs.js';
import { jumps, type Questions, Sweep, type Swept, sweepRows } from './sweep.js';

function* sweepRuns(scores: Scores, questions: Questions): Work<Swept> {
  const runs = yield* sortIntoRuns(scores);
  const sweep = new Sweep(questions, weightsOfRuns(runs));
  yield* mergeRuns(runs, sweep.visit);
  return sweep.finish();
}

/** The AUC alone, of rows without weights that fit one sort. */
function* countFolded({ chunks }: Scores, questions: Questions, folds: number): Work<Swept> {
  const [sweep, leaveOuts] = [new Sweep(questions, { negative: 0, positive: 0 }), new LeaveOuts(folds)];
  yield* countFoldedPairs(chunks, folds, (sums) => {
    sweep.addPairs(sums.pairs, sums.negative, sums.positive);
    leaveOuts.addSums(sums);
  });
  return { ...sweep.finish(), leaveOuts: leaveOuts.finish([]) };
}

function weighRows(sums: Float64Array, { positives, weights, folds }: ScoreRows): void {
  for (let row = 0; row < positives.length; row++)
    sums[2 * (folds?.[row] ?? 0) + positives[row]] += weights ? weights[row] : 1;
}

function weighPage(sums: Float64Array, { negatives, positives, folds }: Page): void {
  for (let bin = 0; bin < negatives.length; bin++) {
    sums[2 * (folds?.[bin] ?? 0)] += negatives[bin];
    sums[2 * (folds?.[bin] ?? 0) + 1] += positives[bin];
  }
}

/** Each fold's negative and then positive weight. They are summed in blocks, which keeps the digits of many equal weights. */
function* weighFolds({ chunks, runs }: Scores, folds: number): Work<Float64Array> {
  const [sums, block] = [new Float64Array(2 * folds), new Float64Array(2 * folds)];
  const takeBlock = (): void => {
    for (let at = 0; at < sums.length; at++) sums[at] += block[at];
    block.fill(0);
  };
  for (const group of regroup(chunks, PAGE_BINS)) {
    for (const rows of group) weighRows(block, rows);
    takeBlock();
  }
  for (const run of runs) {
    for (const page of run) {
      weighPage(block, page);
      takeBlock();
      yield 0;
    }
  }
  return sums;
}

/** The AUC and average precision are also found without each fold. Every other query is put to the half-samples. */
function* sweepFolded(scores: Scores, questions: Questions, folds: number): Work<Swept> {
  const byFold = yield* weighFolds(scores, folds);
  const byClass = [0, 1].map((label) => Array.from({ length: folds }, (_, fold) => byFold[2 * fold + label]));
  const [negative, positive] = byClass.map((weights) => weights.reduce((sum, weight) => sum + weight));
  const [totals, others] = [{ negative, positive }, byClass.map(sumsOfOthers)];
  const resampled = questions.queries.filter(({ isOfWhole }) => !isOfWhole);
  const [jumping, smooth] = [resampled.filter(jumps), resampled.filter((query) => !jumps(query))];
  const sweep = new Sweep(questions, totals);
  const leaveOuts = new LeaveOuts(
    folds,
    others[0].flatMap((weight, fold) => [weight, others[1][fold]]),
  );
  const halves = jumping.length > 0 ? new HalfSweeps({ ...questions, queries: jumping }, totals, byFold) : undefined;
  const visit: VisitFolded = (window) => {
    sweep.visit(window.bins());
    leaveOuts.addWindow(window, smooth.length > 0);
    halves?.visit(window);
  };
  visit.end = (window) => halves?.flush(window);
  yield* visitFolded(scores, visit);
  return { ...sweep.finish(), leaveOuts: leaveOuts.finish(smooth), halves: halves?.finish() };
}

export function sweepScores(scores: Scores, questions: Questions): Work<Swept> {
  const { folds, queries, weighted } = questions;
  if (!folds) return scores.runs.length > 0 ? sweepRuns(scores, questions) : sweepRows(scores.chunks, questions);
  const isCounted = !weighted && fitsOneSort(scores) && !scores.chunks.some(({ weights }) => weights);
  return (isCounted && queries.length === 0 ? countFolded : sweepFolded)(scores, questions, folds);
}
