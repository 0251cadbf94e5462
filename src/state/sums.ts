// The sums of terms over each sector, and the range of each slice's scores and labels.

import { findRange } from '../kernel/passes.js';
import { addBySector, addTotals, RANGE_VALUES, type Summing, widen } from '../kernel/sums/add-terms.js';
import { addSum, sumAt } from '../kernel/sums/compensated.js';
import { RowWindow } from '../kernel/sums/row-window.js';
import { expectThat, isTable, isWeightOfRows, pieceRanges } from './checks.js';
import { append, findSectors, lengthen, translateSectors } from './sectors.js';
import type { Rows, StateKind } from './state.js';
import { termOf } from './terms.js';

export interface SumsSpec {
  kind: 'sums';
  model: number;
  /** The names of the sums, sorted. `weight` is always one. */
  terms: string[];
  folds: number;
  /** The scores in a row. */
  width: number;
  weighted: boolean;
  /** Whether the labels are regression targets. If not, the sums read them as classes or probabilities. */
  regression: boolean;
  /** Whether the targets, where the rows have any, are what the terms read. Grades are not. */
  readsTargets: boolean;
  /** Set where a class leaves out the rows that have no label for it. */
  hasGaps?: boolean;
  logits?: boolean;
  trainSampleRate?: number;
  threshold?: number;
  scoreThreshold?: number;
}

export interface Sums {
  /** For each sector, a compensated sum for each term. */
  values: Float64Array;
  /**
   * For each slice, the lowest and highest score, then the same of the labels. A range may leave out values that no
   * metric would refuse, and so be empty.
   */
  ranges: Float64Array;
}

function sliceValues({ terms, folds }: SumsSpec): number {
  return 2 * terms.length * folds;
}

function reserve(sums: Sums, slices: number, spec: SumsSpec): void {
  const known = sums.ranges.length;
  if (RANGE_VALUES * slices <= known) return;
  sums.values = lengthen(sums.values, slices * sliceValues(spec));
  sums.ranges = lengthen(sums.ranges, RANGE_VALUES * slices);
  // Every range starts empty. The first is written, and then copied in doubling blocks.
  const added = sums.ranges.subarray(known).fill(Infinity, 0, 1).fill(-Infinity, 1, 2);
  for (let filled = 2; filled < added.length; filled *= 2) added.copyWithin(filled, 0, filled);
}

export function openWindow(rows: Rows, spec: SumsSpec): RowWindow {
  const { model, width, logits, trainSampleRate, threshold, scoreThreshold } = spec;
  const { weights, repeats, positives, truth } = rows;
  return new RowWindow({
    width,
    logits,
    trainSampleRate,
    threshold,
    scoreThreshold,
    scores: rows.scores[model],
    halfPrecision: rows.halfPrecision?.[model],
    weights,
    repeats,
    positives,
    targets: spec.readsTargets ? rows.targets : undefined,
    truth,
    predicted: rows.predicted[model],
  });
}

function update(sums: Sums, rows: Rows, spec: SumsSpec): void {
  reserve(sums, rows.sliceCount, spec);
  const summing: Summing = {
    window: openWindow(rows, spec),
    count: rows.count,
    terms: spec.terms.map(termOf),
    sums: sums.values,
    ranges: sums.ranges,
    isHarmless: ({ lowest, highest }) =>
      spec.regression ? lowest > 0 && highest < Infinity : lowest >= 0 && highest <= 1,
  };
  const sectors = findSectors(rows, spec.folds);
  if (sectors.some(Boolean)) addBySector(summing, sectors, rows.slicings);
  else addTotals(summing);
}

/** Adds each sector's `width` values to those of the sector that it goes to. */
function mergeSums(into: Float64Array, from: Float64Array, sectors: Uint32Array, width: number): void {
  for (let sector = 0, at = 0; at < from.length; sector++) {
    // Many sums are of terms that are 0 in every row.
    for (let to = width * sectors[sector], end = at + width; at < end; to += 2, at += 2)
      if (from[at] !== 0 || from[at + 1] !== 0) addSum(into, to, from, at);
  }
}

function mergeRanges(into: Float64Array, from: Float64Array, slices: Uint32Array): void {
  for (let at = 0; at < from.length; at += 2)
    if (from[at] <= from[at + 1])
      widen(into, RANGE_VALUES * slices[Math.floor(at / RANGE_VALUES)] + (at % RANGE_VALUES), from[at], from[at + 1]);
}

export const sums: StateKind<SumsSpec, Sums> = {
  empty: () => ({ values: new Float64Array(0), ranges: new Float64Array(0) }),
  update,

  merge(into, from, slices, spec, order) {
    reserve(into, findRange(slices).highest + 1, spec);
    mergeSums(into.values, from.values, translateSectors(slices, spec.folds, order), 2 * spec.terms.length);
    mergeRanges(into.ranges, from.ranges, slices);
  },

  // The extra half is for the kernel's copy of a batch's sums, or for the old array while a larger one is filled.
  footprint: ({ values, ranges }) => ({
    movable: 0,
    fixed: 1.5 * values.buffer.byteLength + ranges.byteLength,
    heap: 0,
  }),

  *encode({ values, ranges }, spec) {
    const size = sliceValues(spec);
    for (const [from, to] of pieceRanges(ranges.length / RANGE_VALUES, Math.ceil(2 ** 17 / size))) {
      const arrays = [values.subarray(from * size, to * size), ranges.subarray(RANGE_VALUES * from, RANGE_VALUES * to)];
      yield { head: {}, arrays };
    }
  },

  decode(data, { arrays: [values, ranges] }, spec, sliceCount) {
    expectThat(isTable(values, 1) && isTable(ranges, RANGE_VALUES), 'its sums are');
    const fits = values.length === (ranges.length / RANGE_VALUES) * sliceValues(spec);
    expectThat(fits && data.ranges.length + ranges.length <= RANGE_VALUES * sliceCount, 'the number of its sums is');
    Object.assign(data, { values: append(data.values, values), ranges: append(data.ranges, ranges) });
  },

  check({ values }, spec, rows) {
    const { terms, folds } = spec;
    for (let slice = 0, at = 2 * terms.indexOf('weight'); slice < rows.length; slice++) {
      let total = 0;
      for (let fold = 0; fold < folds; fold++, at += 2 * terms.length) {
        const weight = sumAt(values, at) ?? 0;
        total += weight >= 0 ? weight : NaN;
      }
      expectThat(isWeightOfRows(total, rows[slice], spec), "a slice's weight is");
    }
  },
};
