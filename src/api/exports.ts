// What the core and Node's entry both export.
export type { ArrowVector } from '../columns/arrow-types.js';
export type { Column, Columns, Key, Matrix, NumberColumn } from '../columns/types.js';
export { type ErrorCode, RanksumError } from '../errors.js';
export type {
  CompareOptions,
  EvaluateOptions,
  ExplainOptions,
  FileOptions,
  FunctionOptions,
  ModelOptions,
  PlanOptions as Plan,
  PlanTarget,
  ReportOptions,
  RunOptions,
  TableOptions,
} from '../options/types.js';
export type {
  AucInterval,
  AucTest,
  CalibrationCurve,
  CalibrationRow,
  CheckResult,
  ClassReportRow,
  Comparison,
  ConfusionMatrix,
  Curves,
  ExplainedSegment,
  Explanation,
  GainsRow,
  GateResult,
  Interval,
  MixChange,
  Note,
  OperatingPoint,
  PrecisionRecallCurve,
  Progress,
  Report,
  RocCurve,
  SliceComparison,
  SliceReport,
  Task,
  ThresholdRow,
  UnjudgedSlice,
} from '../results.js';
export * from './functions/auc.js';
export * from './functions/curves.js';
export * from './functions/decisions.js';
export * from './functions/delong.js';
export * from './functions/lists.js';
export * from './functions/order.js';
export * from './functions/probabilities.js';
export * from './functions/regression.js';
export * from './functions/regression-rows.js';
export * from './functions/stability.js';
export type { Table } from './tables/source.js';
export type { CheckResultFor, ComparisonFor, MetricName, ReportFor } from './types.js';
