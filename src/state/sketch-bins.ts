import type { TypedArray } from '../arrays.js';
import { sortScores } from '../kernel/order/scores.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { PAGE_BINS, type Page } from '../kernel/sort/pages.js';
import { separationsOf } from '../kernel/sums/separations.js';
import type { Work } from '../work.js';
import { pieceRanges } from './checks.js';
import { mapColumns } from './chunks.js';
import { lengthen } from './sectors.js';

/**
 * A histogram with the lowest bits of its keys dropped: the fewest that fit a budget of bins. That number depends
 * only on which scores there are, so neither row order nor merge order shows.
 */
export interface Sketch {
  /** At level 0 each distinct score has its bin. */
  level: number;
  /** Each bin's lowest score, descending. */
  scores: Float64Array;
  negatives: Float64Array;
  positives: Float64Array;
  /** 1 where a bin holds more than one score, so that the order within it is lost. */
  spread: Uint8Array;
}

function allocate(level: number, bins: number): Sketch {
  const [scores, negatives, positives] = [0, 1, 2].map(() => new Float64Array(bins));
  return { level, scores, negatives, positives, spread: new Uint8Array(bins) };
}

export const NO_SKETCH = allocate(0, 0);

function addBin(to: Sketch, place: number, from: Sketch, bin: number): void {
  to.scores[place] = from.scores[bin];
  to.negatives[place] += from.negatives[bin];
  to.positives[place] += from.positives[bin];
  to.spread[place] |= from.spread[bin];
}

/** Takes the first `count` bins, whose scores are distinct. */
function coarsen(bins: Sketch, count: number, budget: number): Sketch {
  const separations = separationsOf(bins.scores.subarray(0, count));
  const lastApartAt = new Uint32Array(256);
  for (let bin = 0; bin < count; bin++) lastApartAt[separations[bin]]++;
  let level = 0;
  let apart = count;
  while (level < bins.level || apart > budget) apart -= lastApartAt[level++];

  const sketch = allocate(level, apart);
  for (let bin = 0, place = -1; bin < count; bin++) {
    if (separations[bin] >= level) place++;
    else sketch.spread[place] = 1;
    addBin(sketch, place, bins, bin);
  }
  return sketch;
}

export function joinSketches(a: Sketch, b: Sketch, budget: number): Sketch {
  if (a === NO_SKETCH || b === NO_SKETCH) return a === NO_SKETCH ? b : a;
  const union = allocate(Math.max(a.level, b.level), a.scores.length + b.scores.length);
  let count = 0;
  for (let i = 0, j = 0; i < a.scores.length || j < b.scores.length; count++) {
    const fromA = j === b.scores.length || (i < a.scores.length && a.scores[i] >= b.scores[j]);
    const fromB = i === a.scores.length || (j < b.scores.length && b.scores[j] >= a.scores[i]);
    if (fromA) addBin(union, count, a, i++);
    if (fromB) addBin(union, count, b, j++);
  }
  return coarsen(union, count, budget);
}

/** The sketch followed by pages of lower bins. It may write to spare room in the sketch's arrays. */
export function appendPages({ level, ...known }: Sketch, pages: readonly (Page & { spread?: Uint8Array })[]): Sketch {
  let at = known.scores.length;
  const length = pages.reduce((bins, page) => bins + page.scores.length, at);
  const bins = mapColumns(known, (column: TypedArray) => lengthen(column, length)) as typeof known;
  for (const page of pages) {
    for (const name of ['scores', 'negatives', 'positives', 'spread'] as const) bins[name].set(page[name] ?? [], at);
    at += page.scores.length;
  }
  return { level, ...bins };
}

export function* pagesOfSketch({ level, ...bins }: Sketch): Generator<Omit<Sketch, 'level'>> {
  for (const range of pieceRanges(bins.scores.length, PAGE_BINS))
    yield mapColumns(bins, (column: TypedArray) => column.subarray(...range)) as typeof bins;
}

export function* sketchOfRows(chunks: readonly ScoreRows[], budget: number): Work<Sketch> {
  let sketch = NO_SKETCH;
  const pages: Page[] = [];
  const takePages = (): Sketch => {
    const bins = appendPages(sketch, pages.splice(0));
    return coarsen(bins, bins.scores.length, budget);
  };
  yield* sortScores({ chunks, runs: [] }, (page) => {
    if (pages.push(page) * PAGE_BINS >= 2 * budget) sketch = takePages();
  });
  return takePages();
}
