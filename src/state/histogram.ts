// The negative and positive weight at each distinct score. Rows stay unsorted until something needs them sorted.
import { type Scores, sortScores } from '../kernel/order/scores.js';
import { PAGE_BINS, type Page } from '../kernel/sort/pages.js';
import type { Work } from '../work.js';
import { expectThat, foldBelow, SCORE } from './checks.js';
import {
  appendChunk,
  type Chunks,
  chunkOfPart,
  decodeChunk,
  joinChunks,
  type LoadedChunk,
  mergeChunks,
  noChunks,
  spillChunk,
  spillChunks,
} from './chunks.js';
import { PartIndex } from './part-index.js';
import {
  appendScores,
  BIN_WEIGHT,
  checkPartWeights,
  readScoreRows,
  type ScoredSpec,
  weighBins,
} from './scored-rows.js';
import { addFootprints, type Piece, type Spill, type StateKind } from './state.js';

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

/** A part's bins in a run. They can be read more than once. */
function readPages(run: PartIndex, part: number, step = PAGE_BINS): Iterable<Page> {
  return { [Symbol.iterator]: () => run.pieces(part, step) as Iterator<unknown> as Iterator<Page> };
}

/** Finds each part's scores in a histogram, as it is now. */
export class HistogramIndex {
  readonly unsorted: PartIndex;
  readonly #runs: PartIndex[];

  constructor({ unsorted, runs }: Histogram) {
    this.unsorted = new PartIndex(unsorted.list);
    this.#runs = runs.filter(({ rows }) => rows > 0).map(({ list }) => new PartIndex(list));
  }

  get hasRuns(): boolean {
    return this.#runs.length > 0;
  }

  get partCount(): number {
    return this.#runs.reduce((most, { partCount }) => Math.max(most, partCount), this.unsorted.partCount);
  }

  /** The scores of these parts together. */
  findScores(parts: readonly number[]): Scores {
    const runs = parts.flatMap((part) =>
      this.#runs.filter((run) => run.countExtents(part) > 0).map((run) => ({ run, part })),
    );
    const step = Math.max(64, Math.min(PAGE_BINS, Math.floor(MERGE_BINS / runs.length)));
    return {
      chunks: parts.flatMap((part) => readScoreRows(this.unsorted, part)),
      runs: runs.map(({ run, part }) => readPages(run, part, step)),
    };
  }
}

/** Emits a whole histogram as the chunks of one run. Short pages are joined, since each chunk's objects take memory too. */
function* sortHistogram(histogram: Histogram, emit: (chunk: LoadedChunk) => void): Work {
  const index = new HistogramIndex(histogram);
  const waiting: LoadedChunk[] = [];
  let bins = 0;
  for (let part = 0; part < index.partCount; part++) {
    const scores = index.findScores([part]);
    if (scores.chunks.length + scores.runs.length === 0) continue;
    yield* sortScores(scores, (page) => {
      waiting.push(chunkOfPart(part, page.scores.length, { ...page }));
      bins += page.scores.length;
      if (bins < CHUNK_BINS && waiting.length < PAGE_BINS) return;
      emit(joinChunks(waiting.splice(0)));
      bins = 0;
    });
  }
  if (bins > 0) emit(joinChunks(waiting));
}

function* sortIntoRun(histogram: Histogram, spill: Spill | undefined): Work<Chunks> {
  const run = noChunks();
  yield* sortHistogram(histogram, (chunk) => appendChunk(run, spill ? spillChunk(chunk, spill) : chunk));
  return run;
}

function* sortUnsorted(data: Histogram, spill: Spill | undefined): Work {
  if (data.unsorted.rows === 0) return;
  data.runs = [...data.runs, yield* sortIntoRun({ unsorted: data.unsorted, runs: [] }, spill)];
  data.unsorted = noChunks();
}

export const histogram: StateKind<HistogramSpec, Histogram> = {
  empty: () => ({ unsorted: noChunks(), runs: [] }),
  update: ({ unsorted }, rows, spec, context) => appendScores(unsorted, rows, spec, context),

  merge(into, from, slices, { classes }, order) {
    mergeChunks(into.unsorted, from.unsorted, slices, classes, order);
    for (const run of from.runs) mergeChunks(into.runs[into.runs.push(noChunks()) - 1], run, slices, classes, order);
  },

  footprint: ({ unsorted, runs }) => addFootprints([unsorted, ...runs]),

  *spill(data, _spec, spill) {
    for (const run of data.runs) if (run.movable > 0) yield* spillChunks(run, spill);
    yield* sortUnsorted(data, spill);
  },

  *tidy(data, _spec, spill, thoroughly) {
    // Once sorted, tied rows take one bin, however often merging doubles them.
    if (thoroughly) yield* sortUnsorted(data, spill);
    while (data.runs.length > MOST_RUNS) {
      const runs = data.runs.toSorted((a, b) => a.rows - b.rows);
      const shortest = runs.splice(0, Math.min(MOST_RUNS, runs.length - MOST_RUNS / 2));
      data.runs = [...runs, yield* sortIntoRun({ unsorted: noChunks(), runs: shortest }, spill)];
    }
  },

  *encode(data) {
    const ready: Piece[] = [];
    const emit = ({ parts, starts, columns }: LoadedChunk): unknown =>
      ready.push({ head: {}, arrays: [parts, starts, ...Object.values(columns)] });
    for (const _ of sortHistogram(data, emit)) yield* ready.splice(0);
    yield* ready;
  },

  decode({ runs }, { arrays }, { classes, folds }, sliceCount) {
    const rules = {
      scores: SCORE,
      negatives: BIN_WEIGHT,
      positives: BIN_WEIGHT,
      folds: folds > 1 ? foldBelow(folds) : undefined,
    };
    const chunk = decodeChunk(arrays, sliceCount * classes, rules);
    runs[0] ??= noChunks();
    const before = runs[0].list.at(-1)?.parts.at(-1) ?? 0;
    expectThat(
      chunk.parts.every((part, entry, parts) => part >= (parts[entry - 1] ?? before)),
      'the order of its bins is',
    );
    appendChunk(runs[0], chunk);
  },

  check({ runs }, spec, rows) {
    const index = new PartIndex(runs[0]?.list ?? []);
    checkPartWeights((part) => weighBins(readPages(index, part), spec, spec.folds > 1), spec, rows);
  },
};
