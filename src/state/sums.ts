// The sums of terms over each sector, and the range of each slice's scores and labels.

import { type CodedSums, withCodedSums } from '../kernel/sums/coded-sums.js';
import { addSum, addTo, sumAt } from '../kernel/sums/compensated.js';
import { RowWindow, type Values } from '../kernel/sums/row-window.js';
import { findWordRange } from '../kernel/sums/scan.js';
import { type Range, rowsPerWindow, SCORES, TARGETS } from '../kernel/sums/windows.js';
import { expectThat, isWeightOfRows, pieceRanges } from './checks.js';
import { addRowCounts, findSectors, groupByCode } from './sectors.js';
import type { Rows, StateKind } from './state.js';
import { TERMS, type Term, termOf } from './terms.js';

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
  /** The slices in use. The arrays may have room for more. */
  slices: number;
  /** For each sector, a compensated sum for each term. */
  values: Float64Array;
  /**
   * For each slice, the lowest and highest score, then the same of the labels. A range may leave out values that no
   * metric would refuse, and so be empty.
   */
  ranges: Float64Array;
}

const RANGE_VALUES = 4;

function sliceValues({ terms, folds }: SumsSpec): number {
  return 2 * terms.length * folds;
}

function allocate(slices: number, spec: SumsSpec): Sums {
  const ranges = new Float64Array(RANGE_VALUES * slices);
  // Every range starts empty. The first is written, and then copied in doubling blocks.
  if (slices > 0) ranges.set([Infinity, -Infinity]);
  for (let filled = 2; filled < ranges.length; filled *= 2) ranges.copyWithin(filled, 0, filled);
  return { slices, values: new Float64Array(slices * sliceValues(spec)), ranges };
}

function reserve(sums: Sums, slices: number, spec: SumsSpec): void {
  const room = sums.ranges.length / RANGE_VALUES;
  sums.slices = Math.max(sums.slices, slices);
  if (slices <= room) return;
  const larger = allocate(Math.max(slices, Math.ceil(1.25 * room)), spec);
  larger.values.set(sums.values);
  larger.ranges.set(sums.ranges);
  sums.values = larger.values;
  sums.ranges = larger.ranges;
}

function widen(ranges: Float64Array, at: number, lowest: number, highest: number): void {
  if (lowest < ranges[at]) ranges[at] = lowest;
  if (highest > ranges[at + 1]) ranges[at + 1] = highest;
}

/** The lists of codes that rows are added by: their sectors, and then their slices in each cross. */
interface Codes {
  coded: CodedSums;
  sectorLists: number;
  crosses: number;
  /** Whether slice 0 is one sector, which takes each window's total. */
  addsTotals: boolean;
}

/** `offset` is 0 for the scores and 2 for the labels. */
function addRanges(ranges: Float64Array, window: RowWindow, spec: SumsSpec, offset: 0 | 2, codes?: Codes): void {
  const range = offset === 0 ? window.scoreRange : window.labelRange;
  if (!range) return;
  widen(ranges, offset, range.lowest, range.highest);
  const isHarmless = spec.regression
    ? range.lowest > 0 && range.highest < Infinity
    : range.lowest >= 0 && range.highest <= 1;
  if (!codes || isHarmless) return;
  for (let cross = 0; cross < codes.crosses; cross++)
    codes.coded.widen(offset === 0 ? SCORES : TARGETS, codes.sectorLists + cross, RANGE_VALUES, offset);
}

type Terms = ReturnType<typeof termOf>[];

/** What a term's values are multiplied by, or 0 for nothing. */
function factorsFor(window: RowWindow, { counts }: Term): Values {
  return counts ? window.repeats() : window.weights();
}

/** Adds a window whose rows are all in sector 0. */
function addTotals(window: RowWindow, terms: Terms, sums: Float64Array): void {
  for (let index = 0; index < terms.length; index++) {
    const { term, parameter } = terms[index];
    window.startTerm();
    const total = term.total?.(window);
    const values = total === undefined ? term.each(window, parameter) : undefined;
    addTo(sums, 2 * index, values === undefined ? (total ?? 0) : window.total(values, factorsFor(window, term)));
  }
}

/** Adds each row of a window to its sectors, two terms at a time. */
function addBySector(window: RowWindow, terms: Terms, sums: Float64Array, codes: Codes): void {
  const { coded, sectorLists, addsTotals } = codes;
  const stride = 2 * terms.length;
  let [first, firstOffset] = [0, 0];
  for (let index = 0; index < terms.length; index++) {
    const { term, parameter } = terms[index];
    // `countWeights` has these.
    if (!window.rows.weights && term === TERMS.weight) continue;
    if (!first) window.startTerm();
    const values = term.each(window, parameter);
    if (values === undefined) continue;
    const factors = factorsFor(window, term);
    if (addsTotals) addTo(sums, 2 * index, window.total(values, factors));
    const weighted = factors ? window.product(values, factors) : values;
    for (let list = 0; first && list < sectorLists; list++)
      coded.addTwo(first, weighted, list, stride, firstOffset, 2 * index - firstOffset);
    [first, firstOffset] = [first ? 0 : weighted, 2 * index];
  }
  for (let list = 0; first && list < sectorLists; list++) coded.add(first, list, stride, firstOffset);
}

function addWindows(
  window: RowWindow,
  count: number,
  spec: SumsSpec,
  sums: Float64Array,
  ranges: Float64Array,
  codes?: Codes,
): void {
  const terms = spec.terms.map(termOf);
  const step = rowsPerWindow(spec.width);
  for (let from = 0; from < count; from += step) {
    window.moveTo(from, Math.min(count, from + step));
    if (codes) addBySector(window, terms, sums, codes);
    else addTotals(window, terms, sums);
    addRanges(ranges, window, spec, 0, codes);
    addRanges(ranges, window, spec, 2, codes);
  }
}

/** Where each row weighs 1, a sector's weight is its number of rows, which the batch's states find only once. */
function countWeights({ values }: Sums, { terms, folds }: SumsSpec, rows: Rows): void {
  const offset = 2 * terms.indexOf('weight');
  for (const sectors of findSectors(rows, folds)) {
    // Counts are whole numbers, so they add up exactly.
    if (sectors) addRowCounts(values.subarray(offset), 2 * terms.length, groupByCode(sectors, rows.sliceCount * folds));
    else values[offset] += rows.count;
  }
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
  const window = openWindow(rows, spec);
  reserve(sums, rows.sliceCount, spec);
  const sectors = findSectors(rows, spec.folds).filter((list) => list !== undefined);
  if (sectors.length === 0) {
    addWindows(window, rows.count, spec, sums.values, sums.ranges);
    return;
  }
  withCodedSums(window, [...sectors, ...rows.slicings], [sums.values, sums.ranges], (coded, values, ranges) => {
    const codes = {
      coded,
      sectorLists: sectors.length,
      crosses: rows.slicings.length,
      addsTotals: spec.folds === 1 && !rows.apart,
    };
    addWindows(window, rows.count, spec, values, ranges, codes);
  });
  if (!rows.weights) countWeights(sums, spec, rows);
}

function sectorSum({ values }: Sums, { terms }: SumsSpec, sector: number, name: string): number {
  const index = terms.indexOf(name);
  if (index < 0) throw new Error(`the sum ${name} was read, but never asked for`);
  return sumAt(values, 2 * (sector * terms.length + index)) ?? 0;
}

/** The sum of each fold of a slice. */
export function foldSums(sums: Sums, spec: SumsSpec, slice: number, name: string): number[] {
  const byFold: number[] = [];
  for (let fold = 0; fold < spec.folds; fold++) byFold.push(sectorSum(sums, spec, slice * spec.folds + fold, name));
  return byFold;
}

export function sliceSum(sums: Sums, spec: SumsSpec, slice: number, name: string): number {
  let sum = 0;
  for (let fold = 0; fold < spec.folds; fold++) sum += sectorSum(sums, spec, slice * spec.folds + fold, name);
  return sum;
}

export function sliceRanges({ ranges }: Sums, slice: number): { scores: Range; labels: Range } {
  const rangeAt = (at: number): Range => ({ lowest: ranges[at], highest: ranges[at + 1] });
  return { scores: rangeAt(RANGE_VALUES * slice), labels: rangeAt(RANGE_VALUES * slice + 2) };
}

function mergeSums(
  into: Float64Array,
  from: Sums,
  slices: Uint32Array,
  { terms, folds }: SumsSpec,
  order?: Uint16Array,
): void {
  const { values } = from;
  const size = 2 * terms.length;
  for (let slice = 0, at = 0; slice < from.slices; slice++) {
    for (let fold = 0; fold < folds; fold++) {
      const first = (slices[slice] * folds + (order ? order[fold] : fold)) * size;
      // Many sums are of terms that are 0 in every row.
      for (let to = first; to < first + size; to += 2, at += 2)
        if (values[at] !== 0 || values[at + 1] !== 0) addSum(into, to, values, at);
    }
  }
}

function mergeRanges(into: Float64Array, { slices: count, ranges }: Sums, slices: Uint32Array): void {
  for (let at = 0; at < RANGE_VALUES * count; at += 2) {
    const to = RANGE_VALUES * slices[Math.floor(at / RANGE_VALUES)] + (at % RANGE_VALUES);
    if (ranges[at] <= ranges[at + 1]) widen(into, to, ranges[at], ranges[at + 1]);
  }
}

export const sums: StateKind<SumsSpec, Sums> = {
  empty: (spec) => allocate(0, spec),
  update,

  merge(into, from, slices, spec, order) {
    reserve(into, findWordRange(slices).highest + 1, spec);
    mergeSums(into.values, from, slices, spec, order);
    mergeRanges(into.ranges, from, slices);
  },

  // The extra half is for the kernel's copy of a batch's sums, or for the old array while a larger one is filled.
  footprint: ({ values, ranges }) => ({ movable: 0, fixed: 1.5 * values.byteLength + ranges.byteLength, heap: 0 }),

  *encode({ slices, values, ranges }, spec) {
    const size = sliceValues(spec);
    for (const [from, to] of pieceRanges(slices, Math.ceil(2 ** 17 / size))) {
      const arrays = [values.subarray(from * size, to * size), ranges.subarray(RANGE_VALUES * from, RANGE_VALUES * to)];
      yield { head: {}, arrays };
    }
  },

  decoder(spec, sliceCount) {
    const data = allocate(0, spec);
    return {
      data,
      add({ arrays: [values, ranges] }) {
        expectThat(values instanceof Float64Array && ranges instanceof Float64Array, 'its sums are');
        const { slices } = data;
        const count = ranges.length / RANGE_VALUES;
        const fits = Number.isInteger(count) && values.length === count * sliceValues(spec);
        expectThat(fits && slices + count <= sliceCount, 'the number of its sums is');
        reserve(data, slices + count, spec);
        data.values.set(values, slices * sliceValues(spec));
        data.ranges.set(ranges, RANGE_VALUES * slices);
      },
      finish(rows) {
        for (const [slice, count] of rows.entries()) {
          const weights = foldSums(data, spec, slice, 'weight');
          const total = weights.reduce((sum, weight) => sum + weight);
          expectThat(Math.min(...weights) >= 0 && isWeightOfRows(total, count, spec), "a slice's weight is");
        }
      },
    };
  },
};
