// Exact AUC in plain JavaScript, for labels 0 and 1. Neither baseline validates its input, which ranksum's times include.
import type { FloatArray } from '../arrays.js';

/** The usual way: sort the row numbers by score, then walk the runs of equal scores. */
export function indexSortAuc(labels: Uint8Array, scores: FloatArray): number {
  const order = new Uint32Array(scores.length);
  for (let row = 0; row < order.length; row++) order[row] = row;
  order.sort((a, b) => scores[a] - scores[b]);
  let positives = 0;
  let negatives = 0;
  let doubledWins = 0;
  for (let i = 0; i < order.length; ) {
    const start = i;
    const score = scores[order[i]];
    let tiedPositives = 0;
    do tiedPositives += labels[order[i++]];
    while (i < order.length && scores[order[i]] === score);
    const tiedNegatives = i - start - tiedPositives;
    doubledWins += tiedPositives * (2 * negatives + tiedNegatives);
    positives += tiedPositives;
    negatives += tiedNegatives;
  }
  return doubledWins / (2 * positives * negatives);
}

/** The tuned way: split the scores by class, sort each part natively with no comparator, and merge. */
export function tunedAuc(labels: Uint8Array, scores: FloatArray): number {
  const split = new (scores instanceof Float32Array ? Float32Array : Float64Array)(scores.length);
  let low = 0;
  let high = scores.length - 1;
  for (let row = 0; row < scores.length; row++) {
    // Writing to both ends and keeping one avoids a branch that cannot be predicted.
    split[low] = split[high] = scores[row];
    low += 1 - labels[row];
    high -= labels[row];
  }
  const negatives = split.subarray(0, low).sort();
  const positives = split.subarray(low).sort();
  let below = 0;
  let notAbove = 0;
  let doubledWins = 0;
  for (let i = 0; i < positives.length; i++) {
    const score = positives[i];
    while (below < negatives.length && negatives[below] < score) below++;
    if (notAbove < below) notAbove = below;
    while (notAbove < negatives.length && negatives[notAbove] === score) notAbove++;
    doubledWins += below + notAbove;
  }
  return doubledWins / (2 * positives.length * negatives.length);
}
