export { calibrationCurve, confusionMatrix, precisionRecallCurve, rocCurve } from './curves.js';
export { accuracy, balancedAccuracy, f1, falsePositiveRate, fBeta, mcc, precision, recall } from './decisions.js';
export * from './delong.js';
export * from './lists.js';
export * from './order.js';
export * from './probabilities.js';
export * from './regression.js';
