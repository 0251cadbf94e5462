// Kernels over windows of f64. One that maps values may run up to a vector past `count`: windows have that slack.
export { range32, range64, total, widen } from '../passes/columns';
export { addOutcomes, chooseColumns, highestColumns, rightRows, sumRows, topHits } from './classes';
export { addByCode, widenByCode } from './codes';
export { deviances } from './deviance';
export { complement, distance, excess, product, sum, within } from './elementwise';
export { errorsWithin, errorTotals32, errorTotals64, logErrors, relativeErrors } from './errors';
export { correct, decide, logitLosses, logLosses, sigmoid, softmaxLosses, widenLabels } from './losses';
export { addMomentsByCode } from './moments';
export { separations } from './sketch';
