import type { FloatArray, TypedArray } from '../arrays.js';
import type { Batch, Rows } from '../columns/batch.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { type AddSum, sumCrossEntropy, sumLosses } from '../kernel/sums/losses.js';
import { momentsOf } from '../kernel/sums/moments.js';
import { sumErrors, sumWeights } from '../kernel/sums/regression.js';
import { histogramOf } from '../state/histogram.js';
import { sumClasses } from './class-sums.js';
import type { Needs } from './needs.js';
import type { Tally } from './partial.js';
import { addSum } from './sums.js';

function addSums(tally: Tally, rows: Rows, count: number, classes: string[], needs: Needs): void {
  const add: AddSum = (name, value) => addSum(tally.sums, name, value);
  const { scores, weights, positives, targets, truth, predicted } = rows;
  if (weights) sumWeights(weights, add);
  else add('weight', count);
  if (truth && predicted) sumClasses({ truth, predicted, weights }, classes, needs.cells, add);
  if (!scores || (needs.sums.length === 0 && needs.threshold === undefined)) return;

  if (needs.regression) {
    const ranges = sumErrors({ scores, targets: targets as FloatArray, weights }, needs.sums, add);
    tally.scoreRange = ranges.scores;
    tally.targetRange = ranges.targets;
    if (needs.moments) tally.moments = momentsOf(targets as FloatArray, weights);
  } else if (positives) {
    tally.scoreRange = sumLosses({ scores, positives, weights }, needs, add);
  } else {
    const soft = { scores, weights, targets: (targets ?? truth) as FloatArray, classes: needs.classes?.length };
    tally.scoreRange = sumCrossEntropy(soft, needs, add);
  }
}

function oneAgainstRest(matrix: FloatArray, truth: Uint32Array, column: number): Omit<ScoreRows, 'weights'> {
  const width = matrix.length / truth.length;
  const scores = matrix.BYTES_PER_ELEMENT === 4 ? new Float32Array(truth.length) : new Float64Array(truth.length);
  const positives = new Uint8Array(truth.length);
  for (let row = 0; row < truth.length; row++) {
    scores[row] = matrix[row * width + column];
    positives[row] = Number(truth[row] === column);
  }
  return { scores, positives };
}

function residualsOf(scores: FloatArray, targets: FloatArray): Omit<ScoreRows, 'weights'> {
  const residuals = new Float64Array(scores.length);
  for (let row = 0; row < scores.length; row++) residuals[row] = scores[row] - targets[row];
  return { scores: residuals, positives: new Uint8Array(scores.length) };
}

function keepRows(tally: Tally, rows: Rows, needs: Needs, borrow: boolean): void {
  const own = <Values extends TypedArray | undefined>(values: Values): Values =>
    borrow ? values : (values?.slice() as Values);
  const { truth, targets, groups } = rows;
  const derived = needs.regression || needs.classes !== undefined;
  const scores = (derived ? rows.scores : own(rows.scores)) as FloatArray;
  const positives = own(rows.positives) as Uint8Array;
  const weights = own(rows.weights);
  tally.histograms = tally.histograms.map((_, column) => {
    if (needs.regression) return histogramOf([{ ...residualsOf(scores, targets as FloatArray), weights }]);
    if (needs.classes) return histogramOf([{ ...oneAgainstRest(scores, truth as Uint32Array, column), weights }]);
    return histogramOf([{ scores, positives, weights }]);
  });
  if (groups) tally.groups = [{ groups, scores, grades: own(targets) ?? positives, weights }];
}

/** Fills an empty tally from rows that all have weight. With `borrow`, it keeps their arrays instead of copies. */
export function tallyRows(
  tally: Tally,
  { rows, count, classes }: Pick<Batch, 'rows' | 'count' | 'classes'>,
  needs: Needs,
  borrow: boolean,
): void {
  addSums(tally, rows, count, classes, needs);
  if (needs.histograms || needs.groups) keepRows(tally, rows, needs, borrow);
}
