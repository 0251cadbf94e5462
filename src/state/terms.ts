import type { Term } from '../kernel/sums/add-terms.js';
import { rightRows, topHits, unknownRows } from '../kernel/sums/classes.js';
import { deviances, errors, excess, logErrors, magnitudes, relativeErrors } from '../kernel/sums/errors.js';
import { clippedRows, logLosses, logLossTotal, unnormalizedRows } from '../kernel/sums/log-losses.js';
import type { RowWindow, Values } from '../kernel/sums/row-window.js';

function decision(flagged: boolean, positive: boolean): Term {
  return {
    each: (window) => window.outcome(flagged, positive),
    total: (window) => window.decisionTotals()[2 * Number(positive) + Number(flagged)],
  };
}

const squared = (window: RowWindow, values: Values): Values => window.product(values, values);
const zeroTargets = (window: RowWindow): Values => window.within(window.labels(), 0, 0);

function mayHaveZeroTargets(window: RowWindow): boolean {
  window.labels();
  const { lowest = 0, highest = 0 } = window.labelRange ?? {};
  return lowest <= 0 && highest >= 0;
}

/** Stored partials hold these names, so a name never changes its meaning. */
export const TERMS = {
  weight: { reads: 'neither', each: (window) => window.constant(1), total: (window) => window.totalWeight() },
  /** The label: 1 for a positive row, or a regression target. */
  positive: { reads: 'labels', each: (window) => window.labels() },
  negative: { reads: 'labels', each: (window) => window.complement(window.labels()) },
  probability: { reads: 'scores', each: (window) => window.probabilities() },
  logLoss: { each: logLosses, total: logLossTotal },
  clipped: { reads: 'neither', counts: true, each: clippedRows },
  unnormalized: { reads: 'neither', counts: true, each: unnormalizedRows },
  brier: { each: (window) => squared(window, window.distance(window.probabilities(), window.labels())) },
  tp: decision(true, true),
  fp: decision(true, false),
  fn: decision(false, true),
  tn: decision(false, false),
  absolute: { each: errors, total: (window) => window.errorTotals()[0] },
  squared: { each: (window) => squared(window, errors(window)), total: (window) => window.errorTotals()[1] },
  logSquared: { each: logErrors },
  relative: { each: relativeErrors },
  relativeWeight: { reads: 'labels', each: (window) => window.complement(zeroTargets(window)) },
  zeroTargets: {
    reads: 'labels',
    counts: true,
    each: (window) => (mayHaveZeroTargets(window) ? zeroTargets(window) : undefined),
  },
  magnitude: { reads: 'labels', each: magnitudes },
  tooHigh: {
    each: (window) => excess(window, window.scores(), window.labels()),
    total: (window) => window.errorTotals(true)[0],
  },
  tooLow: {
    each: (window) => excess(window, window.labels(), window.scores()),
    total: (window) => window.errorTotals(true)[1],
  },
  deviance: { parameterized: true, each: deviances },
  topHits: { parameterized: true, each: topHits },
  /** It reads the predicted labels where there are any, and else the scores. */
  rightRows: { reads: 'neither', each: rightRows },
  unknownPredictions: { reads: 'neither', counts: true, each: unknownRows },
} satisfies Record<string, Term>;

export type TermName = keyof typeof TERMS;

/** The name under which a term's sum is kept, such as `logLoss` or `pinball@0.9`. */
export function sumName(term: TermName, parameter: number | undefined): string {
  return (TERMS[term] as Term).parameterized ? `${term}@${parameter}` : term;
}

export function termOf(name: string): { term: Term; parameter: number } {
  const [term, parameter] = name.split('@');
  return { term: TERMS[term as TermName], parameter: Number(parameter) };
}
