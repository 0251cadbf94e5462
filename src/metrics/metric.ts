import type { Domain } from '../columns/numbers.js';
import type { MetricOptions } from '../options/types.js';
import type { Needs } from '../partial/needs.js';
import type { Tally } from '../partial/partial.js';
import type { Note, Task } from '../results.js';
import type { Sketch } from '../state/sketch.js';
import type { Query, Sweep } from '../sweep/sweep.js';
import type { ClassTable } from './class-table.js';
import type { Group } from './group.js';

/** One metric's result, for all rows or for a slice. */
export interface Outcome {
  value: number;
  threshold?: number;
  bounds?: [number, number];
  note?: Omit<Note, 'metric'>;
  /** Set where a value is outside the metric's domain. A function then throws. */
  outside?: Domain;
}

interface Declaration {
  name: string;
  tasks: readonly Task[];
  /** Which value is best. */
  direction: 'higher' | 'lower' | 'one' | 'none';
  /** Whether it takes weights. */
  weighted: boolean;
  /** Whether sketch mode serves it. */
  sketch: boolean;
  /** What follows the @ in its name, and the option that stands in for it. */
  parameter?: { option: 'k' | 'beta' | 'fpr' | 'precision' | 'maxFpr'; required: boolean };
}

export interface Asked {
  parameter: number | undefined;
  options: MetricOptions;
}

export interface OrderMetric extends Declaration {
  needs: 'order';
  query(asked: Asked): Query | undefined;
  finish(sweep: Sweep, asked: Asked): Outcome;
  /** The interval that a sketch's spread bins leave around the value. */
  bound?(value: number, sketch: Sketch, sweep: Sweep, weighted: boolean): [number, number];
}

export interface DecisionMetric extends Declaration {
  needs: 'decisions';
  /** Whether it is of the positive class, unless it is averaged over classes. */
  ofPositive: boolean;
  finish(table: ClassTable, asked: Asked): Outcome;
}

export interface SumMetric extends Declaration {
  needs: 'losses' | 'errors';
  sums: readonly string[];
  finish(tally: Tally, asked: Asked): Outcome;
}

export interface GroupMetric extends Declaration {
  needs: 'groups';
  /** Whether the labels must be binary. If not, they are grades. */
  binary: boolean;
  /** Why a group has no value. */
  skips: string;
  /** NaN skips the group. */
  score(group: Group, asked: Asked): number;
  weigh?(group: Group, asked: Asked): number;
}

export type Metric = OrderMetric | DecisionMetric | SumMetric | GroupMetric;

/** A metric as it was asked for. */
export interface Request<Kind extends Metric = Metric> extends Asked {
  label: string;
  metric: Kind;
}

/** A job's options, settled against its columns. */
export interface Spec {
  requests: Request[];
  needs: Needs;
  notes: Note[];
}

export const BINARY: readonly Task[] = ['binary', 'ranking'];
export const CLASSIFICATION: readonly Task[] = [...BINARY, 'multiclass'];

export function undefinedBy(code: string, message: string): Outcome {
  return { value: Number.NaN, note: { code, message } };
}

export const ONE_CLASS = undefinedBy('ONE_CLASS', 'undefined: all rows are of one class');
export const NO_POSITIVES = undefinedBy('NO_POSITIVES', 'undefined: no row is positive');

export function outside(domain: Domain): Outcome {
  const message = `undefined: each of the ${domain.column} must be ${domain.expected}`;
  return { ...undefinedBy('OUT_OF_DOMAIN', message), outside: domain };
}
