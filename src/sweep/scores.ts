import type { Visit } from '../kernel/sort/bins.js';
import { countRows, type Masses, type ScoreRows } from '../kernel/sort/layout.js';
import { mergeRuns } from '../kernel/sort/merge.js';
import { massesOfRuns, PAGE_BINS, type Page, PageWriter } from '../kernel/sort/pages.js';
import { sortRows } from '../kernel/sort/sort.js';
import type { Work } from '../work.js';
import { type Questions, Sweep } from './sweep.js';

/** Rows as they came, and runs of those that have been sorted. A run can be iterated more than once. */
export interface Scores {
  chunks: readonly ScoreRows[];
  runs: readonly Iterable<Page>[];
}

/** The runs, and one more that holds the chunks. */
function* runsOf({ chunks, runs }: Scores): Work<readonly Iterable<Page>[]> {
  if (chunks.length === 0) return runs;
  const pages: Page[] = [];
  yield* sortScores({ chunks, runs: [] }, (page) => pages.push(page));
  return [...runs, pages];
}

/** Answers the questions in one pass over the scores, from the highest down. */
export function* sweepScores(scores: Scores, questions: Questions): Work<Sweep> {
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

/** Emits all the scores as the pages of one run. */
export function* sortScores(scores: Scores, emit: (page: Page) => void): Work {
  const { chunks, runs } = scores;
  const writer = new PageWriter(runs.length > 0 ? PAGE_BINS : countRows(chunks), emit);
  if (runs.length === 0) yield* sortRows(chunks, () => writer.visit);
  else yield* mergeRuns(yield* runsOf(scores), writer.visit);
  writer.flush();
}
