import type { FloatArray } from '../arrays.js';
import type { Vocabulary } from '../columns/batch.js';
import { emptyKeyList, KeyTable } from '../columns/key-table.js';
import { admitLabel } from '../columns/labels.js';
import { gather } from '../columns/select.js';
import { checkSliceCount } from '../columns/slices.js';
import { RanksumError } from '../errors.js';
import { joinMoments, type Moments, NO_MOMENTS } from '../kernel/sums/moments.js';
import { emptyRange, extendRange, type Range } from '../kernel/sums/windows.js';
import { addHistogram, type Histogram, histogramOf } from '../state/histogram.js';
import { appendChunk } from './chunks.js';
import { histogramCount, type Needs } from './needs.js';
import { addSum, type Sums } from './sums.js';

/** Rows of per-group metrics, which need to know each row's group. A grade is 0 or 1 where the labels are binary. */
export interface GroupRows {
  /** Codes in the partial's `groupKeys`. */
  groups: Uint32Array;
  scores: FloatArray;
  grades: FloatArray | Uint8Array;
  weights?: FloatArray;
}

/** What is known of one set of rows: all of them, or a slice. */
export interface Tally {
  rows: number;
  sums: Sums;
  scoreRange: Range;
  targetRange: Range;
  /** Of the regression targets. */
  moments: Moments;
  histograms: Histogram[];
  groups: GroupRows[];
}

/** Plain, mergeable data. Every route fills one, and metrics are read from nothing else. */
export interface Partial extends Vocabulary {
  droppedRows: number;
  overall: Tally;
  /** By slice id. */
  slices: Map<string, Tally>;
}

export function emptyTally(needs: Needs): Tally {
  const histograms: Histogram[] = [];
  while (histograms.length < histogramCount(needs)) histograms.push(histogramOf([]));
  return {
    rows: 0,
    sums: new Map(),
    scoreRange: emptyRange(),
    targetRange: emptyRange(),
    moments: NO_MOMENTS,
    histograms,
    groups: [],
  };
}

/** A partial that is to be merged into `into` shares its group keys, so that the merge need not translate them. */
export function emptyPartial(needs: Needs, into?: Vocabulary): Partial {
  return {
    labels: { binary: [], booleans: false, ...into?.labels },
    groupKeys: into?.groupKeys ?? emptyKeyList(),
    droppedRows: 0,
    overall: emptyTally(needs),
    slices: new Map(),
  };
}

export function talliesOf({ overall, slices }: Partial): Tally[] {
  return [overall, ...slices.values()];
}

function addTally(target: Tally, source: Tally, needs: Needs, groupCodes: Uint32Array | undefined): void {
  target.rows += source.rows;
  for (const [name, [value, lost]] of source.sums) addSum(target.sums, name, value, lost);
  extendRange(target.scoreRange, source.scoreRange.lowest, source.scoreRange.highest);
  extendRange(target.targetRange, source.targetRange.lowest, source.targetRange.highest);
  target.moments = joinMoments(target.moments, source.moments);
  for (const [index, histogram] of source.histograms.entries())
    addHistogram(target.histograms[index], histogram, needs.sketchBins);
  for (const chunk of [...source.groups]) {
    appendChunk(target.groups, groupCodes ? { ...chunk, groups: gather(groupCodes, chunk.groups, 1) } : chunk);
  }
}

/** Adds `source` to `target`, which it may be. Whatever can be refused is refused before anything changes. */
export function addPartial(target: Partial, source: Partial, needs: Needs): void {
  const labels = { binary: target.labels.binary, booleans: target.labels.booleans || source.labels.booleans };
  for (const label of source.labels.binary) admitLabel(label, labels, needs.positive);
  let slices = target.slices.size;
  for (const id of source.slices.keys()) if (!target.slices.has(id)) checkSliceCount(++slices);
  if (target.overall.rows + source.overall.rows > Number.MAX_SAFE_INTEGER) {
    throw new RanksumError('LIMIT_EXCEEDED', 'more than 2^53 rows, which can no longer be counted exactly');
  }
  const shared = target.groupKeys === source.groupKeys || source.groupKeys.count === 0;
  const groupCodes = shared ? undefined : KeyTable.of(target.groupKeys).ofList(source.groupKeys);

  target.labels = labels;
  target.droppedRows += source.droppedRows;
  addTally(target.overall, source.overall, needs, groupCodes);
  for (const [id, tally] of source.slices) {
    const slice = target.slices.get(id) ?? emptyTally(needs);
    target.slices.set(id, slice);
    addTally(slice, tally, needs, groupCodes);
  }
}
