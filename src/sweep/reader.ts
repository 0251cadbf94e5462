import type { Bins } from '../kernel/sort/bins.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Steps } from '../kernel/sort/sorter.js';
import type { MetricOptions } from '../options/types.js';

export interface ReaderContext {
  totals: ClassWeights;
  options: MetricOptions;
  bins: Bins;
  /** The query's own. */
  edges?: readonly number[];
}

/** Reads one thing off a sweep. Findings are plain data and join, so workers can sweep disjoint score ranges. */
export interface SweepReader<Finding> {
  read(steps: Steps, parameter: number, context: ReaderContext): Finding;
  /** May reuse `above`. */
  join(above: Finding, below: Finding, parameter: number): Finding;
}

export function sumReader(read: SweepReader<number>['read']): SweepReader<number> {
  return { read, join: (above, below) => above + below };
}

export function fpAbove(steps: Steps, step: number): number {
  return step > 0 ? steps.fp[step - 1] : steps.fpBefore;
}

export function tpAbove(steps: Steps, step: number): number {
  return step > 0 ? steps.tp[step - 1] : steps.tpBefore;
}
