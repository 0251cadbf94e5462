export type Task = 'binary' | 'multiclass' | 'regression' | 'ranking' | 'multilabel';

export interface Progress {
  /** The rows read so far. */
  rows: number;
  /** The share of the work done, from 0 to 1. Absent while the size of the input is unknown. */
  fraction?: number;
}

export interface Note {
  code: string;
  metric?: string;
  message: string;
  /** The rows clipped or the groups skipped. */
  count?: number;
}

export interface ConfusionMatrix {
  classes: string[];
  /** counts[truth][predicted] */
  counts: number[][];
}

export interface RocCurve<Values = Float64Array> {
  thresholds: Values;
  fpr: Values;
  tpr: Values;
}

export interface PrecisionRecallCurve<Values = Float64Array> {
  thresholds: Values;
  precision: Values;
  recall: Values;
}

export interface CalibrationCurve<Values = Float64Array> {
  predicted: Values;
  observed: Values;
  weight: Values;
}

export interface Curves {
  roc?: RocCurve<number[]>;
  precisionRecall?: PrecisionRecallCurve<number[]>;
  /** Absent where the scores are not probabilities. */
  calibration?: CalibrationCurve<number[]>;
  /** Regression only: `share` of the weight has a prediction − target of at least `residuals`. */
  residuals?: { residuals: number[]; share: number[] };
  /** Multiclass only: each class against the rest. */
  byClass?: ({ class: string } & Required<Pick<Curves, 'roc' | 'precisionRecall'>> & Pick<Curves, 'calibration'>)[];
}

export interface OperatingPoint {
  value: number;
  /** On the scale of the scores as given, as the option `scoreThreshold` is. */
  threshold: number;
  /** The same point after `logits` and `trainSampleRate`, as the option `threshold` is. Only where the two differ. */
  probabilityThreshold?: number;
}

export interface ClassReportRow {
  class: string;
  /** The weight of the rows that are truly of this class. */
  support: number;
  precision: number;
  recall: number;
  f1: number;
  /** In a report with scores: this class against the rest. */
  rocAuc?: number;
  averagePrecision?: number;
}

export interface ThresholdRow {
  threshold: number;
  tp: number;
  fp: number;
  fn: number;
  tn: number;
  precision: number;
  recall: number;
  fpr: number;
}

export interface GainsRow {
  /** The share of the weight taken from the top. */
  share: number;
  /** The share of the positives in it. */
  gain: number;
  lift: number;
}

/** A bin of the calibration table. A slice has the bins of all rows, so one may be empty, with NaN for its rates. */
export interface CalibrationRow {
  /** The bin holds the probabilities from `low` up to `high`. Only the last bin includes `high`. */
  low: number;
  high: number;
  weight: number;
  positives: number;
  predicted: number;
  observed: number;
  pcoc: number;
}

/** How an interval was made. docs/decisions.md describes each method. */
export type IntervalKind = 'wilson' | 'jackknife' | 'half-samples' | 'bonett-price';

/** An interval of a value or of a difference. It need not lie evenly around the value. */
export interface Interval {
  low: number;
  high: number;
  /** As the sample shows it. It is 0 for a uniform sample, whose interval still has a width. */
  standardError: number;
  method: IntervalKind;
  /** Of a difference: two-sided. */
  pValue?: number;
}

export type SliceKey = Record<string, string | null>;

/** A slice that a gate could not judge. */
export interface UnjudgedSlice {
  by: SliceKey;
  rows: number;
  /** The value itself, also for a gate on an end of its interval. NaN where there is none. */
  value: number;
  reason: string;
}

export interface GateResult {
  /** Such as `candidate.rocAuc.low>=0.7`. */
  gate: string;
  passed: boolean;
  /** What was set against the limit: in percent for a `%` gate, and the worst of the judged slices for `requireEach`. */
  value: number;
  /** Sketch mode: the exact value lies inside, and both ends must pass. */
  bounds?: [number, number];
  /** `requireEach` only: the slices that failed, worst first. */
  failures?: { by: SliceKey; value: number }[];
  /** `requireEach` only: the slices that were judged, and those that were too small or had no value. */
  judged?: number;
  notJudged?: number;
  /** `requireEach` only: the slices that were not judged, worst first. */
  unjudged?: UnjudgedSlice[];
  /** Set where it failed for lack of evidence: there is no value, or too much went unjudged. */
  reason?: string;
  /** Set on a gate on dropped rows that the job has without stating it. */
  implied?: boolean;
}

/** Present where there are gates. */
export interface Verdict {
  passed?: boolean;
  gates?: GateResult[];
}

/** The columns that a model's report was read from. */
export interface ColumnNames {
  label?: string;
  score?: string[];
  predicted?: string;
  weight?: string;
  group?: string;
  unit?: string;
}

export interface AucInterval {
  value: number;
  variance: number;
  low: number;
  high: number;
}

export interface AucTest {
  /** Candidate − baseline. */
  difference: number;
  z: number;
  pValue: number;
  low: number;
  high: number;
}

/** What a report says of all its rows, and again of each slice. `Name` is the names of its metrics. */
export interface Findings<Name extends string = string> {
  rows: number;
  /** An undefined metric is NaN, and has a note. */
  metrics: Record<Name, number>;
  /** Sketch mode: the exact value is certain to lie inside. */
  bounds?: Record<Name, [number, number]>;
  notes: Note[];
  confusion?: ConfusionMatrix;
  /** Each operating point's threshold, on the scale of the scores as given. */
  thresholds?: Record<string, number>;
  /** The same after `logits` and `trainSampleRate`, where either is set. */
  probabilityThresholds?: Record<string, number>;
  /** Where no method would cover, a metric has no interval, and a note says why. */
  intervals?: Record<Name, Interval>;
  classes?: ClassReportRow[];
  thresholdTable?: ThresholdRow[];
  gains?: GainsRow[];
  calibration?: CalibrationRow[];
}

export interface SliceReport<Name extends string = string> extends Findings<Name> {
  by: SliceKey;
}

export interface Report<Name extends string = string> extends Findings<Name>, Verdict {
  task: Task;
  droppedRows: number;
  /** The rows that `where` left out. Absent without it. */
  filteredRows?: number;
  /** The model's name in a comparison or a plan. */
  model?: string;
  /** In a comparison, a plan, or a report of named columns with gates or intervals. */
  columns?: ColumnNames;
  /** `folds` counts those that hold rows. `unit` is the column whose values were taken as independent, or null for rows. */
  intervalMethod?: { level: number; folds: number; unit: string | null };
  exact: boolean;
  curves?: Curves;
  slices: SliceReport<Name>[];
}

/** What a comparison says of all its rows, and again of each slice. */
interface Differences<Name extends string> {
  /** Candidate − baseline, by metric. */
  differences: Record<Name, number>;
  /** Sketch mode: the exact difference is certain to lie inside. */
  bounds?: Record<Name, [number, number]>;
  /** Of the differences. */
  intervals?: Record<Name, Interval>;
}

export interface SliceComparison<Name extends string = string> extends Differences<Name> {
  by: SliceKey;
  rows: number;
}

/** Two models on the same rows, or one model on two sets of rows. */
export interface Comparison<Name extends string = string> extends Differences<Name>, Verdict {
  baseline: Report<Name>;
  candidate: Report<Name>;
  /** Present for two sets of rows. Each report's `model` is then its conditions. */
  twoSides?: true;
  /** The paired DeLong test; null where it does not apply, and a note says why. */
  rocAucTest: AucTest | null;
  /** In the order of each model's own slices. */
  slices: SliceComparison<Name>[];
  notes: Note[];
}

/** A plan's result. Each model has a comparison with its target's baseline or, where there is none, a report. */
export interface CheckResult {
  /** Absent where no target has a gate. */
  passed?: boolean;
  targets: Record<string, Record<string, Comparison | Report>>;
}

/** A part of the rows where the metric is demonstrably worse. Its values are those of all its rows. */
export interface ExplainedSegment {
  by: SliceKey;
  /** The conditions of `where` that select it. A missing value has none. */
  where: string[];
  rows: number;
  /** For one model alone, `baseline` is the value of the other rows, and `candidate` the segment's. */
  baseline: number;
  candidate: number;
  difference: number;
  /** An interval of the difference that holds although the segment was searched for. */
  low: number;
  high: number;
  /** In a comparison: the difference on all the other rows. */
  differenceWithout?: number;
}

/** A column whose values have other shares on the two sides, so that the metric moves. */
export interface MixChange {
  column: string;
  /** The difference, had the candidate's rows the baseline's shares of this column. */
  differenceAtBaselineMix: number;
  /** The values whose shares changed most. */
  shares: { value: string | null; baseline: number; candidate: number }[];
}

export interface Explanation {
  metric: string;
  /** In a comparison: the two models or, with `twoSides`, the two sets of rows. */
  names?: { baseline: string; candidate: string };
  twoSides?: true;
  /** In a comparison: the values of all rows, and their difference with its interval. */
  baseline?: number;
  candidate?: number;
  difference?: number;
  low?: number;
  high?: number;
  /** For one model alone: the value of all rows. */
  value?: number;
  rows: number;
  droppedRows: number;
  filteredRows?: number;
  level: number;
  /** The number of segments that were tried. */
  searched: number;
  /** The one that explains most comes first. */
  segments: ExplainedSegment[];
  mix: MixChange[];
  notes: Note[];
}
