// What the readers of a sweep share.
import type { Bins } from '../kernel/sort/bins.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Steps } from '../kernel/sort/sorter.js';
import type { MetricOptions } from '../options/types.js';

export interface ReaderContext {
  /** These two are the query's. */
  parameter: number;
  edges: readonly number[];
  totals: ClassWeights;
  options: MetricOptions;
  bins: Bins;
}

/** Reads one thing off a sweep. Findings are plain data and can be joined, so workers can each sweep a range of scores. */
export interface SweepReader<Finding> {
  read(steps: Steps, context: ReaderContext): Finding;
  /** May reuse `above`. */
  join(above: Finding, below: Finding, parameter?: number): Finding;
}

export const fpAbove = (steps: Steps, step: number): number => (step > 0 ? steps.fp[step - 1] : steps.fpBefore);
export const tpAbove = (steps: Steps, step: number): number => (step > 0 ? steps.tp[step - 1] : steps.tpBefore);
export const sumWeights = ({ negative, positive }: ClassWeights): number => negative + positive;

// Scaling every weight changes how their sums are rounded, and must change no metric. So two rates this close are equal.
const TOLERANCE = 1e-12;

/** Whether a rate is above a limit by more than rounding. Neither is negative. */
export function exceeds(rate: number, limit: number): boolean {
  return rate > limit * (1 + TOLERANCE);
}

/** Which of some equal parts of 0 to 1 a share is in. An edge belongs to the part above it, and 1 to the last. */
export function findPart(share: number, parts: number): number {
  return Math.min(parts - 1, Math.floor((share + TOLERANCE) * parts));
}
