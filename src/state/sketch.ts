// A histogram of a bounded size for each part and fold. Rows wait unsorted until there are enough to repay a sort.
import type { ScoreRows } from '../kernel/sort/layout.js';
import { narrowWeights, type Page } from '../kernel/sort/pages.js';
import { runNow, type Work } from '../work.js';
import { checkArray, expectThat, FLAG, isCount, SCORE } from './checks.js';
import { type Chunks, loadRows, mergeChunks, noChunks, rowsIn } from './chunks.js';
import { groupRows } from './group-rows.js';
import { PartIndex } from './part-index.js';
import {
  appendScores,
  BIN_WEIGHT,
  checkPartWeights,
  readScoreRows,
  type ScoredSpec,
  weighBins,
} from './scored-rows.js';
import { translateSectors } from './sectors.js';
import { appendPages, joinSketches, NO_SKETCH, pagesOfSketch, type Sketch, sketchOfRows } from './sketch-bins.js';
import type { StateKind } from './state.js';

export interface SketchSpec extends ScoredSpec {
  kind: 'sketch';
  /** The most bins in one sketch. */
  bins: number;
}

export interface Sketches {
  unsorted: Chunks;
  /** By part × folds + fold. */
  sketches: Map<number, Sketch>;
  /** In all the sketches. */
  bins: number;
}

/** Rows are put in their sketches this often, which is as fast as any larger batch. */
const WAITING_BYTES = 32 * 2 ** 20;
const [SKETCH_BYTES, SKETCH_BIN_BYTES] = [1000, 25];
/** An f32 score and a label. */
const LEAST_ROW_BYTES = 5;
const HIGHEST_LEVEL = 64;

function addSketch(data: Sketches, key: number, added: Sketch, budget: number): void {
  const known = data.sketches.get(key);
  const sketch = known ? joinSketches(known, added, budget) : added;
  data.bins += sketch.scores.length - (known?.scores.length ?? 0);
  data.sketches.set(key, sketch);
}

/** A part's rows in each fold that has any. */
function* splitFolds(index: PartIndex, part: number, foldCount: number): Iterable<[fold: number, rows: ScoreRows[]]> {
  if (index.countExtents(part) === 0) return;
  if (foldCount === 1) return yield [0, readScoreRows(index, part)];
  const { folds, ...others } = index.gather([part]).columns;
  const { parts, starts, columns } = groupRows(new Uint32Array(folds as Uint16Array), foldCount, others);
  for (const [at, fold] of parts.entries())
    yield [fold, [loadRows(columns, rowsIn({ starts }), starts[at], starts[at + 1]) as unknown as ScoreRows]];
}

/** Puts the waiting rows in their sketches. If it is stopped, the state is as it was. */
export function* settleSketches(data: Sketches, { folds, bins }: SketchSpec): Work {
  if (data.unsorted.list.length === 0) return;
  const settled: Sketches = { unsorted: noChunks(), sketches: new Map(data.sketches), bins: data.bins };
  const index = new PartIndex(data.unsorted.list);
  for (let part = 0; part < index.partCount; part++) {
    for (const [fold, chunks] of splitFolds(index, part, folds))
      addSketch(settled, part * folds + fold, yield* sketchOfRows(chunks, bins), bins);
  }
  Object.assign(data, settled);
}

const empty = (): Sketches => ({ unsorted: noChunks(), sketches: new Map(), bins: 0 });

export const sketch: StateKind<SketchSpec, Sketches> = {
  empty,

  update(data, rows, spec, { borrow }) {
    // A long batch is sorted at once, on the thread that read it, unless its sketches would be as large as its rows.
    const isLong = rows.count >= 4 * spec.bins * spec.folds * rows.sliceCount;
    appendScores(data.unsorted, rows, spec, { borrow: borrow || isLong, shared: false });
    if (isLong) runNow(settleSketches(data, spec));
  },

  merge(into, from, slices, { classes, folds, bins }, order) {
    mergeChunks(into.unsorted, from.unsorted, slices, classes, order);
    const parts = translateSectors(slices, classes);
    for (const [key, added] of from.sketches)
      addSketch(into, parts[Math.floor(key / folds)] * folds + (order?.[key % folds] ?? key % folds), added, bins);
  },

  // Settling cannot stop half way, so the bins and the sketches that the waiting rows may start are counted ahead.
  footprint({ unsorted, sketches, bins }, { classes, folds }, slices = 1) {
    const waitingRows = unsorted.movable / LEAST_ROW_BYTES;
    return {
      movable: (SKETCH_BIN_BYTES * waitingRows) / 2,
      fixed: SKETCH_BIN_BYTES * bins,
      heap: SKETCH_BYTES * Math.min(sketches.size + waitingRows, slices * classes * folds),
    };
  },

  // A sketch needs no disk.
  spill: settleSketches,

  *tidy(data, spec, _spill, thoroughly) {
    if (thoroughly || data.unsorted.movable > WAITING_BYTES + SKETCH_BIN_BYTES * data.bins)
      yield* settleSketches(data, spec);
  },

  *encode(data, spec) {
    runNow(settleSketches(data, spec));
    for (const [key, stored] of [...data.sketches].sort(([a], [b]) => a - b)) {
      for (const { scores, negatives, positives, spread } of pagesOfSketch(stored)) {
        const arrays = [scores, narrowWeights(negatives), narrowWeights(positives), spread];
        yield { head: { key, level: stored.level }, arrays };
      }
    }
  },

  decode(data, { head: { key, level }, arrays: [scores, negatives, positives, spread] }, spec, sliceCount) {
    expectThat(isCount(key) && key < sliceCount * spec.classes * spec.folds, "a sketch's slice is");
    expectThat(isCount(level) && level <= HIGHEST_LEVEL, "a sketch's level is");
    const [known, bins] = [data.sketches.get(key) ?? { ...NO_SKETCH, level }, scores?.length];
    expectThat(known.level === level && bins > 0 && known.scores.length + bins <= spec.bins, "a sketch's size is");
    const page: Page = {
      scores: checkArray(scores, SCORE, bins),
      negatives: checkArray(negatives, BIN_WEIGHT, bins),
      positives: checkArray(positives, BIN_WEIGHT, bins),
    };
    data.sketches.set(key, appendPages(known, [{ ...page, spread: checkArray<Uint8Array>(spread, FLAG, bins) }]));
    data.bins += bins;
  },

  check({ sketches }, spec, rows) {
    const weights = new Float64Array(rows.length * spec.classes);
    for (const [key, own] of sketches) weights[Math.floor(key / spec.folds)] += weighBins([own], spec, false);
    checkPartWeights((part) => weights[part], spec, rows);
  },
};
