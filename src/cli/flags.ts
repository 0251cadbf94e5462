import { type Command, Option } from 'commander';
import type { FileOptions, MetricOptions, ReportOptions, RunOptions } from '../options/types.js';
import {
  addColumns,
  addCross,
  addNames,
  parseClasses,
  parseDelimiter,
  parseNumber,
  parseNumberOrNaN,
  parseSize,
} from './values.js';

type Flag = [syntax: string, help: string, parse?: (text: string, earlier: never) => unknown];
/** Keyed by option, so that an option without a flag does not compile. */
type Flags<Name extends string> = Record<Name, Flag>;

export const MODEL_FLAGS: Flags<'score' | 'predicted'> = {
  score: ['--score <columns>', 'a number or a list per row, or a column per class (default: score)', addColumns],
  predicted: ['--predicted <column>', 'predicted labels'],
};

const INPUT_FLAGS: Flags<Exclude<keyof FileOptions, keyof (ReportOptions & RunOptions & typeof MODEL_FLAGS)>> = {
  label: ['--label <column>', 'true labels, targets or grades (default: label)'],
  weight: ['--weight <column>', 'row weights'],
  group: ['--group <column>', 'user or query ids, for the per-group metrics'],
  by: ['--by <columns>', 'also report each slice; a list is a cross; repeatable', addCross],
  format: ['--format <format>', 'csv, tsv, jsonl, parquet, arrow or trec'],
  delimiter: ['--delimiter <character>', 'the separator in a text file; "tab" for a tab', parseDelimiter],
  quote: ['--quote <style>', 'how a text file quotes: double, backslash or none'],
  encoding: ['--encoding <label>', 'the encoding of a text file, such as windows-1252 or utf-16le'],
  header: ['--no-header', 'the file has no header: columns go by number, from 1'],
};

export const INCLUDE_FLAG: Flag = ['--include <parts>', 'any of confusion, curves and thresholds', addNames];

const REPORT_FLAGS: Flags<Exclude<keyof ReportOptions, keyof MetricOptions | 'slices'>> = {
  task: ['--task <task>', 'binary (default), multiclass, regression or ranking'],
  metrics: ['--metrics <names>', 'such as rocAuc,fBeta@2 or default,ks', addNames],
  include: INCLUDE_FLAG,
  mode: ['--mode <mode>', 'exact (default), or sketch: bounded size, with bounds'],
  sketchBins: ['--sketch-bins <count>', 'per slice and class (default: 65536)', parseNumber],
  scoreType: ['--score-type <type>', 'f32 rounds the scores to single precision'],
  missing: ['--missing <policy>', 'error (default), or drop such rows and count them'],
};

const METRIC_FLAGS: Flags<keyof MetricOptions> = {
  positive: ['--positive <label>', 'needed unless labels are 0/1, false/true or -1/1'],
  classes: ['--classes <classes>', 'a count, or the labels in the order of the scores', parseClasses],
  average: ['--average <average>', 'over classes: macro (default), micro or weighted'],
  threshold: ['--threshold <score>', 'positive from this score up (default: 0.5)', parseNumber],
  zeroDivision: ['--zero-division <value>', 'precision, recall and F at 0/0 (default: 0)', parseNumberOrNaN],
  beta: ['--beta <number>', 'for fBeta and bestFBeta', parseNumber],
  k: ['--k <count>', 'the cut-off of the top-k metrics', parseNumber],
  fpr: ['--fpr <rate>', 'for recallAtFpr', parseNumber],
  precision: ['--precision <rate>', 'for recallAtPrecision', parseNumber],
  maxFpr: ['--max-fpr <rate>', 'makes rocAuc the standardised partial area', parseNumber],
  maxPoints: ['--max-points <count>', 'the most points in a curve', parseNumber],
  logits: ['--logits', 'the scores are logits'],
  trainSampleRate: ['--train-sample-rate <rate>', 'the share of negatives kept in training', parseNumber],
  evalSampleRate: ['--eval-sample-rate <rate>', 'the share of negatives kept in these rows', parseNumber],
  baseRate: ['--base-rate <rate>', 'what normalizedEntropy is measured against', parseNumber],
  bins: ['--bins <count>', 'calibration bins (default: 10)', parseNumber],
  binning: ['--binning <binning>', 'quantile (default) or uniform'],
  groupWeight: ['--group-weight <weight>', 'for groupAuc: rows (default), equal or positives'],
  gain: ['--gain <gain>', 'for ndcg: linear (default) or exponential'],
  zeroTargets: ['--zero-targets <policy>', 'skip: mape leaves out rows whose target is 0'],
  level: ['--level <level>', 'of a confidence interval (default: 0.95)', parseNumber],
};

export const RUN_FLAGS: Flags<Exclude<keyof RunOptions, 'signal' | 'onProgress'>> = {
  threads: ['--threads <count>', 'the most threads to use', parseNumber],
  memoryLimit: ['--memory-limit <size>', 'such as 512MB; beyond it, scores spill to disk', parseSize],
  tempDir: ['--temp-dir <folder>', 'where they spill'],
};

export function addFlags(command: Command, heading: string, flags: Record<string, Flag>): void {
  for (const [syntax, help, parse] of Object.values(flags)) {
    const option = new Option(syntax, help).helpGroup(heading);
    command.addOption(parse ? option.argParser<unknown>((text, earlier) => parse(text, earlier as never)) : option);
  }
}

/** The arguments and flags of a command that reads predictions. */
export function addFileFlags(command: Command, modelFlags: Record<string, Flag>): void {
  command.argument(
    '<files...>',
    'CSV, TSV, JSON Lines, Parquet or Arrow files, folders of them, or - for standard input',
  );
  addFlags(command, 'Input:', { ...modelFlags, ...INPUT_FLAGS });
  addFlags(command, 'Report:', REPORT_FLAGS);
  addFlags(command, 'Metric options:', METRIC_FLAGS);
  addFlags(command, 'Resources:', RUN_FLAGS);
}

export interface FileFlags extends Omit<FileOptions, 'by' | 'score'> {
  by?: string[][];
  score?: string[];
}

/** One name is a column of scores, or of lists of them; several are a column per class. */
export function scoreColumns(names: string[]): string | string[] {
  return names.length === 1 ? names[0] : names;
}

export function fileOptionsOf({ by, score, ...options }: FileFlags): FileOptions {
  return {
    ...options,
    ...(score && { score: scoreColumns(score) }),
    ...(by && { by: [...new Set(by.flat())], slices: by }),
  };
}
