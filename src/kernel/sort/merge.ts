import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { Binner, type Visit } from './bins.js';
import { GENERAL_LAYOUT } from './layout.js';
import type { Page } from './pages.js';
import { type Sorter, withSorter } from './sorter.js';

/** Some consecutive entries of a page. */
export interface PagePart {
  page: Page;
  from: number;
  to: number;
}

/** The first entry of a run that has not been taken. There is no page once the run has ended. */
interface RunCursor {
  rest: Iterator<Page>;
  page?: Page;
  from: number;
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

function turnPage(cursor: RunCursor): RunCursor {
  const next = cursor.rest.next();
  cursor.page = next.done ? undefined : next.value;
  cursor.from = 0;
  return cursor.page?.scores.length === 0 ? turnPage(cursor) : cursor;
}

/**
 * Cuts runs into ranges of scores, from the highest down, reading a page of each at a time. A range reaches down to
 * the highest of the pages' last scores, since no later page holds a higher one. It has every entry of its scores.
 */
export function* rangesOfRuns(runs: readonly Iterable<Page>[]): Generator<PagePart[]> {
  const cursors = runs.map((run) => turnPage({ rest: run[Symbol.iterator](), from: 0 }));
  while (cursors.some(({ page }) => page)) {
    const cutoff = cursors.reduce((most, { page }) => Math.max(most, page?.scores.at(-1) ?? most), -Infinity);
    const parts: PagePart[] = [];
    for (const cursor of cursors) {
      // The entries of one score may go on in the next page.
      while (cursor.page && cursor.page.scores[cursor.from] >= cutoff) {
        const { page, from } = cursor;
        cursor.from = endOfRange(page.scores, from, cutoff);
        parts.push({ page, from, to: cursor.from });
        if (cursor.from === page.scores.length) turnPage(cursor);
      }
    }
    yield parts;
  }
}

export function countEntries(parts: readonly PagePart[]): number {
  return parts.reduce((entries, { from, to }) => entries + to - from, 0);
}

function loadPart({ at, wasm, steps }: Sorter, { page, from, to }: PagePart, recordsBefore: number): number {
  steps.scores.set(page.scores.subarray(from, to));
  steps.negatives.set(page.negatives.subarray(from, to));
  steps.positives.set(page.positives.subarray(from, to));
  return wasm.recordSteps(to - from, at.FREE + recordsBefore * GENERAL_LAYOUT.recordBytes);
}

/** Visits the union of sorted runs, whatever their folds. Each range of scores is sorted as weighted records. */
export function mergeRuns(runs: readonly Iterable<Page>[], visit: Visit): Work {
  return withSorter((sorter) => mergeOn(sorter, runs, visit));
}

function* mergeOn(sorter: Sorter, runs: readonly Iterable<Page>[], visit: Visit): Work {
  const binner = new Binner(sorter);
  for (const parts of rangesOfRuns(runs)) {
    const entries = countEntries(parts);
    binner.reserve(2 * entries);
    let records = 0;
    for (const part of parts) records += loadPart(sorter, part, records);
    binner.sort(records, false, visit);
    yield entries;
  }
}
