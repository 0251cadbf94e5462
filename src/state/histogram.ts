import type { Visit } from '../kernel/sort/bins.js';
import { countRows, type Masses, type ScoreRows } from '../kernel/sort/layout.js';
import { mergeRuns } from '../kernel/sort/merge.js';
import { PAGE_BINS, type Page, PageWriter } from '../kernel/sort/pages.js';
import { sortRows } from '../kernel/sort/sort.js';
import type { SpilledPage } from '../node/spill.js';
import { appendChunk } from '../partial/chunks.js';
import type { Work } from '../work.js';
import { joinSketches, pagesOfSketch, type Sketch, sketchOfRows } from './sketch.js';

export type StoredPage = Page | SpilledPage;

/** Sorted bins, one per distinct score. */
export interface Run {
  pages: StoredPage[];
  masses: Masses;
}

/** The negative and positive mass at each score. Rows stay unsorted until something needs them sorted. */
export interface Histogram {
  chunks: ScoreRows[];
  /** The rows in `chunks`. */
  unsorted: number;
  /** Exact mode only. */
  runs: Run[];
  /** Sketch mode only. */
  sketch?: Sketch;
}

/** Decides where a new page lives. */
export type KeepPage = (page: Page) => StoredPage;

/** A merge holds a page of each run, and takes a part of each at every step. */
const MOST_RUNS = 64;

export function histogramOf(chunks: ScoreRows[]): Histogram {
  return { chunks, unsorted: countRows(chunks), runs: [] };
}

export function addHistogram(target: Histogram, source: Histogram, sketchBins: number | undefined): void {
  for (const chunk of [...source.chunks]) appendChunk(target.chunks, chunk);
  target.unsorted += source.unsorted;
  if (source.runs.length > 0) target.runs = target.runs.concat(source.runs);
  if (source.sketch) addSketch(target, source.sketch, sketchBins as number);
}

function addSketch(histogram: Histogram, sketch: Sketch, budget: number): void {
  histogram.sketch = histogram.sketch ? joinSketches(histogram.sketch, sketch, budget) : sketch;
}

export function massesOf(pages: Iterable<Page>): Masses {
  const total = (column: Iterable<number>): number => {
    let sum = 0;
    for (const mass of column) sum += mass;
    return sum;
  };
  return addMasses(Array.from(pages, (page) => ({ negative: total(page.negatives), positive: total(page.positives) })));
}

export function addMasses(parts: readonly Masses[]): Masses {
  return {
    negative: parts.reduce((sum, { negative }) => sum + negative, 0),
    positive: parts.reduce((sum, { positive }) => sum + positive, 0),
  };
}

function* pagesOfRun({ pages }: Run): Generator<Page> {
  for (const page of pages) yield 'load' in page ? page.load() : page;
}

function* writeRun(sort: (visit: Visit) => Work, mostBins: number, keep: KeepPage): Work<Run> {
  const pages: StoredPage[] = [];
  const writer = new PageWriter(mostBins, (page) => pages.push(keep(page)));
  yield* sort(writer.visit);
  writer.flush();
  return { pages, masses: writer.masses };
}

/** Sorts the unsorted rows into a run, or into the sketch. The histogram means the same afterwards. */
export function* settle(histogram: Histogram, sketchBins: number | undefined, keep: KeepPage): Work {
  const { chunks, unsorted } = histogram;
  if (unsorted === 0) return;
  if (sketchBins !== undefined) addSketch(histogram, yield* sketchOfRows(chunks, unsorted, sketchBins), sketchBins);
  else histogram.runs = [...histogram.runs, yield* writeRun((visit) => sortRows(chunks, () => visit), unsorted, keep)];
  histogram.chunks = [];
  histogram.unsorted = 0;
}

/** Merges the shortest runs until one merge can take them all. */
export function* limitRuns(histogram: Histogram, keep: KeepPage): Work {
  while (histogram.runs.length > MOST_RUNS) {
    const runs = histogram.runs.toSorted((a, b) => a.pages.length - b.pages.length);
    const shortest = runs.splice(0, Math.min(MOST_RUNS, runs.length - MOST_RUNS / 2));
    const merged = yield* writeRun((visit) => mergeRuns(shortest.map(pagesOfRun), visit), PAGE_BINS, keep);
    histogram.runs = [...runs, merged];
  }
}

export function isUnsorted({ runs, sketch }: Histogram, sketchBins: number | undefined): boolean {
  return sketchBins === undefined && runs.length === 0 && !sketch;
}

/** Visits every bin from the highest score down. `begin` is told the total masses, and returns the visitor. */
export function* visitHistogram(
  histogram: Histogram,
  sketchBins: number | undefined,
  keep: KeepPage,
  begin: (totals: Masses) => Visit,
): Work {
  if (isUnsorted(histogram, sketchBins)) return yield* sortRows(histogram.chunks, begin);
  yield* settle(histogram, sketchBins, keep);
  yield* limitRuns(histogram, keep);
  const { sketch, runs } = histogram;
  if (sketch) yield* mergeRuns([pagesOfSketch(sketch)], begin(massesOf(pagesOfSketch(sketch))));
  else yield* mergeRuns(runs.map(pagesOfRun), begin(addMasses(runs.map((run) => run.masses))));
}
