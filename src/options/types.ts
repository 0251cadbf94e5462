import type { Column, Key, NumberColumn } from '../columns/types.js';
import type { Format, Quote } from '../node/io/types.js';
import type { Task } from '../results.js';

export type Average = 'macro' | 'micro' | 'weighted';
export type Include = 'confusion' | 'curves' | 'thresholds';

/** The options that decide what a metric means. A stored partial keeps them. */
export interface MetricOptions {
  /** The positive label, where the labels are not 0/1, false/true or −1/1. */
  positive?: Key;
  /** A count (labels 0..n−1) or the labels in column order. The scores are then a row-major matrix. */
  classes?: number | readonly Key[];
  average?: Average;
  /** A row is predicted positive when its score is at least this. */
  threshold?: number;
  zeroDivision?: number;
  beta?: number;
  k?: number;
  fpr?: number;
  precision?: number;
  maxFpr?: number;
  maxPoints?: number;
  logits?: boolean;
  /** The share of negatives kept in the training data: maps each probability to p / (p + (1 − p) / r). */
  trainSampleRate?: number;
  /** The share of negatives kept in these rows: weights each negative by 1 / r. */
  evalSampleRate?: number;
  /** The positive rate that normalized entropy is measured against; by default that of the rows. */
  baseRate?: number;
  bins?: number;
  binning?: 'quantile' | 'uniform';
  groupWeight?: 'rows' | 'equal' | 'positives';
  gain?: 'linear' | 'exponential';
  zeroTargets?: 'skip';
  /** The confidence level of an interval. */
  level?: number;
}

/** The columns that a function takes among its options. */
export interface ColumnOptions {
  weights?: NumberColumn;
  groups?: Column;
}

export interface FunctionOptions extends MetricOptions, ColumnOptions {}

/** The options that decide what a report holds. A stored partial keeps them. */
export interface ReportOptions extends MetricOptions {
  task?: Task;
  /** Names such as `rocAuc` and `ndcg@10`; `default` stands for the task's defaults. */
  metrics?: readonly string[];
  include?: readonly Include[];
  /** Lists of `by` names, each list a cross. By default each name alone. */
  slices?: readonly (readonly string[])[];
  mode?: 'exact' | 'sketch';
  sketchBins?: number;
  /** 'f32' rounds the scores to single precision first. */
  scoreType?: 'f32' | 'f64';
  /** 'drop' leaves out rows with a null or NaN value, and counts them in `droppedRows`. */
  missing?: 'error' | 'drop';
}

export interface Progress {
  /** The rows read so far. */
  rows: number;
  /** The share of the work done, from 0 to 1. Absent while the size of the input is unknown. */
  fraction?: number;
}

/** The options that decide how a job runs. They never change its result. */
export interface RunOptions {
  threads?: number;
  /** In bytes, over all workers. */
  memoryLimit?: number;
  tempDir?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface EvaluateOptions extends ReportOptions, RunOptions {}

export interface FileOptions extends EvaluateOptions {
  /** The column of true labels; by default "label". */
  label?: string;
  /** The column of scores, or one per class; by default "score", unless `predicted` is given. */
  score?: string | readonly string[];
  predicted?: string;
  weight?: string;
  group?: string;
  /** The columns to slice by. */
  by?: string | readonly string[];
  format?: Format;
  delimiter?: string;
  /** How a quote is written inside a quoted field, or `'none'` where no field is quoted. */
  quote?: Quote;
  /** The encoding of a text file: any label that `TextDecoder` knows. Default UTF-8. */
  encoding?: string;
  /** False where the file has no header row: columns then go by number, from 1. */
  header?: boolean;
}

export interface CompareOptions extends Omit<FileOptions, 'score' | 'predicted'> {
  baseline: string | readonly string[];
  candidate: string | readonly string[];
}
