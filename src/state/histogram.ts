// The negative and positive weight at each distinct score. Rows stay unsorted until something needs them sorted.
import type { TypedArray } from '../arrays.js';
import { type Scores, sortScores } from '../kernel/order/scores.js';
import { PAGE_BINS, type Page } from '../kernel/sort/pages.js';
import type { Work } from '../work.js';
import { expectThat } from './checks.js';
import {
  appendChunk,
  appendChunks,
  type Chunk,
  type ChunkColumns,
  type Chunks,
  chunkOfPart,
  joinChunks,
  noChunks,
  rowsIn,
  spillChunk,
  spillChunks,
} from './chunks.js';
import { PartIndex, type RowExtent } from './part-index.js';
import { appendScores, readScoreRows, type ScoredSpec } from './scored-rows.js';
import { addFootprints, type Piece, type Spill, type StateKind } from './state.js';
import { BinChecker, decodePage } from './stored-bins.js';

export interface HistogramSpec extends ScoredSpec {
  kind: 'histogram';
}

export interface Histogram {
  unsorted: Chunks;
  /** In a run, each part's bins descend through the chunks. With folds, a score has an entry for each fold. */
  runs: Chunks[];
}

/** More runs than this are merged before they are read. */
const MOST_RUNS = 64;
/** The bins that a merge holds of all its runs together. */
const MERGE_BINS = MOST_RUNS * PAGE_BINS;
const CHUNK_BINS = 8 * PAGE_BINS;

/** Finds each part's scores in a histogram, as it is now. */
export class HistogramIndex {
  readonly unsorted: PartIndex;
  readonly #sorted: PartIndex;
  /** The run of each sorted chunk. */
  readonly #runOf: number[];

  constructor({ unsorted, runs }: Histogram) {
    this.unsorted = new PartIndex(unsorted.list);
    this.#sorted = new PartIndex(runs.flatMap(({ list }) => list));
    this.#runOf = runs.flatMap(({ list }, run) => list.map(() => run));
  }

  get hasRuns(): boolean {
    return this.#runOf.length > 0;
  }

  get partCount(): number {
    return Math.max(this.unsorted.partCount, this.#sorted.partCount);
  }

  /** The scores of these parts together. */
  scoresOf(parts: readonly number[]): Scores {
    const runs: RowExtent[][] = [];
    for (const part of parts) {
      let last = -1;
      for (const extent of this.#sorted.extentsOf(part)) {
        if (this.#runOf[extent.chunk] !== last) runs.push([]);
        runs[runs.length - 1].push(extent);
        last = this.#runOf[extent.chunk];
      }
    }
    const step = Math.max(64, Math.min(PAGE_BINS, Math.floor(MERGE_BINS / runs.length)));
    return {
      chunks: parts.flatMap((part) => readScoreRows(this.unsorted, part)),
      runs: runs.map((extents) => ({ [Symbol.iterator]: () => this.#pagesOf(extents, step) })),
    };
  }

  *#pagesOf(extents: readonly RowExtent[], step: number): Generator<Page> {
    for (const { chunk, from, to } of extents) {
      for (let at = from; at < to; at += step)
        yield this.#sorted.read({ chunk, from: at, to: Math.min(to, at + step) }) as unknown as Page;
    }
  }
}

/** Gathers short lists of bins into longer chunks, since each chunk's objects take memory too. */
class RunWriter {
  readonly #emit: (chunk: Chunk) => void;
  readonly #waiting: Chunk[] = [];
  #bins = 0;

  constructor(emit: (chunk: Chunk) => void) {
    this.#emit = emit;
  }

  add(chunk: Chunk): void {
    this.#waiting.push(chunk);
    this.#bins += rowsIn(chunk);
    if (this.#bins >= CHUNK_BINS || this.#waiting.length >= PAGE_BINS) this.flush();
  }

  flush(): void {
    if (this.#waiting.length > 0) this.#emit(joinChunks(this.#waiting));
    this.#waiting.length = 0;
    this.#bins = 0;
  }
}

function columnsOf({ scores, negatives, positives, folds }: Page): ChunkColumns {
  return folds ? { scores, negatives, positives, folds } : { scores, negatives, positives };
}

/** Emits a whole histogram as the chunks of one run, in the order of its parts. */
function* sortHistogram(histogram: Histogram, emit: (chunk: Chunk) => void): Work {
  const index = new HistogramIndex(histogram);
  const writer = new RunWriter(emit);
  for (let part = 0; part < index.partCount; part++) {
    const scores = index.scoresOf([part]);
    if (scores.chunks.length + scores.runs.length === 0) continue;
    yield* sortScores(scores, (page) => writer.add(chunkOfPart(part, page.scores.length, columnsOf(page))));
  }
  writer.flush();
}

function* runOf(histogram: Histogram, spill: Spill | undefined): Work<Chunks> {
  const run = noChunks();
  yield* sortHistogram(histogram, (chunk) => appendChunk(run, spill ? spillChunk(chunk, spill) : chunk));
  return run;
}

function* sortUnsorted(data: Histogram, spill: Spill | undefined): Work {
  if (data.unsorted.list.length === 0) return;
  data.runs = [...data.runs, yield* runOf({ unsorted: data.unsorted, runs: [] }, spill)];
  data.unsorted = noChunks();
}

function pieceOf({ parts, starts, columns }: Chunk): Piece {
  return { head: {}, arrays: [parts, starts, ...(Object.values(columns) as TypedArray[])] };
}

export const histogram: StateKind<HistogramSpec, Histogram> = {
  empty: () => ({ unsorted: noChunks(), runs: [] }),
  update: ({ unsorted }, rows, spec, { borrow, shared }) => appendScores(unsorted, rows, spec, borrow, shared),

  merge(into, from, slices, { classes }, order) {
    appendChunks(into.unsorted, from.unsorted, slices, classes, order);
    for (const run of from.runs) into.runs.push(appendChunks(noChunks(), run, slices, classes, order));
  },

  footprint: ({ unsorted, runs }) => addFootprints([unsorted, ...runs]),

  *spill(data, _spec, spill) {
    data.runs = data.runs.map((run) => (run.movable > 0 ? spillChunks(run, spill) : run));
    yield* sortUnsorted(data, spill);
  },

  *tidy(data, _spec, spill, thoroughly) {
    // Once sorted, tied rows take one bin, however often merging doubles them.
    if (thoroughly) yield* sortUnsorted(data, spill);
    while (data.runs.length > MOST_RUNS) {
      const binsIn = ({ list }: Chunks): number => list.reduce((bins, chunk) => bins + rowsIn(chunk), 0);
      const runs = data.runs.toSorted((a, b) => binsIn(a) - binsIn(b));
      const shortest = runs.splice(0, Math.min(MOST_RUNS, runs.length - MOST_RUNS / 2));
      data.runs = [...runs, yield* runOf({ unsorted: noChunks(), runs: shortest }, spill)];
    }
  },

  *encode(data) {
    const ready: Chunk[] = [];
    for (const _ of sortHistogram(data, (chunk) => ready.push(chunk))) yield* ready.splice(0).map(pieceOf);
    yield* ready.map(pieceOf);
  },

  decoder(spec, sliceCount) {
    const data: Histogram = { unsorted: noChunks(), runs: [noChunks()] };
    const checker = new BinChecker(spec);
    const writer = new RunWriter((chunk) => appendChunk(data.runs[0], chunk));
    return {
      data,
      add({ arrays: [parts, starts, ...arrays] }) {
        expectThat(parts instanceof Uint32Array && starts instanceof Uint32Array, "a histogram's parts are");
        const page = decodePage(arrays);
        const { length } = page.scores;
        const spans = starts.length === parts.length + 1 && starts[0] === 0 && starts[parts.length] === length;
        expectThat(spans && parts.every((part) => part < sliceCount * spec.classes), "a histogram's parts are");
        if (spec.folds > 1) {
          const folds = arrays[3];
          const areFolds = folds instanceof Uint16Array && folds.length === length;
          expectThat(areFolds && folds.every((fold) => fold < spec.folds), "a histogram's folds are");
          page.folds = folds;
        }
        for (const [entry, part] of parts.entries())
          checker.add(part, part, page, starts[entry], starts[entry + 1], spec.folds > 1);
        writer.add({ parts, starts, columns: columnsOf(page) });
      },
      finish(rows) {
        writer.flush();
        checker.finish(rows);
      },
    };
  },
};
