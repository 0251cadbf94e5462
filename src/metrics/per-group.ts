import { hitsWithin } from '../sweep/step-readers.js';
import type { Group, Ties } from './group.js';
import { type Asked, BINARY, type GroupMetric } from './metric.js';

// Each top-k formula is the mean over all orders of the rows in a tie. `above` is the number of rows before the tie.

function hits({ count, rows, gains }: Ties, k: number): number {
  let sum = 0;
  for (let tie = 0, above = 0; tie < count && above < k; above += rows[tie++])
    sum += hitsWithin(k, above, rows[tie], gains[tie]);
  return sum;
}

function listLength({ count, rows }: Ties): number {
  let length = 0;
  for (let tie = 0; tie < count; tie++) length += rows[tie];
  return length;
}

/** Each place in a tie has the tie's mean gain. */
function discountedGain({ count, rows, gains }: Ties, k: number): number {
  let sum = 0;
  for (let tie = 0, above = 0; tie < count && above < k; above += rows[tie++]) {
    if (gains[tie] === 0) continue;
    let discounts = 0;
    for (let place = above + 1; place <= Math.min(k, above + rows[tie]); place++) discounts += 1 / Math.log2(place + 1);
    sum += (gains[tie] / rows[tie]) * discounts;
  }
  return sum;
}

/** A place is relevant with chance r/n, and then each earlier place in its tie is with chance (r − 1)/(n − 1). */
function precisionSum({ count, rows, gains }: Ties, k: number): number {
  let sum = 0;
  for (let tie = 0, above = 0, found = 0; tie < count && above < k; found += gains[tie], above += rows[tie++]) {
    const n = rows[tie];
    const r = gains[tie];
    const other = n > 1 ? (r - 1) / (n - 1) : 0;
    for (let j = 0; r > 0 && j < Math.min(n, k - above); j++)
      sum += ((r / n) * (found + 1 + j * other)) / (above + j + 1);
  }
  return sum;
}

/** The mean of 1 / place, or of 1, for the first relevant row if it is within k. */
function firstHit({ count, rows, gains }: Ties, k: number, reciprocal: boolean): number {
  let tie = 0;
  let above = 0;
  while (tie < count && gains[tie] === 0) above += rows[tie++];
  if (tie === count) return 0;
  let sum = 0;
  let noneYet = 1;
  for (let j = 0; noneYet > 0 && j < k - above; j++) {
    const left = rows[tie] - j;
    sum += (noneYet * gains[tie]) / left / (above + j + 1);
    noneYet *= (left - gains[tie]) / left;
  }
  return reciprocal ? sum : 1 - noneYet;
}

const GROUP = { needs: 'groups', tasks: BINARY, direction: 'higher', sketch: false } as const;

function topK(name: string, score: (group: Group, k: number, asked: Asked) => number): GroupMetric {
  return {
    ...GROUP,
    name,
    weighted: false,
    binary: false,
    parameter: { option: 'k', required: false },
    skips: 'nothing relevant',
    score: (group, asked) => (group.relevant() > 0 ? score(group, asked.parameter ?? Infinity, asked) : Number.NaN),
  };
}

export const groupMetrics: GroupMetric[] = [
  {
    ...GROUP,
    name: 'groupAuc',
    weighted: true,
    binary: true,
    skips: 'only one class',
    score: (group) => group.auc(),
    weigh({ masses }, { options: { groupWeight } }) {
      if (groupWeight === 'equal') return 1;
      return groupWeight === 'positives' ? masses.tp : masses.fp + masses.tp;
    },
  },
  topK('groupPrecision', (group, k) => {
    const ties = group.ranking('relevance');
    return hits(ties, k) / (k < Infinity ? k : Math.max(1, listLength(ties)));
  }),
  topK('groupRecall', (group, k) => hits(group.ranking('relevance'), k) / group.relevant()),
  topK('ndcg', (group, k, { options: { gain = 'linear' } }) => {
    return Math.min(1, discountedGain(group.ranking(gain), k) / discountedGain(group.idealRanking(gain), k));
  }),
  topK('meanAveragePrecision', (group, k) => precisionSum(group.ranking('relevance'), k) / group.relevant()),
  topK('mrr', (group, k) => firstHit(group.ranking('relevance'), k, true)),
  topK('hitRate', (group, k) => firstHit(group.ranking('relevance'), k, false)),
];
