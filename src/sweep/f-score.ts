/** (1 + β²) TP / ((1 + β²) TP + β² FN + FP) */
export function fScore(tp: number, fp: number, fn: number, beta: number): number {
  const square = beta * beta;
  return ((1 + square) * tp) / ((1 + square) * tp + square * fn + fp);
}
