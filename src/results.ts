export type Task = 'binary' | 'multiclass' | 'regression' | 'ranking';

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

/** The distribution of prediction − target: `share` of the weight has a residual of at least `residuals`. */
export interface ResidualCurve {
  residuals: number[];
  share: number[];
}

export interface Curves {
  roc?: RocCurve<number[]>;
  precisionRecall?: PrecisionRecallCurve<number[]>;
  /** Absent where the scores are not probabilities. */
  calibration?: CalibrationCurve<number[]>;
  /** Regression only. */
  residuals?: ResidualCurve;
  /** Multiclass only: each class against the rest. */
  byClass?: { class: string; roc: RocCurve<number[]>; precisionRecall: PrecisionRecallCurve<number[]> }[];
}

export interface OperatingPoint {
  value: number;
  threshold: number;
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

/** What a report says of all its rows, and again of each slice. */
export interface Findings {
  rows: number;
  /** An undefined metric is NaN, and has a note. */
  metrics: Record<string, number>;
  /** Sketch mode: the exact value is certain to lie inside. */
  bounds?: Record<string, [number, number]>;
  notes: Note[];
  confusion?: ConfusionMatrix;
  thresholds?: Record<string, number>;
}

export interface SliceReport extends Findings {
  by: Record<string, string | null>;
}

export interface Report extends Findings {
  task: Task;
  droppedRows: number;
  exact: boolean;
  curves?: Curves;
  slices: SliceReport[];
}

export interface Comparison {
  baseline: Report;
  candidate: Report;
  /** Candidate − baseline, by metric. */
  differences: Record<string, number>;
  /** Sketch mode: the exact difference is certain to lie inside. */
  bounds?: Record<string, [number, number]>;
  /** The paired DeLong test; null where it does not apply, and a note says why. */
  rocAucTest: AucTest | null;
  notes: Note[];
}
