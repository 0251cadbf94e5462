// How the shares of a column's values differ between two sets of rows, and the weights that take that difference away.
import type { Work } from '../work.js';
import { type Block, type Reweighting, type Selection, type Stored, select, take, takeWeights } from './blocks.js';
import { fillCubes, type Summands } from './cubes.js';
import type { Dimension } from './dimensions.js';

/** Rows of one unit move together, so a change is judged by how well groups of units agree on it. */
const FOLDS = 32;
/** Rarer values than the first so many share one code. */
const MOST_VALUES = 1024;
/** Reweighting a column that has not changed costs little, so the evidence may be weak. */
const REWEIGHT_Z = 2;
const MOST_REWEIGHTED = 6;
/** Sides that share less of a column's weight than this are told apart by it, as two days are by their date. */
const LEAST_OVERLAP = 0.05;

export interface Shift {
  column: number;
  /** By side, then by code. The last code may stand for all later ones too. */
  shares: [number[], number[]];
  /** The evidence that the shares have changed. */
  z: number;
  /** The share of the weight that need not move for the sides to be alike. */
  overlap: number;
}

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);
const times = <Value>(length: number, make: (index: number) => Value): Value[] =>
  Array.from({ length }, (_, index) => make(index));

function* weightsByFold(blocks: readonly Block[], selection: Selection): Iterable<Summands> {
  for (const selected of select(blocks, selection)) {
    const { block, rows } = selected;
    const strata = take(block.columns.folds as Stored<Uint16Array>, rows);
    const weights = takeWeights(selected, selection);
    const pairs = new Float64Array(2 * rows.length);
    for (let row = 0; row < rows.length; row++) {
      // A fold's lowest bit is its half.
      strata[row] = 2 * ((strata[row] >> 1) % FOLDS) + block.side;
      pairs[2 * row] = weights[row];
    }
    yield { block, rows, strata, pairs };
  }
}

/**
 * Each fold's part of the change of shares is a vector. Without a change, those of two folds point in unrelated
 * directions, so their dot products have a mean of 0. This is that mean's z-score.
 */
function measureShift(column: number, sums: Float64Array): Shift {
  const size = sums.length / (4 * FOLDS);
  const weightAt = (code: number, fold: number, side: number): number => sums[2 * (2 * (FOLDS * code + fold) + side)];
  const weights = times(2, (side) => times(size, (code) => total(times(FOLDS, (fold) => weightAt(code, fold, side)))));
  const sideWeights = weights.map(total);
  const shares = weights.map((own, side) => own.map((weight) => weight / sideWeights[side])) as Shift['shares'];
  const pooled = times(size, (code) => (shares[0][code] + shares[1][code]) / 2);
  const parts = times(FOLDS, (fold) => {
    const change = times(
      size,
      (code) => weightAt(code, fold, 1) / sideWeights[1] - weightAt(code, fold, 0) / sideWeights[0],
    );
    const ofAll = total(change);
    return pooled.map((share, code) => (share > 0 ? (change[code] - share * ofAll) / Math.sqrt(share) : 0));
  });
  const products = parts.flatMap((part, fold) =>
    parts.slice(0, fold).map((other) => part.reduce((sum, value, code) => sum + value * other[code], 0)),
  );
  const overlap = total(times(size, (code) => Math.min(shares[0][code], shares[1][code])));
  // Equal shares leave only rounding errors, which prove nothing.
  const z = overlap < 1 - 1e-9 ? total(products) / Math.hypot(...products) : 0;
  return { column, shares, z, overlap };
}

export class Mix {
  readonly #blocks: readonly Block[];
  readonly #dimensions: readonly Dimension[];

  constructor(blocks: readonly Block[], dimensions: readonly Dimension[]) {
    this.#blocks = blocks;
    this.#dimensions = dimensions;
  }

  *#measure(selection: Selection, columns: readonly number[]): Work<Shift[]> {
    const axes = columns.map((column) => this.#dimensions[column].fine);
    const cubes = axes.map((axis) => [{ ...axis, size: Math.min(axis.size, MOST_VALUES) }]);
    const sums = yield* fillCubes(weightsByFold(this.#blocks, selection), { cubes, strata: 2 * FOLDS });
    return columns.map((column, index) => measureShift(column, sums[index]));
  }

  /** The columns whose shares seem to differ between the sides, the most changed first. A row's list has no one share. */
  *shifts(selection: Selection): Work<Shift[]> {
    const columns = [...this.#dimensions.keys()].filter((column) => !this.#dimensions[column].isList);
    const shifts = yield* this.#measure(selection, columns);
    return shifts.filter(({ z }) => z > REWEIGHT_Z).sort((a, b) => a.overlap - b.overlap);
  }

  /** `factors` gives each side's, from a value's shares of the baseline and of the candidate. */
  #reweighting({ column, shares }: Shift, factors: (baseline: number, candidate: number) => number[]): Reweighting {
    const byCode = times(this.#dimensions[column].fine.size, (code) => {
      const at = Math.min(code, MOST_VALUES - 1);
      return factors(shares[0][at], shares[1][at]);
    });
    return {
      column,
      factors: times(2, (side) => byCode.map((both) => (Number.isFinite(both[side]) ? both[side] : 0))),
    };
  }

  /** Gives the candidate's rows the baseline's shares. */
  toBaseline(shift: Shift): Reweighting {
    return this.#reweighting(shift, (baseline, candidate) => [1, baseline / candidate]);
  }

  /**
   * Gives both sides the same shares of each column that has changed, by raking. They meet in the middle (overlap weights),
   * where no factor passes 2, so a value that is rare on one side cannot come to dominate it.
   */
  *balance(selection: Selection, shifts: readonly Shift[]): Work<Reweighting[]> {
    const changed = shifts.filter(isComparable).slice(0, MOST_REWEIGHTED);
    const reweightings: Reweighting[] = [];
    // Each column's weights unsettle the others', so all but the last are balanced once more.
    for (const [step, first] of [...changed, ...changed.slice(0, -1)].entries()) {
      const [shift] = step === 0 ? [first] : yield* this.#measure({ ...selection, reweightings }, [first.column]);
      reweightings.push(this.#reweighting(shift, (a, b) => [(2 * b) / (a + b), (2 * a) / (a + b)]));
    }
    return reweightings;
  }
}

export function isComparable({ overlap }: Shift): boolean {
  return overlap >= LEAST_OVERLAP;
}
