// The weighted median of |ŷ − y|. Where exactly half the weight lies on each side, it is the mean of the two nearest.
// As in Floyd and Rivest's selection (1975), a sample brackets it, so that only the errors in the bracket are sorted.
import type { ScoreRows } from '../kernel/sort/layout.js';
import { addTo, sumAt } from '../kernel/sums/compensated.js';
import { errors, rowsWithin } from '../kernel/sums/errors.js';
import { RowWindow } from '../kernel/sums/row-window.js';
import { SPARE, WINDOW_ROWS } from '../kernel/sums/windows.js';
import { sweepScores } from '../sweep/scores.js';
import type { Swept } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import type { Measure, RowColumns, WholeRows } from './metric.js';

const SAMPLE_ROWS = 2 ** 14;
/** The share of the sample on each side of its median that a bracket takes. The first is five standard errors. */
const REACHES = [0.02, 0.2];
/** Errors outside the bracket are moved to these. No error is below 0, and one that is infinite is in no bracket. */
const [BELOW, ABOVE] = [-1, Infinity];
const MIDDLE = { reader: 'middle', parameter: 0 } as const;

type Bracket = [lowest: number, highest: number];

/** From the narrowest to the one that holds every error. */
function bracketsOf(rows: WholeRows): Bracket[] {
  if (rows.count < 4 * SAMPLE_ROWS) return [[0, Infinity]];
  const [sample, masses]: number[][] = [[], []];
  const stride = rows.count / SAMPLE_ROWS;
  let first = 0;
  // The golden ratio moves each pick within its stride, so that no period in the rows can bias the sample.
  const next = (): number => Math.floor((sample.length + ((sample.length * 0.6180339887498949) % 1)) * stride) - first;
  for (const { scores, targets, weights } of rows.pieces()) {
    for (let row = next(); row < scores.length; row = next()) {
      sample.push(Math.abs(scores[row] - targets[row]));
      masses.push(weights?.[row] ?? 1);
    }
    first += scores.length;
  }
  const sorted = Float64Array.from(sample).sort();
  const total = masses.reduce((sum, mass) => sum + mass);
  const weightBelow = (error: number): number => {
    let sum = 0;
    for (let at = 0; at < sample.length; at++) sum += Number(sample[at] < error) * masses[at];
    return sum;
  };
  let centre = 0;
  for (let step = SAMPLE_ROWS / 2; step >= 16; step /= 2)
    if (weightBelow(sorted[centre + step]) <= total / 2) centre += step;
  const at = (reach: number): number | undefined => sorted[centre + Math.round(reach * SAMPLE_ROWS)];
  return [...REACHES.map((reach): Bracket => [at(-reach) ?? 0, at(reach) ?? Infinity]), [0, Infinity]];
}

/** A piece's errors in the bracket, and two more rows for each fold that weigh as much as those on either side. */
function narrowed(
  { scores, targets, weights, folds }: RowColumns,
  [lowest, highest]: Bracket,
  foldCount = 1,
): ScoreRows {
  const window = new RowWindow({ width: 1, scores, targets, weights });
  const kept = { scores: [] as number[], weights: [] as number[], folds: [] as number[] };
  /** For each fold, the compensated sums below and above. */
  const outside = new Float64Array(4 * foldCount);
  for (let from = 0; from < scores.length; from += WINDOW_ROWS) {
    window.moveTo(from, Math.min(scores.length, from + WINDOW_ROWS));
    const values = errors(window);
    const view = window.view(values);
    const inside = rowsWithin(window, values, lowest, highest);
    for (let at = 0; at < inside.length; at++) {
      kept.scores.push(view[inside[at]]);
      kept.weights.push(weights ? weights[from + inside[at]] : 1);
      if (folds) kept.folds.push(folds[from + inside[at]]);
    }
    if (folds) {
      for (let row = 0; row < view.length; row++) {
        const side = Number(view[row] > highest);
        if (side || view[row] < lowest) addTo(outside, 4 * folds[from + row] + 2 * side, weights?.[from + row] ?? 1);
      }
      continue;
    }
    const weightOutside = (low: number, high: number): number =>
      window.total(window.complement(window.within(values, low, high, SPARE), SPARE), window.weights());
    addTo(outside, 0, weightOutside(lowest, Infinity));
    addTo(outside, 2, weightOutside(0, highest));
  }
  for (let at = 0; at < 2 * foldCount; at++) {
    if (sumAt(outside, 2 * at) === 0) continue;
    kept.scores.push(at % 2 === 0 ? BELOW : ABOVE);
    kept.weights.push(sumAt(outside, 2 * at));
    kept.folds.push(at >> 1);
  }
  return {
    scores: new Float64Array(kept.scores),
    positives: new Uint8Array(kept.scores.length),
    weights: new Float64Array(kept.weights),
    folds: folds && new Uint16Array(kept.folds),
  };
}

export function* medianError(rows: WholeRows): Work<Measure> {
  const { folds } = rows;
  let middles: number[][] = [];
  for (const bracket of bracketsOf(rows)) {
    const chunks: ScoreRows[] = [];
    for (const piece of rows.pieces()) {
      chunks.push(narrowed(piece, bracket, folds));
      yield 0;
    }
    const sweep = yield* sweepScores({ chunks, runs: [] }, { queries: [MIDDLE], options: {}, weighted: true, folds });
    middles = [sweep, ...sweep.leaveOuts].map((swept: Swept) => (swept.find(MIDDLE) ?? []) as number[]);
    if (!middles.flat().some((error) => error === BELOW || error === ABOVE)) break;
  }
  const [value, ...without] = middles.map(([upper, lower]) => upper / 2 + lower / 2);
  return { value, without };
}
