import { computeMoments, joinMoments, type Moments } from '../kernel/sums/moments.js';
import { fpAbove, type SweepReader, tpAbove } from './reader.js';

/** The moments of the placements of the negative rows and of the positive ones. */
export type Placements = [negative: Moments, positive: Moments];

/** A row's placement: the share of the other class that is above it, a tie counting half. */
function placement(above: number, through: number, total: number): number {
  return (above + through) / (2 * total);
}

export function joinPlacements(a: Placements, b: Placements): Placements {
  return [joinMoments(a[0], b[0]), joinMoments(a[1], b[1])];
}

export const placements: SweepReader<Placements> = {
  read(steps, _parameter, { totals }) {
    const { count, negatives, positives, fp, tp } = steps;
    const [ofNegatives, ofPositives] = [new Float64Array(count), new Float64Array(count)];
    for (let step = 0; step < count; step++) {
      ofNegatives[step] = placement(tpAbove(steps, step), tp[step], totals.positive);
      ofPositives[step] = placement(fpAbove(steps, step), fp[step], totals.negative);
    }
    return [
      computeMoments(ofNegatives, negatives.subarray(0, count)),
      computeMoments(ofPositives, positives.subarray(0, count)),
    ];
  },
  join: joinPlacements,
};
