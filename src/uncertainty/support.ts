// How much evidence a value rests on, found from the weight that each fold holds.

export interface Support {
  /** The number of independent units of equal weight that would tell as much. */
  units: number;
  /** The rows, or the groups, that the units hold. Where each is a unit, the two are the same. */
  rows: number;
  /** Of Student's t. Folds of unequal weight give fewer than their number. */
  degrees: number;
  /** The folds that hold any of the weight. */
  folds: number;
}

/**
 * `rows` is their number over all folds. Kish's effective size is (Σ w)² / Σ w² over the units. No state holds
 * Σ w², but a hash deals the units out at random, so the folds' weights vary by just that much.
 */
export function measureSupport(weights: ArrayLike<number>, rows: number): Support {
  const { length } = weights;
  let [total, folds, squares] = [0, 0, 0];
  for (let fold = 0; fold < length; fold++) total += weights[fold];
  if (total === 0) return { units: 0, rows: 0, degrees: 1, folds };
  for (let fold = 0; fold < length; fold++) {
    folds += Number(weights[fold] > 0);
    squares += (weights[fold] / total) ** 2;
  }
  const unitSquares = (Math.max(0, squares - 1 / length) * length) / (length - 1);
  return { units: Math.min(rows, 1 / unitSquares), rows, degrees: Math.max(1, Math.round(1 / squares) - 1), folds };
}
