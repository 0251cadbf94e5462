// The mean of each sector's regression targets, and the squares around it.
import type { FloatArray } from '../arrays.js';
import { computeMoments, computeMomentsByCode, joinMoments, type Moments, NO_MOMENTS } from '../kernel/sums/moments.js';
import { expectThat, isCount, pieceRanges } from './checks.js';
import { findSectors, groupByCode, translateSector } from './sectors.js';
import type { StateKind } from './state.js';

export interface MomentsSpec {
  kind: 'moments';
  folds: number;
}

/** By sector. */
export type SectorMoments = Map<number, Moments>;

const ENTRY_BYTES = 150;
/** A sector and its four numbers. */
const STORED_VALUES = 5;

export function foldMoments(data: SectorMoments, { folds }: MomentsSpec, slice: number): Moments[] {
  return Array.from({ length: folds }, (_, fold) => data.get(slice * folds + fold) ?? NO_MOMENTS);
}

export const moments: StateKind<MomentsSpec, SectorMoments> = {
  empty: () => new Map(),

  update(data, rows, { folds }) {
    const targets = rows.targets as FloatArray;
    const add = (sector: number, added: Moments): unknown =>
      data.set(sector, joinMoments(data.get(sector) ?? NO_MOMENTS, added));
    const lists = findSectors(rows, folds);
    let all: Moments | undefined;
    for (const sectors of lists.filter((list) => list !== undefined)) {
      const { codes } = groupByCode(sectors, rows.sliceCount * folds);
      const added = computeMomentsByCode(targets, rows.weights, sectors, codes);
      for (let at = 0; at < codes.length; at++) add(codes[at], added[at]);
      // Each list has every row once, so all rows need no pass of their own.
      all ??= added.reduce(joinMoments, NO_MOMENTS);
    }
    if (lists.includes(undefined)) add(0, all ?? computeMoments(targets, rows.weights));
  },

  merge(into, from, slices, { folds }, order) {
    for (const [sector, added] of from) {
      const to = translateSector(sector, slices, folds, order);
      into.set(to, joinMoments(into.get(to) ?? NO_MOMENTS, added));
    }
  },

  footprint: ({ size }) => ({ movable: 0, fixed: 0, heap: ENTRY_BYTES * size }),

  *encode(data) {
    const entries = [...data];
    for (const [from, to] of pieceRanges(entries.length)) {
      const numbers = entries
        .slice(from, to)
        .flatMap(([sector, { weight, pivot, offset, squares }]) => [sector, weight, pivot, offset, squares]);
      yield { head: {}, arrays: [Float64Array.from(numbers)] };
    }
  },

  decoder({ folds }, sliceCount) {
    const data: SectorMoments = new Map();
    return {
      data,
      add({ arrays: [numbers] }) {
        expectThat(numbers instanceof Float64Array && numbers.length % STORED_VALUES === 0, 'its moments are');
        for (let at = 0; at < numbers.length; at += STORED_VALUES) {
          const [sector, weight, pivot, offset, squares] = numbers.subarray(at, at + STORED_VALUES);
          expectThat(isCount(sector) && sector < sliceCount * folds && !data.has(sector), 'a sector is');
          data.set(sector, { weight, pivot, offset, squares });
        }
      },
      finish(rows) {
        for (const [slice, count] of rows.entries()) {
          const hasWeight = foldMoments(data, { kind: 'moments', folds }, slice).some(({ weight }) => weight > 0);
          expectThat(hasWeight === count > 0, "a slice's moments are");
        }
      },
    };
  },
};
