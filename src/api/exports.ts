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
export * from './functions/index.js';
export type { Table } from './tables/source.js';
export type { CheckResultFor, ComparisonFor, MetricName, ReportFor } from './types.js';
