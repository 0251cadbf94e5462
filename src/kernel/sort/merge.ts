import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { Bins, type Visit } from './bins.js';
import { GENERAL_LAYOUT } from './layout.js';
import type { Page } from './pages.js';
import { type Sorter, withSorter } from './sorter.js';

interface Cursor {
  rest: Iterator<Page>;
  page: Page;
  from: number;
  to: number;
}

/** The end of the descending scores that are at least `cutoff`. */
function endOfRange(scores: FloatArray, from: number, cutoff: number): number {
  let low = from;
  let high = scores.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (scores[middle] >= cutoff) low = middle + 1;
    else high = middle;
  }
  return low;
}

function loadRange({ at, wasm, steps }: Sorter, { page, from, to }: Cursor, recordsBefore: number): number {
  steps.scores.set(page.scores.subarray(from, to));
  steps.negatives.set(page.negatives.subarray(from, to));
  steps.positives.set(page.positives.subarray(from, to));
  return wasm.recordSteps(to - from, at.FREE + recordsBefore * GENERAL_LAYOUT.recordBytes);
}

function nextPage(rest: Iterator<Page>): Cursor[] {
  const next = rest.next();
  return next.done ? [] : [{ rest, page: next.value, from: 0, to: 0 }];
}

/**
 * Visits the union of sorted runs, holding one page of each. No later page has a score at or above the highest of
 * the pages' last scores, so everything down to that score can be sorted at once, as weighted records.
 */
export function mergeRuns(runs: readonly Iterable<Page>[], visit: Visit): Work {
  return withSorter((sorter) => mergeOn(sorter, runs, visit));
}

function* mergeOn(sorter: Sorter, runs: readonly Iterable<Page>[], visit: Visit): Work {
  const bins = new Bins(sorter);
  let cursors = runs.flatMap((run) => nextPage(run[Symbol.iterator]()));
  while (cursors.length > 0) {
    const cutoff = cursors.reduce((most, { page }) => Math.max(most, page.scores[page.scores.length - 1]), -Infinity);
    let taken = 0;
    for (const cursor of cursors) {
      cursor.to = endOfRange(cursor.page.scores, cursor.from, cutoff);
      taken += cursor.to - cursor.from;
    }
    bins.reserve(2 * taken);
    let records = 0;
    for (const cursor of cursors) {
      if (cursor.to > cursor.from) records += loadRange(sorter, cursor, records);
      cursor.from = cursor.to;
    }
    bins.sort(records, false, visit);
    cursors = cursors.flatMap((cursor) => (cursor.from < cursor.page.scores.length ? cursor : nextPage(cursor.rest)));
    yield taken;
  }
}
