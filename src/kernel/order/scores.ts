// Sorts rows and runs together, with or without folds.
import type { Work } from '../../work.js';
import { countRows, regroup, type ScoreRows } from '../sort/layout.js';
import { mergeRuns } from '../sort/merge.js';
import { PAGE_BINS, type Page, PageWriter } from '../sort/pages.js';
import { sortRows } from '../sort/sort.js';
import { sortFolded, unpackRuns, type VisitFolded } from './folded.js';

/** Rows as they came, and runs of those that have been sorted. A run can be iterated more than once. */
export interface Scores {
  chunks: readonly ScoreRows[];
  runs: readonly Iterable<Page>[];
}

/** More rows with folds than this might not fit WASM's 4 GiB, so they are sorted in groups and merged. */
const MOST_FOLDED_ROWS = 2 ** 26;

/** Sorts the unsorted rows into further runs, and returns all the runs. */
export function* sortIntoRuns({ chunks, runs }: Scores): Work<Iterable<Page>[]> {
  const all = [...runs];
  for (const group of regroup(chunks, MOST_FOLDED_ROWS)) {
    const pages: Page[] = [];
    yield* sortScores({ chunks: group, runs: [] }, (page) => pages.push(page));
    all.push(pages);
  }
  return all;
}

export function fitsOneSort({ chunks, runs }: Scores): boolean {
  return runs.length === 0 && countRows(chunks) <= MOST_FOLDED_ROWS;
}

export function* visitFolded(scores: Scores, visit: VisitFolded): Work {
  yield* sortFolded(fitsOneSort(scores) ? [scores.chunks] : unpackRuns(yield* sortIntoRuns(scores)), visit);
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
  else yield* mergeRuns(yield* sortIntoRuns(scores), writer.visit);
  writer.flush();
}
