import type { BatchRules } from '../columns/batch.js';
import type { LossRequest } from '../kernel/sums/losses.js';

/** The state that a job's metrics need, and so what its partials hold. Plain data. */
export interface Needs extends BatchRules, LossRequest {
  regression: boolean;
  /** Whether the rows have weights. If not, masses are counts. */
  weighted: boolean;
  /** What the histograms are of: the scores (one per class, if there are classes), or prediction − target. */
  histograms?: 'scores' | 'residuals';
  /** Set where the histograms are sketches. */
  sketchBins?: number;
  moments: boolean;
  dropMissing: boolean;
}

export function histogramCount({ histograms, classes }: Needs): number {
  return histograms ? (classes?.length ?? 1) : 0;
}
