import { mergeFolded, sortFolded, type VisitFolded } from '../kernel/order/folded.js';
import type { Visit } from '../kernel/sort/bins.js';
import { countRows, type Masses, regroup, type ScoreRows } from '../kernel/sort/layout.js';
import { mergeRuns } from '../kernel/sort/merge.js';
import { massesOfRuns, PAGE_BINS, type Page, PageWriter } from '../kernel/sort/pages.js';
import { sortRows } from '../kernel/sort/sort.js';
import type { Work } from '../work.js';
import { FoldTotals } from './fold-totals.js';
import { sweepWithLeaveOuts } from './leave-outs.js';
import { type Questions, Sweep } from './sweep.js';

/** Rows as they came, and runs of those that have been sorted. A run can be iterated more than once. */
export interface Scores {
  chunks: readonly ScoreRows[];
  runs: readonly Iterable<Page>[];
}

/** More rows with folds than this might not fit WASM's 4 GiB, so they are sorted in groups and merged. */
const MOST_FOLDED_ROWS = 2 ** 26;

/** The runs, and more that hold the chunks. */
function* runsOf({ chunks, runs }: Scores): Work<Iterable<Page>[]> {
  const all = [...runs];
  for (const group of regroup(chunks, MOST_FOLDED_ROWS)) {
    const pages: Page[] = [];
    yield* sortScores({ chunks: group, runs: [] }, (page) => pages.push(page));
    all.push(pages);
  }
  return all;
}

function* visitFolded(scores: Scores, visit: VisitFolded): Work {
  if (scores.runs.length === 0 && countRows(scores.chunks) <= MOST_FOLDED_ROWS) yield* sortFolded(scores.chunks, visit);
  else yield* mergeFolded(yield* runsOf(scores), visit);
}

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

/** A run's pages all have folds, or none has. */
function isFolded({ chunks, runs }: Scores): boolean {
  return chunks.some(({ folds }) => folds) || runs.some(([first]) => first?.folds);
}

/** Emits all the scores as the pages of one run, with folds if they have them. */
export function* sortScores(scores: Scores, emit: (page: Page) => void): Work {
  const { chunks, runs } = scores;
  const folded = isFolded(scores);
  const writer = new PageWriter(runs.length > 0 ? PAGE_BINS : countRows(chunks), emit, folded);
  if (folded) yield* visitFolded(scores, (window) => window.spread(writer.write));
  else if (runs.length === 0) yield* sortRows(chunks, () => writer.visit);
  else yield* mergeRuns(yield* runsOf(scores), writer.visit);
  writer.flush();
}
