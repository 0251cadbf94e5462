// What a metric is: its traits, and a formula over one kind of state.
import type { FloatArray } from '../arrays.js';
import type { Range } from '../kernel/passes.js';
import type { Settings } from '../options/settings.js';
import type { Task } from '../results.js';
import type { TermName } from '../state/terms.js';
import type { Query, Swept } from '../sweep/sweep.js';
import type { Traits } from '../uncertainty/spread.js';
import type { Work } from '../work.js';
import type { ClassTable } from './class-table.js';
import type { Outcome } from './outcome.js';
import type { Totals } from './totals.js';

/** The options that may also follow an @ in a metric's name. */
export type ParameterName = 'k' | 'beta' | 'fpr' | 'precision' | 'recall' | 'maxFpr' | 'quantile' | 'power';

interface Declaration extends Omit<Traits, 'missCost'> {
  /** See `Traits`. `rows` are those that it rests on. */
  missCost?(value: number, rows: number, asked: Asked): number;
  tasks: readonly Task[];
  /** Which value is best. */
  direction: 'higher' | 'lower' | 'one' | 'none';
  /** Whether it takes weights. */
  weighted: boolean;
  /** Whether sketch mode serves it. */
  sketch: boolean;
  /** Whether it takes labels between 0 and 1. */
  soft?: boolean;
  /** The rows that its value rests on, where those are not all. An interval goes by their number. */
  restsOn?: 'positives' | 'negatives' | 'flagged' | 'bothClasses';
  /** For an operating point: the class whose share, the parameter, sets the threshold. */
  limitedBy?: 'positive' | 'negative';
  /** Whether it reads neither scores nor predicted labels. */
  ofLabels?: boolean;
  /** Whether it reads no true labels. */
  ofPredictions?: boolean;
  parameter?: { option: ParameterName; required: boolean; fallback?: number };
  /** The definition that takes this one's place, where the options or the parameter call for another. */
  variant?(asked: Asked): Definition | undefined;
}

/** What a metric is told beside the state. */
export interface Asked {
  parameter: number | undefined;
  options: Settings;
  /** Set where the value is of one class against the rest, as in `recall[refund]`. */
  className?: string;
}

/** Read from sums of terms over the rows. */
export interface SumMetric<Name extends TermName = TermName> extends Declaration {
  family: 'sums';
  terms: readonly Name[];
  /** Whether it reads the moments of the regression targets. */
  moments?: boolean;
  finish(totals: Totals<Name>, asked: Asked): Outcome;
}

/** Read from each class's hits and misses. */
export interface DecisionMetric extends Declaration {
  family: 'decisions';
  /** Whether it is of the positive class, unless it is averaged over classes. */
  ofPositive: boolean;
  /** Whether it reads which class each class was mistaken for. */
  readsMistakes?: boolean;
  finish(table: ClassTable, asked: Asked): Outcome;
}

/** Read from a sweep of the sorted scores. */
export interface OrderMetric extends Declaration {
  family: 'order';
  /** Whether its threshold is part of its result. */
  isOperatingPoint?: boolean;
  /** What it asks of the sweep, which always finds the AUC. */
  query?(asked: Asked): Query;
  finish(swept: Swept, asked: Asked): Outcome;
}

/** A mean over groups. The kernel in assembly/groups scores each group. */
export interface GroupMetric extends Declaration {
  family: 'groups';
  /** Whether it reads two classes. If not, it reads grades. */
  binary: boolean;
  /** Why a group has no value. */
  skips: string;
}

/** One model's rows. Regression has `targets`, and the multiclass task has `truth` and a matrix of scores. */
export interface RowColumns {
  scores: FloatArray;
  targets: FloatArray;
  truth: Uint32Array;
  weights?: FloatArray;
  folds?: Uint16Array;
}

/** A slice's rows, which may be on disk. */
export interface WholeRows {
  count: number;
  /** Set where replicates are wanted too. `sampleSize` is the number of rows that these stand for. */
  resampling?: {
    folds: number;
    sampleSize: number;
    /** It is handed in, so that `rocAuc` bundles without the kernel of folds. */
    leaveOutOfPairs(all: RowColumns, folds: number, asked: Asked): Work<number[]>;
  };
  pieces(): Iterable<RowColumns>;
  /** Throws where they do not fit in memory. */
  all(): RowColumns;
}

/** Read from whole rows. */
export interface RowsMetric extends Declaration {
  family: 'rows';
  /** Its outcome for scores that it cannot take. */
  checkScores?(range: Range): Outcome | undefined;
  finish(rows: WholeRows, asked: Asked): Work<Outcome>;
}

export type Definition = SumMetric | DecisionMetric | OrderMetric | GroupMetric | RowsMetric;
export type Metric<Family extends Definition = Definition> = Family & { name: string };

/** A metric as it was asked for. */
export interface Request<Family extends Definition = Definition> extends Asked {
  /** Its name in a report, such as `ndcg@10`. */
  label: string;
  metric: Metric<Family>;
}

export const BINARY: readonly Task[] = ['binary', 'ranking'];
export const CLASSIFICATION: readonly Task[] = [...BINARY, 'multiclass'];
export const ANY_CLASSES: readonly Task[] = [...CLASSIFICATION, 'multilabel'];
export const UNIT_RANGE = [0, 1] as const;
export const FROM_ZERO = [0, Infinity] as const;

/** The traits of most metrics that are read from sums. */
export const LOSS = { family: 'sums', direction: 'lower', range: FROM_ZERO, weighted: true, sketch: true } as const;

/** Those of most metrics of order, and of the ones that need both classes, which can take each against the rest. */
export const ORDER = {
  family: 'order',
  tasks: BINARY,
  direction: 'higher',
  range: UNIT_RANGE,
  weighted: true,
  sketch: false,
  restsOn: 'positives',
} as const;
export const OF_BOTH = { ...ORDER, tasks: ANY_CLASSES, restsOn: 'bothClasses' } as const;

/** Whether predicted labels alone cannot serve it. */
export function needsScores({ family, ofLabels }: Definition): boolean {
  return family !== 'decisions' && !ofLabels;
}

/** Whether it has a value for each class of this task. */
export function hasClassValues(metric: Definition, task: Task): boolean {
  if (metric.family === 'decisions') return metric.ofPositive || task === 'multilabel';
  if (metric.family === 'sums') return task === 'multilabel' && metric.terms.length > 0;
  return metric.family === 'order' && (task === 'multiclass' || task === 'multilabel');
}
