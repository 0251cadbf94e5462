export { calibrationCurve, confusionMatrix, precisionRecallCurve, rocCurve } from './curves.js';
export {
  accuracy,
  balancedAccuracy,
  cohenKappa,
  f1,
  falsePositiveRate,
  fBeta,
  hammingLoss,
  jaccard,
  mcc,
  precision,
  recall,
  selectionRate,
  specificity,
  topKAccuracy,
} from './decisions.js';
export * from './delong.js';
export * from './lists.js';
export * from './order.js';
export * from './probabilities.js';
export * from './regression.js';
export * from './regression-rows.js';
export * from './stability.js';
export * from './tables.js';
