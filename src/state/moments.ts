// The mean of each sector's regression targets, and the squares around it.
import type { FloatArray } from '../arrays.js';
import { findRange } from '../kernel/passes.js';
import { computeMoments, computeMomentsByCode, joinMoments, type Moments, NO_MOMENTS } from '../kernel/sums/moments.js';
import { expectThat, isCount, isTable, pieceRanges } from './checks.js';
import { groupRows } from './group-rows.js';
import { findSectors, lengthen, translateSectors } from './sectors.js';
import type { StateKind } from './state.js';

export interface MomentsSpec {
  kind: 'moments';
  folds: number;
}

export interface SectorMoments {
  /** For each sector: its weight, pivot, offset and squares. */
  cells: Float64Array;
}

const WIDTH = 4;

function readCells(cells: Float64Array, at: number): Moments {
  return { weight: cells[at] ?? 0, pivot: cells[at + 1], offset: cells[at + 2], squares: cells[at + 3] };
}

function addMoments(cells: Float64Array, at: number, added: Moments): void {
  const { weight, pivot, offset, squares } = joinMoments(readCells(cells, at), added);
  cells[at] = weight;
  cells[at + 1] = pivot;
  cells[at + 2] = offset;
  cells[at + 3] = squares;
}

export function foldMoments({ cells }: SectorMoments, { folds }: MomentsSpec, slice: number): Moments[] {
  const byFold: Moments[] = [];
  for (let fold = 0; fold < folds; fold++) byFold.push(readCells(cells, WIDTH * (slice * folds + fold)));
  return byFold;
}

export const moments: StateKind<MomentsSpec, SectorMoments> = {
  empty: () => ({ cells: new Float64Array(0) }),

  update(data, rows, { folds }) {
    const targets = rows.targets as FloatArray;
    data.cells = lengthen(data.cells, WIDTH * rows.sliceCount * folds);
    const lists = findSectors(rows, folds);
    let all: Moments | undefined;
    for (const sectors of lists.filter((list) => list !== undefined)) {
      const codes = groupRows(sectors, rows.sliceCount * folds).parts;
      const added = computeMomentsByCode(targets, rows.weights, sectors, codes);
      for (let at = 0; at < codes.length; at++) addMoments(data.cells, WIDTH * codes[at], added[at]);
      // Each list has every row once, so all rows need no pass of their own.
      all ??= added.reduce(joinMoments, NO_MOMENTS);
    }
    if (lists.includes(undefined)) addMoments(data.cells, 0, all ?? computeMoments(targets, rows.weights));
  },

  merge(into, from, slices, { folds }, order) {
    const sectors = translateSectors(slices, folds, order);
    into.cells = lengthen(into.cells, WIDTH * (findRange(sectors).highest + 1));
    for (let at = 0; at < from.cells.length; at += WIDTH)
      addMoments(into.cells, WIDTH * sectors[at / WIDTH], readCells(from.cells, at));
  },

  footprint: ({ cells }) => ({ movable: 0, fixed: cells.buffer.byteLength, heap: 0 }),

  // Only the sectors that have weight are stored, each after its number.
  *encode({ cells }) {
    for (const [from, to] of pieceRanges(cells.length / WIDTH)) {
      const numbers: number[] = [];
      for (let sector = from; sector < to; sector++)
        if (cells[WIDTH * sector] > 0) numbers.push(sector, ...cells.subarray(WIDTH * sector, WIDTH * (sector + 1)));
      if (numbers.length > 0) yield { head: {}, arrays: [Float64Array.from(numbers)] };
    }
  },

  decode(data, { arrays: [numbers] }, { folds }, sliceCount) {
    expectThat(isTable(numbers, 1 + WIDTH), 'its moments are');
    for (let at = 0; at < numbers.length; at += 1 + WIDTH) {
      const sector = numbers[at];
      expectThat(isCount(sector) && sector < sliceCount * folds && !data.cells[WIDTH * sector], 'a sector is');
      data.cells = lengthen(data.cells, WIDTH * (sector + 1));
      data.cells.set(numbers.subarray(at + 1, at + 1 + WIDTH), WIDTH * sector);
    }
  },

  check(data, spec, rows) {
    const hasWeight = (slice: number): boolean => foldMoments(data, spec, slice).some(({ weight }) => weight > 0);
    expectThat(
      rows.every((count, slice) => hasWeight(slice) === count > 0),
      "a slice's moments are",
    );
  },
};
