import type { FloatArray } from '../arrays.js';
import { type Domain, describeStray } from '../columns/numbers.js';
import type { Failure } from '../errors.js';
import type { Range } from '../kernel/sums/windows.js';
import type { Settings } from '../options/settings.js';
import type { Note, Task } from '../results.js';
import type { Sketch } from '../state/sketch-bins.js';
import type { TermName } from '../state/terms.js';
import type { Query, Swept } from '../sweep/sweep.js';
import type { Traits } from '../uncertainty/spread.js';
import type { Work } from '../work.js';
import type { ClassTable } from './class-table.js';
import type { Totals } from './totals.js';

/** One metric's result, for all rows or for a slice. */
export interface Outcome {
  value: number;
  /** Of an operating point, on the scale of the scores as given. */
  threshold?: number;
  bounds?: [number, number];
  notes?: Omit<Note, 'metric'>[];
  /** Set where a value is outside the metric's domain. A function then throws. */
  outside?: Domain;
  /** Set where it is undefined for any other fault of the input. A function throws this, and so does a report if it names an option. */
  refusal?: Failure;
  /** The values that it can take, where the rows or the options make them fewer than the metric declares. */
  range?: Traits['range'];
  /** The most rows that it can rest on, where it reads only a few. */
  mostRows?: number;
}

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
  query(asked: Asked): Query | undefined;
  finish(swept: Swept, asked: Asked): Outcome;
  /** The interval that a sketch's spread bins leave around the value. */
  bound?(value: number, sketch: Sketch, swept: Swept, weighted: boolean): [number, number];
}

/** A mean over groups. The kernel in ./groups scores each group. */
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
  /** Set where the value without each fold is wanted too. */
  folds?: number;
  /** The number of rows that they stand for, with folds. */
  sampleSize: number;
  /** With folds: the AUC over pairs of classes without each. It is handed in, so that `rocAuc` bundles without folds. */
  pairMeansWithout?(all: RowColumns, asked: Asked): Work<number[]>;
  pieces(): Iterable<RowColumns>;
  /** Throws where they do not fit in memory. */
  all(): RowColumns;
}

export interface Measure extends Outcome {
  /** Its value without each fold or, if it jumps, on each half-sample. */
  without?: number[];
  halves?: number[];
}

/** Read from whole rows. */
export interface RowsMetric extends Declaration {
  family: 'rows';
  /** Sums that show whether it is defined, and its outcome where it is not. */
  checks?: { terms: readonly TermName[]; lack(totals: Pick<Totals<never>, 'scoreRange'>): Outcome | undefined };
  measure(rows: WholeRows, asked: Asked): Work<Measure>;
}

export type Definition = SumMetric | DecisionMetric | OrderMetric | GroupMetric | RowsMetric;
export type Metric<Family extends Definition = Definition> = Family & { name: string };

/** A metric as it was asked for. */
export interface Request<Family extends Definition = Definition> extends Asked {
  /** Its name in a report, such as `ndcg@10`. */
  label: string;
  metric: Metric<Family>;
  /** Set where the value is of one class against the rest, as in `recall[refund]`. */
  className?: string;
}

export const BINARY: readonly Task[] = ['binary', 'ranking'];
export const CLASSIFICATION: readonly Task[] = [...BINARY, 'multiclass'];
export const ANY_CLASSES: readonly Task[] = [...CLASSIFICATION, 'multilabel'];
export const UNIT_RANGE = [0, 1] as const;
export const FROM_ZERO = [0, Infinity] as const;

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

export function undefinedBy(code: string, message: string): Outcome {
  return { value: Number.NaN, notes: [{ code, message }] };
}

/** The outcome for input that gives the metric no one meaning. A function throws it as `refusal` says. */
export function refusedBy(code: string, reason: string, refusal: Omit<Failure, 'reason'>): Outcome {
  return { ...undefinedBy(code, `undefined: ${reason}`), refusal: { ...refusal, reason } };
}

export const ONE_CLASS = undefinedBy('ONE_CLASS', 'undefined: all rows are of one class, and it needs some of each');
export const NO_POSITIVES = undefinedBy('NO_POSITIVES', 'undefined: no row is positive, and it needs at least one');

export function outside(domain: Domain, value: number): Outcome {
  const message = `undefined: among the ${domain.column}, ${describeStray(domain, value)}`;
  return { ...undefinedBy('OUT_OF_DOMAIN', message), outside: domain };
}

/** The outcome for values that leave a domain, if they do. It names the one that is furthest out. */
export function strays({ lowest, highest }: Range, domain: Domain): Outcome | undefined {
  if (lowest > highest) return undefined;
  const found = [highest, lowest].filter((value) => !domain.accepts(value));
  return found.length > 0 ? outside(domain, found.sort((a, b) => Math.abs(b - 0.5) - Math.abs(a - 0.5))[0]) : undefined;
}

/** "1 row" or "2 rows". */
export function rowsText(count: number): string {
  return `${count} ${count === 1 ? 'row' : 'rows'}`;
}
