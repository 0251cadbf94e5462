// How the shares of a column's values differ between two sets of rows, the weights that take that difference away, and
// how far it moves the metric.
import { option, quote } from '../errors.js';
import type { MixChange } from '../results.js';
import type { Work } from '../work.js';
import { type Block, load, loadWeights, type Reweighting, type Selection, select } from './blocks.js';
import { CubeSums, type Summands } from './cubes.js';
import { describeClause } from './describe.js';
import type { Dimension } from './dimensions.js';
import { type Contrast, measure } from './measure.js';
import { total } from './ranges.js';
import type { Subject } from './subject.js';

/** Rows of one unit move together, so a change is judged by how well groups of units agree on it. */
const FOLDS = 32;
/** Rarer values than the first so many share one code. */
const MOST_VALUES = 1024;
/** Reweighting a column that has not changed costs little, so the evidence may be weak. */
const REWEIGHT_Z = 2;
const MOST_REWEIGHTED = 6;
/** A result names a column from this z-score of its change on, which noise passes about once in a thousand times. */
const REPORT_Z = 7;
const REPORTED_SHARES = 5;
/** Sides that share less of a column's weight than this are told apart by it, as two days are by their date. */
const LEAST_OVERLAP = 0.05;

interface Shift {
  dimension: Dimension;
  /** By side, then by code. The last code may stand for all later ones too. */
  shares: number[][];
  /** The evidence that the shares have changed. */
  z: number;
  /** The share of the weight that need not move for the sides to be alike. */
  overlap: number;
}

const times = <Value>(length: number, make: (index: number) => Value): Value[] =>
  Array.from({ length }, (_, index) => make(index));

function* weightsByFold(blocks: readonly Block[], selection: Selection): Iterable<Summands> {
  for (const [block, rows] of select(blocks, selection)) {
    const strata = load<Uint16Array>(block.columns.folds, rows);
    const weights = loadWeights(block, rows, selection.reweightings);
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
 * directions, so their dot products have a mean of 0. `z` is that mean's z-score.
 */
function toShift(dimension: Dimension, sums: Float64Array): Shift {
  const size = sums.length / (4 * FOLDS);
  const weightAt = (code: number, fold: number, side: number): number => sums[2 * (2 * (FOLDS * code + fold) + side)];
  const weights = times(2, (side) => times(size, (code) => total(times(FOLDS, (fold) => weightAt(code, fold, side)))));
  const [baseline, candidate] = weights.map(total);
  const shares = [baseline, candidate].map((all, side) => weights[side].map((weight) => weight / all));
  const pooled = times(size, (code) => (shares[0][code] + shares[1][code]) / 2);
  const parts = times(FOLDS, (fold) => {
    const change = times(size, (code) => weightAt(code, fold, 1) / candidate - weightAt(code, fold, 0) / baseline);
    const ofAll = total(change);
    return pooled.map((share, code) => (share > 0 ? (change[code] - share * ofAll) / Math.sqrt(share) : 0));
  });
  const products = parts.flatMap((part, fold) =>
    parts.slice(0, fold).map((other) => part.reduce((sum, value, code) => sum + value * other[code], 0)),
  );
  const overlap = total(times(size, (code) => Math.min(shares[0][code], shares[1][code])));
  // Equal shares leave only rounding errors, which prove nothing.
  const z = overlap < 1 - 1e-9 ? total(products) / Math.hypot(...products) : 0;
  return { dimension, shares, z, overlap };
}

function* measureShifts({ blocks }: Subject, selection: Selection, dimensions: Dimension[]): Work<Shift[]> {
  const cubes = dimensions.map(({ fine }) => [{ ...fine, size: Math.min(fine.size, MOST_VALUES) }]);
  const summed = new CubeSums(cubes, 2 * FOLDS);
  yield* summed.add(weightsByFold(blocks, selection));
  return dimensions.map((dimension, index) => toShift(dimension, summed.sums[index]));
}

/** The columns whose shares seem to differ between two sides, the most changed first. A row's list has no one share. */
export function* findShifts(subject: Subject, selection: Selection): Work<Shift[]> {
  if (subject.plan.targets.length < 2) return [];
  const dimensions = subject.dimensions.filter(({ fine }) => !fine.isList);
  const shifts = yield* measureShifts(subject, selection, dimensions);
  return shifts.filter(({ z }) => z > REWEIGHT_Z).sort((a, b) => a.overlap - b.overlap);
}

/** `toFactors` gives each side's, from a value's shares of the baseline and of the candidate. */
function reweight({ dimension, shares }: Shift, toFactors: (baseline: number, candidate: number) => number[]) {
  const { column, size } = dimension.fine;
  const byCode = shares[0].map((baseline, code) => toFactors(baseline, shares[1][code]));
  const factors = times(2, (side) => times(size, (code) => byCode[Math.min(code, MOST_VALUES - 1)][side]));
  return { column, factors: factors.map((own) => own.map((factor) => (Number.isFinite(factor) ? factor : 0))) };
}

/**
 * Gives both sides the same shares of each column that has changed, by raking. They meet in the middle (overlap weights),
 * where no factor passes 2, so a value that is rare on one side cannot come to dominate it.
 */
export function* balance(subject: Subject, selection: Selection, shifts: readonly Shift[]): Work<Reweighting[]> {
  const changed = shifts.filter(({ overlap }) => overlap >= LEAST_OVERLAP).slice(0, MOST_REWEIGHTED);
  const reweightings: Reweighting[] = [];
  const weighted = { ...selection, reweightings };
  // Each column's weights unsettle the others', so all but the last are balanced once more.
  for (const [step, first] of [...changed, ...changed.slice(0, -1)].entries()) {
    const [shift] = step === 0 ? [first] : yield* measureShifts(subject, weighted, [first.dimension]);
    reweightings.push(reweight(shift, (a, b) => [(2 * b) / (a + b), (2 * a) / (a + b)]));
  }
  return reweightings;
}

/** The values whose shares changed most. Ranges of numbers are joined as in the cubes. */
function describeShares({ dimension, shares }: Shift): MixChange['shares'] {
  const { column, ordered } = dimension.fine;
  const { recoding } = dimension.coarse;
  const described: MixChange['shares'] = [];
  for (let first = 0, last = 0; first < shares[0].length; first = last + 1) {
    last = recoding && first < ordered ? recoding.lastIndexOf(recoding[first]) : first;
    const [baseline, candidate] = shares.map((own) => total(own.slice(first, last + 1)));
    described.push({ value: describeClause(dimension, { column, first, last }).value, baseline, candidate });
  }
  const change = ({ baseline, candidate }: MixChange['shares'][number]): number => Math.abs(candidate - baseline);
  return described.sort((a, b) => change(b) - change(a)).slice(0, REPORTED_SHARES);
}

/** The columns whose changed shares move the metric, the one that moves it most first. */
export function* describeMix(subject: Subject, shifts: Shift[], overall: Omit<Contrast, 'rows'>): Work<MixChange[]> {
  const changes: MixChange[] = [];
  const moved = (change: MixChange): number => Math.abs(change.differenceAtBaselineMix - overall.difference);
  for (const shift of shifts.filter(({ z }) => z > REPORT_Z)) {
    const column = shift.dimension.name;
    if (shift.overlap < LEAST_OVERLAP) {
      const message = `the two sides have almost no value of ${quote(column)} in common, so it shows no segment: leave it out of ${option('search')}`;
      subject.notes.push({ code: 'NO_OVERLAP', message });
      continue;
    }
    const toBaseline = reweight(shift, (baseline, candidate) => [1, baseline / candidate]);
    const { difference } = yield* measure(subject, { reweightings: [toBaseline] });
    const change = { column, differenceAtBaselineMix: difference, shares: describeShares(shift) };
    // Weights that have nothing to do with the metric still move it, by its own error times their standard deviation.
    const [baseline, candidate] = shift.shares;
    const variance = total(candidate.map((share, code) => share && (baseline[code] - share) ** 2 / share));
    if (moved(change) > overall.margins[1] * Math.max(0.25, 1.5 * Math.sqrt(variance))) changes.push(change);
  }
  return changes.sort((a, b) => moved(b) - moved(a));
}
