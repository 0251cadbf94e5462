// Sorts rows and runs together, with or without folds. Beside those that have folds, the others are in fold 0.
import type { Work } from '../../work.js';
import { countRows, regroup, type ScoreRows } from '../sort/layout.js';
import { cutRuns, mergeRuns } from '../sort/merge.js';
import { PAGE_BINS, type Page, PageWriter } from '../sort/pages.js';
import { sortRows } from '../sort/sort.js';
import { FoldedWindow, type FoldSums, viewFoldSums } from './folded-window.js';
import { type Bucket, type Orderer, orderers, sortTagged } from './sort.js';

/** Rows as they came, and runs of those that have been sorted. A run can be iterated more than once. */
export interface Scores {
  chunks: readonly ScoreRows[];
  runs: readonly Iterable<Page>[];
}

export interface VisitFolded {
  (window: FoldedWindow): void;
  /** Called after the last window, while what the kernels kept of them can still be read. */
  end?(window: FoldedWindow): void;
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

/** Writes a row for each weight above 0. To save a branch, a row of weight 0 is written too, and then overwritten. */
function writeRows(page: Page, rows: Required<ScoreRows>, first: number): number {
  const { scores, positives, weights, folds } = rows;
  let row = first;
  for (let label = 0; label < 2; label++) {
    const binWeights = label === 0 ? page.negatives : page.positives;
    for (let entry = 0; entry < binWeights.length; entry++) {
      scores[row] = page.scores[entry];
      positives[row] = label;
      weights[row] = binWeights[entry];
      folds[row] = page.folds ? page.folds[entry] : 0;
      row += Number(binWeights[entry] > 0);
    }
  }
  return row;
}

function emptyRows(count: number): Required<ScoreRows> {
  const [scores, weights] = [new Float64Array(count), new Float64Array(count)];
  return { scores, weights, positives: new Uint8Array(count), folds: new Uint16Array(count) };
}

/** The runs' ranges as rows, each valid until the next. The scores' length says how many there are. */
function* unpackRuns(runs: readonly Iterable<Page>[]): Generator<ScoreRows[]> {
  let rows = emptyRows(0);
  for (const pages of cutRuns(runs)) {
    const most = 2 * countRows(pages);
    if (most > rows.scores.length) rows = emptyRows(Math.max(most, 2 * rows.scores.length));
    const count = pages.reduce((first, page) => writeRows(page, rows, first), 0);
    yield [{ ...rows, scores: rows.scores.subarray(0, count) }];
  }
}

/** Sorts one range of scores after another. They descend, and no two share a score. */
function* sortRanges(orderer: Orderer, ranges: Iterable<readonly ScoreRows[]>, visit: VisitFolded): Work {
  const window = new FoldedWindow(orderer);
  for (const chunks of ranges) {
    yield* sortTagged(orderer, chunks, (bucket) => window.slide(bucket, visit));
    yield 0;
  }
  visit.end?.(window);
}

export function* visitFolded(scores: Scores, visit: VisitFolded): Work {
  const ranges = fitsOneSort(scores) ? [scores.chunks] : unpackRuns(yield* sortIntoRuns(scores));
  yield* orderers.lend((orderer) => sortRanges(orderer, ranges, visit));
}

const UNSCALED = { negative: 1, positive: 1 };

/** A shorter way for rows without weights, where only the AUC is wanted. It visits the sums of each range of scores. */
export function countFoldedPairs(chunks: readonly ScoreRows[], folds: number, visit: (sums: FoldSums) => void): Work {
  return orderers.lend((orderer) => {
    const count = ({ recordBytes, start, end }: Bucket): void => {
      const pairs = orderer.wasm.countPairs(recordBytes, start, end, folds);
      const [negative, positive] = [orderer.result(0), orderer.result(1)];
      visit({ pairs, negative, positive, scales: UNSCALED, ...viewFoldSums(orderer) });
    };
    return sortTagged(orderer, chunks, count, { mayBeNarrow: true });
  });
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
