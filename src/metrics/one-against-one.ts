// Hand and Till (2001), "A simple generalisation of the area under the ROC curve for multiple class classification
// problems": the mean over ordered pairs of classes (a, b) of the AUC of a's scores on the rows of a and b.

import { gather, rowsWhere } from '../columns/select.js';
import { scaleFor } from '../kernel/scale.js';
import { transposed } from '../kernel/sums/classes.js';
import { addTo, sumAt } from '../kernel/sums/compensated.js';
import { sumsOfOthers } from '../state/sectors.js';
import { sweepScores } from '../sweep/scores.js';
import type { Work } from '../work.js';
import { type Asked, type Measure, ONE_CLASS, type Outcome, type RowColumns, type WholeRows } from './metric.js';

type Labelled = Pick<RowColumns, 'truth' | 'weights'>;

/** Each class's weight, scaled to a total near 1, and that scale. */
function supportsOf({ truth, weights }: Labelled, classes: number): { supports: number[]; scale: number } {
  const sums = new Float64Array(2 * classes);
  for (let row = 0; row < truth.length; row++) addTo(sums, 2 * truth[row], weights ? weights[row] : 1);
  const supports = Array.from({ length: classes }, (_, own) => sumAt(sums, 2 * own));
  const scale = scaleFor(supports.reduce((sum, support) => sum + support));
  return { supports: supports.map((support) => support * scale), scale };
}

/**
 * One sort serves all of a class's pairs: where the rows of each other class together weigh what its pair does in the
 * mean, the AUC against the rest is the mean over those pairs.
 */
function* meanOverPairs(
  rows: Labelled,
  scoresOf: (own: number) => RowColumns['scores'],
  { options }: Asked,
): Work<Outcome> {
  const { truth, weights: given } = rows;
  const classes = options.classes?.length as number;
  const { supports, scale } = supportsOf(rows, classes);
  const present = supports.filter((support) => support > 0).length;
  if (present < 2) return ONE_CLASS;
  const isWeighted = options.average === 'weighted';
  const others = sumsOfOthers(supports);
  const [positives, weights] = [new Uint8Array(truth.length), new Float64Array(truth.length)];
  let [sum, total] = [0, 0];
  for (const [own, support] of supports.entries()) {
    if (support === 0) continue;
    const factors = Float64Array.from(supports, (other) => (isWeighted ? support + other : 1) / other);
    for (let row = 0; row < truth.length; row++) {
      positives[row] = Number(truth[row] === own);
      weights[row] = (given ? given[row] : 1) * scale * factors[truth[row]];
    }
    const chunks = [{ scores: scoresOf(own), positives, weights }];
    const sweep = yield* sweepScores({ chunks, runs: [] }, { queries: [], options, weighted: true });
    const pairs = isWeighted ? (present - 1) * support + others[own] : 1;
    sum += pairs * sweep.auc();
    total += pairs;
  }
  const count = classes - present;
  const message = `left out the pairs of ${count} of ${classes} classes, which have no rows`;
  return { value: sum / total, notes: count > 0 ? [{ code: 'CLASSES_SKIPPED', message, count }] : [] };
}

export function* oneAgainstOne(rows: WholeRows, asked: Asked): Work<Measure> {
  const { scores, truth, weights, folds } = rows.all();
  const classes = scores.length / truth.length;
  const columns = transposed(scores, classes);
  const columnOf = (own: number): RowColumns['scores'] =>
    columns.subarray(own * truth.length, (own + 1) * truth.length);
  const outcome = yield* meanOverPairs({ truth, weights }, columnOf, asked);
  const without: number[] = [];
  for (let fold = 0; folds && fold < (rows.folds ?? 0); fold++) {
    const kept = rowsWhere(truth.length, (row) => folds[row] !== fold);
    const others = { truth: gather(truth, kept), weights: weights && gather(weights, kept) };
    without.push((yield* meanOverPairs(others, (own) => gather(columnOf(own), kept), asked)).value);
  }
  return { ...outcome, without };
}
