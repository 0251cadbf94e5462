import type { VisitFolded } from '../kernel/order/folded.js';
import type { FoldTotals } from './fold-totals.js';
import { HalfSweeps } from './halves.js';
import { jumps, type Questions, Sweep } from './sweep.js';

/**
 * A sweep with its replicates, and the visitor that feeds them all. The AUC and average precision are found without
 * each fold, from sums that one pass gives for all folds. Every other query is put to the half-samples.
 */
export function sweepWithLeaveOuts(questions: Questions, totals: FoldTotals): { sweep: Sweep; visit: VisitFolded } {
  const { whole, without, byFold } = totals.finish();
  const resampled = questions.queries.filter(({ reader, isOfWhole }) => reader !== 'points' && !isOfWhole);
  const queries = resampled.filter((query) => !jumps(query));
  // Floats hold a leave-out's pairs well enough, and cost less than BigInt.
  const ofLeaveOuts = { queries, options: questions.options, weighted: true };
  const leaveOuts = without.map((masses) => new Sweep(ofLeaveOuts, masses));
  const halves = resampled.some(jumps)
    ? new HalfSweeps({ ...questions, queries: resampled.filter(jumps) }, whole, byFold)
    : undefined;
  const sweep = new Sweep(questions, whole);
  sweep.leaveOuts = leaveOuts;
  sweep.halves = halves;

  const visit: VisitFolded = (window) => {
    sweep.visit(window.bins());
    const sums = window.sumsWithout(
      leaveOuts.map(({ above }) => above),
      queries.length > 0,
    );
    for (let fold = 0; fold < leaveOuts.length; fold++) {
      const found = sums[fold];
      if (found) leaveOuts[fold].skim(found);
      else {
        const bins = window.bins(fold);
        if (bins.count > 0) leaveOuts[fold].visit(bins);
      }
    }
    halves?.visit(window);
  };
  visit.end = (window) => halves?.flush(window);
  return { sweep, visit };
}
