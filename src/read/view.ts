// What families and sections see of one model while its states are read, and what they leave for the result.

import type { SeenLabels } from '../columns/labels.js';
import type { Definition, Request } from '../metrics/metric.js';
import type { Outcome } from '../metrics/outcome.js';
import type { SumsCursor } from '../metrics/totals.js';
import type { Include } from '../options/types.js';
import type { Recipe } from '../partial/recipe.js';
import type { Tally } from '../partial/tally.js';
import type { Findings, Report } from '../results.js';
import type { DataOf, StateSpec } from '../state/kinds.js';
import type { Query, Swept } from '../sweep/sweep.js';
import type { Workers } from './platform.js';
import type { ModelFacts } from './specs.js';

/** One model's states: a tally's, or those that a function has filled. */
export interface ModelStates {
  model: ModelFacts;
  labels: SeenLabels;
  /** The state that serves a spec, if there is one. */
  find<Spec extends StateSpec>(wanted: Spec): { spec: Spec; data: DataOf<Spec> } | undefined;
}

/** Like `find`, for a state that was asked for and so must exist. */
export function getState<Spec extends StateSpec>(
  states: ModelStates,
  wanted: Spec,
): { spec: Spec; data: DataOf<Spec> } {
  const found = states.find(wanted);
  if (!found) throw new Error(`a state of the kind ${wanted.kind} was read, but never asked for`);
  return found;
}

/** One metric's outcomes, by slice. Most are a value and no more, and need no object. Plain data. */
export interface Estimates {
  values: Float64Array;
  details: (Outcome | undefined)[];
}

export function emptyEstimates(slices: number): Estimates {
  return { values: new Float64Array(slices), details: new Array(slices).fill(undefined) };
}

export function setOutcome({ values, details }: Estimates, slice: number, outcome: Outcome): void {
  values[slice] = outcome.value;
  const saysMore = outcome.notes || outcome.replicates || outcome.bounds || outcome.threshold !== undefined;
  details[slice] = saysMore ? outcome : undefined;
}

export interface MetricColumn<Family extends Definition = Definition> extends Estimates {
  request: Request<Family>;
}

export interface Resources {
  workers?: Workers;
  /** The job's memory limit, and what its states leave of it. */
  limit: number;
  free: number;
  onRows(rows: number): void;
}

export interface AskedModel extends ModelFacts {
  requests: Request[];
  sections: { name: Include | 'thresholdTable'; section: Section; isOptional: boolean }[];
}

export interface ModelView extends ModelStates {
  model: AskedModel;
  tally: Tally;
  recipe: Recipe;
  /** The slices that have weight, ascending. That is their order on disk. */
  slices: readonly number[];
  intervals: boolean;
  resources: Resources;
  /** Each reader moves it to the slice that it wants. */
  sums: SumsCursor;
  /** By request. */
  columns: MetricColumn[];
  /** By slice and then by class: the sweeps that sections have put queries to. */
  sweeps: Swept[][];
}

export function listColumns<Of extends Definition>({ columns }: ModelView, family: Of['family']): MetricColumn<Of>[] {
  return columns.filter(({ request }) => request.metric.family === family) as MetricColumn<Of>[];
}

export type SectionFields = Partial<Findings & Pick<Report, 'curves'>>;

/** A table or a set of curves that `include` adds to a report. */
export interface Section {
  /** Where the model has no such thing: the reason, for an error, or undefined to leave it out in silence. */
  needs(model: ModelFacts, requests: readonly Request[], isOptional: boolean): StateSpec[] | string | undefined;
  /** Optional states, which a stored partial may lack. */
  wishes?(model: ModelFacts): StateSpec[];
  /** What it reads from the sweep of all rows, or from that of each slice. */
  queries?(view: ModelView, ofSlices: boolean, isOptional: boolean): Query[];
  /** Whether its queries of the slices depend on the sweep of all rows. */
  followsAllRows?(model: ModelFacts): boolean;
  /** Whether it takes labels between 0 and 1. */
  soft?: boolean;
  /** Once the metrics have been read: how to get the fields that it adds for a slice, and any notes. */
  open(view: ModelView, isOptional: boolean): (slice: number) => SectionFields;
}
