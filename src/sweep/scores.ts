// Sweeps the scores of a state, with or without folds: unsorted rows, sorted runs, or the bins of sketches.
import {
  countFoldedPairs,
  fitsOneSort,
  type Scores,
  sortIntoRuns,
  type VisitFolded,
  visitFolded,
} from '../kernel/order/scores.js';
import { type ClassWeights, regroup, type ScoreRows } from '../kernel/sort/layout.js';
import { mergeRuns } from '../kernel/sort/merge.js';
import { PAGE_BINS, type Page, weightsOfRuns } from '../kernel/sort/pages.js';
import { joinOthers } from '../state/sectors.js';
import type { Sketches, SketchSpec } from '../state/sketch.js';
import { joinSketches, NO_SKETCH, pagesOfSketch, type Sketch } from '../state/sketch-bins.js';
import type { Work } from '../work.js';
import { addWeights, LeaveOuts, sweepHalves } from './folds.js';
import { jumps, NOTHING_SWEPT, needsNoSweep, type Questions, READERS, Sweep, type Swept, sweepRows } from './sweep.js';

function* sweepRuns(scores: Scores, questions: Questions): Work<Swept> {
  const runs = yield* sortIntoRuns(scores);
  const sweep = new Sweep(questions, weightsOfRuns(runs), READERS);
  yield* mergeRuns(runs, sweep.visit);
  return sweep.finish();
}

/** The AUC alone, of rows without weights that fit one sort. */
function* countFolded({ chunks }: Scores, questions: Questions, folds: number): Work<Swept> {
  const [sweep, leaveOuts] = [new Sweep(questions, { negative: 0, positive: 0 }, {}), new LeaveOuts(folds)];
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

/** Each fold's weights. They are summed in blocks, which keeps the digits of many equal weights. */
function* weighFolds({ chunks, runs }: Scores, folds: number): Work<ClassWeights[]> {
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
  return Array.from({ length: folds }, (_, fold) => ({ negative: sums[2 * fold], positive: sums[2 * fold + 1] }));
}

/** The AUC and average precision are also found without each fold. Every other query is put to the half-samples. */
function* sweepFolded(scores: Scores, questions: Questions, folds: number): Work<Swept> {
  const byFold = yield* weighFolds(scores, folds);
  const totals = byFold.reduce(addWeights);
  const others = joinOthers<ClassWeights>(byFold, NOTHING_SWEPT, addWeights);
  const resampled = questions.queries.filter(({ isOfWhole }) => !isOfWhole);
  const [jumping, smooth] = [resampled.filter(jumps), resampled.filter((query) => !jumps(query))];
  const sweep = new Sweep(questions, totals, READERS);
  const leaveOuts = new LeaveOuts(folds, others);
  const halves = jumping.length > 0 ? sweepHalves({ ...questions, queries: jumping }, totals, byFold) : undefined;
  const visit: VisitFolded = (window) => {
    sweep.visit(window.bins());
    leaveOuts.addWindow(window, smooth.length > 0);
    halves?.visit(window);
  };
  visit.end = halves?.flush;
  yield* visitFolded(scores, visit);
  return { ...sweep.finish(), leaveOuts: leaveOuts.finish(smooth), halves: halves?.finish() };
}

export function* sweepScores(scores: Scores, questions: Questions): Work<Swept> {
  const { chunks, runs } = scores;
  const { folds, queries, weighted } = questions;
  if (!folds) return yield* runs.length > 0 ? sweepRuns(scores, questions) : sweepRows(chunks, questions, READERS);
  if (runs.length === 0 && needsNoSweep(chunks, questions)) return NOTHING_SWEPT;
  const isCounted = !weighted && fitsOneSort(scores) && !chunks.some(({ weights }) => weights);
  return yield* (isCounted && queries.length === 0 ? countFolded : sweepFolded)(scores, questions, folds);
}

/** A leave-out is the sketch that the other folds' rows would have made, which may be finer than the whole. */
export function* sweepSketches(data: Sketches, spec: SketchSpec, parts: number[], questions: Questions): Work<Swept> {
  const join = (a: Sketch, b: Sketch): Sketch => joinSketches(a, b, spec.bins);
  const sweep = (sketch: Sketch): Work<Swept> =>
    sweepRuns({ chunks: [], runs: [{ [Symbol.iterator]: () => pagesOfSketch(sketch) }] }, questions);
  const byFold = Array.from({ length: spec.folds }, (_, fold) =>
    parts.map((part) => data.sketches.get(part * spec.folds + fold) ?? NO_SKETCH).reduce(join),
  );
  const sketch = byFold.reduce(join);
  const whole = yield* sweep(sketch);
  const leaveOuts: Swept[] | undefined = questions.folds ? [] : undefined;
  for (const [fold, others] of leaveOuts ? joinOthers(byFold, NO_SKETCH, join).entries() : []) {
    if (others === NO_SKETCH) leaveOuts?.push(NOTHING_SWEPT);
    else leaveOuts?.push(byFold[fold] === NO_SKETCH ? whole : yield* sweep(others));
  }
  return { ...whole, leaveOuts, sketch: { ...sketch, weighted: spec.weighted } };
}
