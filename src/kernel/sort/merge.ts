import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { Binner, type Visit } from './bins.js';
import { countRows, GENERAL_LAYOUT } from './layout.js';
import type { Page } from './pages.js';
import { type Sorter, sorters } from './sorter.js';

/** The end of the descending scores that are at least `cutoff`. */
function endOfRange(scores: FloatArray, cutoff: number): number {
  let low = 0;
  let high = scores.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (scores[middle] >= cutoff) low = middle + 1;
    else high = middle;
  }
  return low;
}

function slicePage({ scores, negatives, positives, folds }: Page, from: number, to?: number): Page {
  return {
    scores: scores.subarray(from, to),
    negatives: negatives.subarray(from, to),
    positives: positives.subarray(from, to),
    folds: folds?.subarray(from, to),
  };
}

/**
 * Cuts runs into ranges of scores, from the highest down, reading a page of each at a time. A range reaches down to
 * the highest of the pages' last scores, since no later page holds a higher one. It has every entry of its scores.
 */
export function* cutRuns(runs: readonly Iterable<Page>[]): Generator<Page[]> {
  const readers = runs.map((run) => run[Symbol.iterator]());
  // What is left of each run's page. No page is empty, and a run that has ended has none.
  const heads = readers.map((reader): Page | undefined => reader.next().value);
  while (heads.some(Boolean)) {
    const cutoff = heads.reduce((most, page) => Math.max(most, page?.scores.at(-1) ?? most), -Infinity);
    const range: Page[] = [];
    for (const [run, reader] of readers.entries()) {
      // The entries of one score may go on in the next page.
      for (let page = heads[run]; page && page.scores[0] >= cutoff; page = heads[run]) {
        const end = endOfRange(page.scores, cutoff);
        range.push(slicePage(page, 0, end));
        heads[run] = end < page.scores.length ? slicePage(page, end) : reader.next().value;
      }
    }
    yield range;
  }
}

/** Writes entries as records at an address, and returns their end. */
function loadEntries({ wasm, steps }: Sorter, { scores, negatives, positives }: Page, address: number): number {
  steps.scores.set(scores);
  steps.negatives.set(negatives);
  steps.positives.set(positives);
  return address + GENERAL_LAYOUT.recordBytes * wasm.recordSteps(scores.length, address);
}

/** Visits the union of sorted runs, whatever their folds. Each range of scores is sorted as weighted records. */
export function mergeRuns(runs: readonly Iterable<Page>[], visit: Visit): Work {
  return sorters.lend((sorter) => mergeOn(sorter, runs, visit));
}

function* mergeOn(sorter: Sorter, runs: readonly Iterable<Page>[], visit: Visit): Work {
  const [binner, start] = [new Binner(sorter), sorter.at.FREE];
  for (const pages of cutRuns(runs)) {
    // An entry with both weights becomes two records, and the kernel may write one past the last.
    sorter.reserve(start + (2 * countRows(pages) + 2) * GENERAL_LAYOUT.recordBytes);
    const end = pages.reduce((address, page) => loadEntries(sorter, page, address), start);
    binner.sort([{ start, end }], false, visit);
    yield countRows(pages);
  }
}
