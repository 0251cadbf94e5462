// Sums of weights are rounded, and differently once every weight is scaled. So that scaling changes no metric, a rate
// this close to a limit, an edge or another rate is on it.
const TOLERANCE = 1e-12;

/** Whether a rate is above a limit by more than rounding. Neither is negative. */
export function exceeds(rate: number, limit: number): boolean {
  return rate > limit * (1 + TOLERANCE);
}

/** Which of some equal parts of 0 to 1 a share is in. An edge belongs to the part above it, and 1 to the last. */
export function partOf(share: number, parts: number): number {
  return Math.min(parts - 1, Math.floor((share + TOLERANCE) * parts));
}
