// The area under the ROC curve: whole, partial, or as a mean over pairs of classes.

import { option } from '../errors.js';
import { transposed } from '../kernel/passes.js';
import { scaleFor } from '../kernel/scale.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { addTo, sumAt } from '../kernel/sums/compensated.js';
import { invalidOption } from '../options/rules.js';
import { groupRows } from '../state/group-rows.js';
import { sumsOfOthers } from '../state/sectors.js';
import { sweepScores } from '../sweep/scores.js';
import { getFinding, type Query, type Swept, sweepRows } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import { type Asked, OF_BOTH, type OrderMetric, type RowColumns, type RowsMetric, type WholeRows } from './metric.js';
import { lacksClass, ONE_CLASS, type Outcome } from './outcome.js';
import { boundAuc } from './sketch-bounds.js';

/** Each class's weight, scaled to a total near 1, and that scale. */
function weighClasses({ truth, weights }: RowColumns, classes: number): { supports: number[]; scale: number } {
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
function* meanOverPairs(rows: RowColumns, classes: number, { options }: Asked): Work<Outcome> {
  const { truth, weights: given } = rows;
  const { supports, scale } = weighClasses(rows, classes);
  const present = supports.filter((support) => support > 0).length;
  if (present < 2) return ONE_CLASS;
  const columns = transposed(rows.scores, classes);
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
    const chunks = [{ scores: columns.subarray(own * truth.length, (own + 1) * truth.length), positives, weights }];
    const sweep = yield* sweepRows(chunks, { queries: [], options, weighted: true });
    const pairs = isWeighted ? (present - 1) * support + others[own] : 1;
    sum += pairs * sweep.auc;
    total += pairs;
  }
  const count = classes - present;
  const message = `left out the pairs of ${count} of ${classes} classes, which have no rows`;
  return { value: sum / total, notes: count > 0 ? [{ code: 'CLASSES_SKIPPED', message, count }] : [] };
}

/** The mean without each fold. Those weights would differ for each, so here every pair of classes has its own sweep. */
export function* leaveOutOfPairs(rows: RowColumns, folds: number, { options }: Asked): Work<number[]> {
  const { length } = rows.truth;
  const classes = rows.scores.length / length;
  const {
    parts: codes,
    starts,
    columns: ordered,
  } = groupRows(rows.truth, classes, { scores: rows.scores, weights: rows.weights, folds: rows.folds });
  const { scores: matrix, weights, folds: rowFolds } = ordered as unknown as RowColumns;
  const columns = transposed(matrix, classes);
  const [yes, no] = [new Uint8Array(length).fill(1), new Uint8Array(length)];
  const [sums, totals] = [new Array(folds).fill(0), new Array(folds).fill(0)];
  for (const [first, own] of codes.entries()) {
    const takeClass = (entry: number): ScoreRows => {
      const [from, to] = [starts[entry], starts[entry + 1]];
      return {
        scores: columns.subarray(own * length + from, own * length + to),
        positives: (entry === first ? yes : no).subarray(from, to),
        weights: weights?.subarray(from, to),
        folds: rowFolds?.subarray(from, to),
      };
    };
    for (const second of codes.keys()) {
      if (second === first) continue;
      const questions = { queries: [], options, weighted: weights !== undefined, folds };
      const sweep = yield* sweepScores({ chunks: [takeClass(first), takeClass(second)], runs: [] }, questions);
      for (const [fold, { negative, positive, auc }] of (sweep.leaveOuts as Swept[]).entries()) {
        if (negative === 0 || positive === 0) continue;
        const weight = options.average === 'weighted' ? negative + positive : 1;
        sums[fold] += weight * auc;
        totals[fold] += weight;
      }
    }
  }
  return sums.map((sum, fold) => sum / totals[fold]);
}

/**
 * Hand and Till (2001), "A simple generalisation of the area under the ROC curve for multiple class classification
 * problems": the mean over ordered pairs of classes (a, b) of the AUC of a's scores on the rows of a and b.
 */
function* oneAgainstOne({ all: readAll, resampling }: WholeRows, asked: Asked): Work<Outcome> {
  const all = readAll();
  const outcome = yield* meanOverPairs(all, all.scores.length / all.truth.length, asked);
  return { ...outcome, replicates: resampling && (yield* resampling.leaveOutOfPairs(all, resampling.folds, asked)) };
}

const areaQuery = ({ parameter }: Asked): Query<'partialArea'> => ({ reader: 'partialArea', parameter });

/** The standardisation of McClish (1989): ½ for a chance model, and 1 for a perfect one. */
const partialAuc: OrderMetric = {
  ...OF_BOTH,
  parameter: { option: 'maxFpr', required: false },
  query: areaQuery,
  finish(swept, asked) {
    const [area, maxFpr] = [getFinding(swept, areaQuery(asked)), asked.parameter as number];
    const chance = (maxFpr * maxFpr) / 2;
    return lacksClass(swept) ?? { value: Math.min(1, (1 + (area - chance) / (maxFpr - chance)) / 2) };
  },
};

/** The AUC over pairs of classes, where the options ask for it. */
function overPairs({ parameter = 1, options }: Asked): RowsMetric | undefined {
  if (options.multiClass !== 'ovo' || options.task !== 'multiclass') return undefined;
  const refused = options.average === 'micro' ? option('average', 'micro') : parameter < 1 && option('maxFpr');
  if (refused) throw invalidOption(`${option('multiClass', 'ovo')} does not go with ${refused}`, 'multiClass');
  return { ...OF_BOTH, family: 'rows', tasks: ['multiclass'], finish: oneAgainstOne };
}

const rocAuc: OrderMetric = {
  ...OF_BOTH,
  sketch: true,
  parameter: partialAuc.parameter,
  finish: (swept) => lacksClass(swept) ?? { value: swept.auc, bounds: boundAuc(swept) },
  variant: (asked) => overPairs(asked) ?? ((asked.parameter ?? 1) < 1 ? partialAuc : undefined),
};

function toGini({ value, bounds, replicates, notes }: Outcome): Outcome {
  const stretch = (auc: number): number => 2 * auc - 1;
  return {
    value: stretch(value),
    bounds: bounds?.map(stretch) as typeof bounds,
    replicates: replicates?.map(stretch),
    notes,
  };
}

function* giniOverPairs(rows: WholeRows, asked: Asked): Work<Outcome> {
  return toGini(yield* oneAgainstOne(rows, asked));
}

const gini: OrderMetric = {
  ...OF_BOTH,
  sketch: true,
  range: [-1, 1],
  finish: (swept, asked) => toGini(rocAuc.finish(swept, asked)),
  variant(asked) {
    const auc = overPairs(asked);
    return auc && { ...auc, range: gini.range, finish: giniOverPairs };
  },
};

export const aucMetrics = { rocAuc, gini };
