// The reader of a curve's points.
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Steps } from '../kernel/sort/sorter.js';
import { findPart, type SweepReader } from './readers.js';

/** Thresholds, descending, with the false and true positives at each. */
export type Points<Values = Float64Array> = [thresholds: Values, fp: Values, tp: Values];

export interface PointsFinding {
  count: number;
  /** Every point, a window at a time, while there are no more than were asked for. */
  all: Points[];
  /** The first point in each stretch of the curve. */
  thinned: Points<number[]>;
  last: Points<number>;
}

/** Keeps the first point in each of some equal stretches of fpr + tpr, wherever the sweep's windows end. */
function thin(steps: Steps, stretches: number, { negative, positive }: ClassWeights): Points<number[]> {
  const { count, scores, fp, tp, fpBefore, tpBefore } = steps;
  const classes = Number(negative > 0) + Number(positive > 0);
  const findStretch = (falses: number, trues: number): number =>
    findPart(((falses / negative || 0) + (trues / positive || 0)) / classes, stretches);
  const kept: Points<number[]> = [[], [], []];
  let previous = fpBefore + tpBefore === 0 ? -1 : findStretch(fpBefore, tpBefore);
  const last = findStretch(fp[count - 1], tp[count - 1]);
  for (let step = 0; previous < last; step++) {
    const stretch = findStretch(fp[step], tp[step]);
    if (stretch > previous) for (const [index, column] of [scores, fp, tp].entries()) kept[index].push(column[step]);
    previous = stretch;
  }
  return kept;
}

export const points: SweepReader<PointsFinding> = {
  read(steps, { parameter: most, totals }) {
    const { count, scores, fp, tp } = steps;
    return {
      count,
      all: count <= most ? [[scores.slice(0, count), fp.slice(0, count), tp.slice(0, count)]] : [],
      thinned: most < Infinity ? thin(steps, most - 1, totals) : [[], [], []],
      last: [scores[count - 1], fp[count - 1], tp[count - 1]],
    };
  },
  join(above, below, most = Infinity) {
    above.count += below.count;
    above.last = below.last;
    for (const window of below.all) above.all.push(window);
    if (above.count > most) above.all = [];
    for (const [index, column] of below.thinned.entries()) for (const value of column) above.thinned[index].push(value);
    return above;
  },
};

/** The points in one piece, after the given first ones. */
export function joinPoints({ all, thinned, last }: PointsFinding, ...first: Points<number[]>[]): Points {
  const ending = thinned[0].at(-1) === last[0] ? [] : [last.map((value) => [value])];
  const pieces: ArrayLike<number>[][] = [...first, ...(all.length > 0 ? all : [thinned, ...ending])];
  const count = pieces.reduce((sum, [thresholds]) => sum + thresholds.length, 0);
  const joined: Points = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
  let at = 0;
  for (const piece of pieces) {
    for (const [index, column] of joined.entries()) column.set(piece[index], at);
    at += piece[0].length;
  }
  return joined;
}
