// Sorts and merges rows that have folds. Rows and pages without them are in fold 0.
import type { Work } from '../../work.js';
import { countRows, type ScoreRows } from '../sort/layout.js';
import { cutRuns } from '../sort/merge.js';
import type { Page } from '../sort/pages.js';
import { FoldedWindow, type FoldSums, viewFoldSums } from './folded-window.js';
import { type Orderer, orderers } from './orderer.js';
import { type Bucket, sortTagged } from './sort.js';

export interface VisitFolded {
  (window: FoldedWindow): void;
  /** Called after the last window, while what the kernels kept of them can still be read. */
  end?(window: FoldedWindow): void;
}

function* sortOn(orderer: Orderer, ranges: Iterable<readonly ScoreRows[]>, visit: VisitFolded): Work {
  const window = new FoldedWindow(orderer);
  for (const chunks of ranges) {
    yield* sortTagged(orderer, chunks, (bucket) => window.slide(bucket, visit));
    yield 0;
  }
  visit.end?.(window);
}

/** Sorts one range of scores after another. They descend, and no two share a score. */
export function sortFolded(ranges: Iterable<readonly ScoreRows[]>, visit: VisitFolded): Work {
  return orderers.lend((orderer) => sortOn(orderer, ranges, visit));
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
export function* unpackRuns(runs: readonly Iterable<Page>[]): Generator<ScoreRows[]> {
  let rows = emptyRows(0);
  for (const pages of cutRuns(runs)) {
    const most = 2 * countRows(pages);
    if (most > rows.scores.length) rows = emptyRows(Math.max(most, 2 * rows.scores.length));
    const count = pages.reduce((first, page) => writeRows(page, rows, first), 0);
    yield [{ ...rows, scores: rows.scores.subarray(0, count) }];
  }
}
