import type { VisitFolded } from '../kernel/order/folded.js';
import type { FoldTotals } from './fold-totals.js';
import { type Questions, Sweep } from './sweep.js';

/**
 * A sweep with its leave-outs, and the visitor that feeds them all. In general a leave-out is a sweep like any other,
 * of each window's bins without its fold. The AUC and average precision alone can do with sums found for all at once.
 */
export function sweepWithLeaveOuts(questions: Questions, totals: FoldTotals): { sweep: Sweep; visit: VisitFolded } {
  const { whole, without } = totals.finish();
  const queries = questions.queries.filter(({ reader, isOfWhole }) => reader !== 'points' && !isOfWhole);
  const skims = queries.every(({ reader }) => reader === 'precisionSum');
  // Floats hold a leave-out's pairs well enough, and cost less than BigInt.
  const ofLeaveOuts = { queries, options: questions.options, weighted: true };
  const leaveOuts = without.map((masses) => new Sweep(ofLeaveOuts, masses));
  const sweep = new Sweep(questions, whole);
  sweep.leaveOuts = leaveOuts;

  const visit: VisitFolded = (window) => {
    sweep.visit(window.bins());
    const sums = skims
      ? window.sumsWithout(
          leaveOuts.map(({ above }) => above),
          queries.length > 0,
        )
      : [];
    for (let fold = 0; fold < leaveOuts.length; fold++) {
      const found = sums[fold];
      if (found) leaveOuts[fold].skim(found);
      else {
        const bins = window.bins(fold);
        if (bins.count > 0) leaveOuts[fold].visit(bins);
      }
    }
  };
  return { sweep, visit };
}
