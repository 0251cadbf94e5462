// Sorts and merges rows that have folds. Rows and pages without them are in fold 0.
import type { Work } from '../../work.js';
import type { ScoreRows } from '../sort/layout.js';
import { countEntries, type PagePart, rangesOfRuns } from '../sort/merge.js';
import type { Page } from '../sort/pages.js';
import { FoldedWindow, type FoldSums, viewFoldSums } from './folded-window.js';
import { type Orderer, orderers } from './orderer.js';
import { type Bucket, sortTagged, type TaggedRows } from './sort.js';

export interface VisitFolded {
  (window: FoldedWindow): void;
  /** Called after the last window, while what the kernels kept of them can still be read. */
  end?(window: FoldedWindow): void;
}

function tagFolds(orderer: Orderer, { scores, positives, weights, folds }: ScoreRows): TaggedRows {
  const { at, wasm } = orderer;
  const writeLabels = orderer.writerOf(positives, 1);
  const writeFolds = folds && orderer.writerOf(folds, 2);
  const tag = (from: number, to: number): void => {
    writeLabels(at.ROW_LABELS, from, to);
    if (writeFolds) writeFolds(at.ROW_FOLDS, from, to);
    else orderer.u8.fill(0, at.ROW_FOLDS, at.ROW_FOLDS + 2 * (to - from));
    wasm.tagFolds(to - from);
  };
  return { scores, weights, tag };
}

/** Each range has every row of its scores, and they descend. */
function* sortRanges(orderer: Orderer, ranges: Iterable<readonly ScoreRows[]>, visit: VisitFolded): Work {
  const window = new FoldedWindow(orderer);
  for (const chunks of ranges) {
    const tagged = chunks.map((chunk) => tagFolds(orderer, chunk));
    yield* sortTagged(orderer, tagged, (bucket) => window.slide(bucket, visit));
    yield 0;
  }
  visit.end?.(window);
}

export function sortFolded(chunks: readonly ScoreRows[], visit: VisitFolded): Work {
  return orderers.lend((orderer) => sortRanges(orderer, [chunks], visit));
}

const UNSCALED = { negative: 1, positive: 1 };

/** A shorter way for rows without weights, where only the AUC is wanted. It visits the sums of each range of scores. */
export function countFoldedPairs(chunks: readonly ScoreRows[], folds: number, visit: (sums: FoldSums) => void): Work {
  return orderers.lend((orderer) => {
    const { at, wasm } = orderer;
    const count = ({ recordBytes, start, end }: Bucket): void => {
      const pairs = wasm.countPairs(recordBytes, start, end, folds);
      const [negative, positive] = [orderer.f64[at.RESULT / 8], orderer.f64[at.RESULT / 8 + 1]];
      visit({ pairs, negative, positive, scales: UNSCALED, ...viewFoldSums(orderer) });
    };
    const tagged = chunks.map((chunk) => tagFolds(orderer, chunk));
    return sortTagged(orderer, tagged, count, at.FREE, true);
  });
}

/** A weighted row for each weight above zero. Every row is written, and the next one overwrites it if it has none. */
function writeRows({ page, from, to }: PagePart, rows: Required<ScoreRows>, first: number): number {
  const { scores, positives, weights, folds } = rows;
  let row = first;
  for (let label = 0; label < 2; label++) {
    const binWeights = label === 0 ? page.negatives : page.positives;
    for (let entry = from; entry < to; entry++) {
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
function* rowsOfRuns(runs: readonly Iterable<Page>[]): Generator<ScoreRows[]> {
  let rows = emptyRows(0);
  for (const parts of rangesOfRuns(runs)) {
    const most = 2 * countEntries(parts);
    if (most > rows.scores.length) rows = emptyRows(Math.max(most, 2 * rows.scores.length));
    const count = parts.reduce((first, part) => writeRows(part, rows, first), 0);
    yield [{ ...rows, scores: rows.scores.subarray(0, count) }];
  }
}

export function mergeFolded(runs: readonly Iterable<Page>[], visit: VisitFolded): Work {
  return orderers.lend((orderer) => sortRanges(orderer, rowsOfRuns(runs), visit));
}
