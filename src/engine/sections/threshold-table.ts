import { PROBABILITIES } from '../../columns/numbers.js';
import { changesScores, roundLikeScores } from '../../kernel/sums/scale.js';
import { strays } from '../../metrics/metric.js';
import type { ThresholdRow } from '../../results.js';
import { allBands } from '../../sweep/bands.js';
import { areProbabilities } from '../../sweep/calibration.js';
import type { Query } from '../../sweep/sweep.js';
import { type HeadFacts, orderNeed } from '../needs.js';
import type { TargetReading } from '../view.js';
import { notesAbout, type Section, whyNoScoreTable } from './section.js';

/**
 * Each threshold, rounded as the option `threshold` is. No narrow score lies between a threshold and its rounding, so
 * one that rounds up can stay, which is also right for any wider scores among the rows.
 */
function cutoffsOf({ settings, model }: HeadFacts, { tally }: TargetReading): number[] {
  const stored = tally.scoreBytes[model] ?? (settings.scoreType === 'f32' ? 4 : 8);
  const bytes = changesScores(settings) ? 8 : stored;
  return (settings.thresholds ?? []).map((threshold) => Math.min(threshold, roundLikeScores(threshold, bytes)));
}

function queryOf(cutoffs: number[]): Query<'probabilityBands'> & { edges: number[] } {
  return { reader: 'probabilityBands', parameter: 0, edges: [...new Set(cutoffs)].sort((a, b) => a - b) };
}

function runningSums(values: readonly number[]): number[] {
  let sum = 0;
  return values.map((value) => (sum += value));
}

export const thresholdTable: Section = {
  readsClasses: true,
  needs: (head) => whyNoScoreTable(head) ?? [orderNeed(head)],
  queries: (head, { reading }) => [queryOf(cutoffsOf(head, reading))],

  fields(view, slice) {
    const { head, reading } = view;
    const { settings } = head;
    const cutoffs = cutoffsOf(head, reading);
    const query = queryOf(cutoffs);
    const found = view.swept(slice)[0].find(query);
    // The sampling correction is only defined for probabilities.
    const stray = changesScores(settings) && !areProbabilities(found, settings) && strays(found, PROBABILITIES);
    if (stray) return { notes: notesAbout('threshold', stray) };
    const bands = allBands(found, query.edges.length + 1);
    // Each count is summed from its own end, since taking it from the total could cancel.
    const [[tn, fp], [fn, tp]] = (['negative', 'positive'] as const).map((side) => {
      const masses = bands.map((band) => band[side]);
      return [runningSums(masses), runningSums(masses.toReversed()).reverse().slice(1)];
    });
    const places = new Map(query.edges.map((edge, at) => [edge, at]));
    const ratio = (part: number, rest: number): number =>
      part + rest > 0 ? part / (part + rest) : settings.zeroDivision;
    const rowOf = (threshold: number, index: number): ThresholdRow => {
      const at = places.get(cutoffs[index]) as number;
      const rates = {
        precision: ratio(tp[at], fp[at]),
        recall: ratio(tp[at], fn[at]),
        fpr: fp[at] / (fp[at] + tn[at]),
      };
      return { threshold, tp: tp[at], fp: fp[at], fn: fn[at], tn: tn[at], ...rates };
    };
    return { thresholdTable: settings.thresholds?.map(rowOf) };
  },
};
