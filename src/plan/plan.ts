// A plan says which columns to read, which states to keep of their rows, and which metrics to read from those.

import type { Condition } from '../columns/conditions/condition.js';
import type { ColumnRequest } from '../columns/request.js';
import type { TargetSchema } from '../columns/schema.js';
import type { Key } from '../columns/types.js';
import type { AllOptions } from '../options/types.js';
import type { Recipe } from '../partial/recipe.js';
import type { AskedModel } from '../read/view.js';
import type { ColumnNames, Note } from '../results.js';
import type { Gates } from './gate.js';
import type { Job, Model, Target } from './job.js';

export interface Plan extends Job {
  targets: TargetPlan[];
  /** Empty for a stored partial, which reads no columns. */
  inputs: Inputs;
  compiledFrom?: Job;
}

export interface TargetPlan extends Target {
  schema: TargetSchema;
  models: ModelPlan[];
  gates: Gates;
  intervals: boolean;
  /** Whether the differences include the stability index, which is no request of any one model. */
  asksStability: boolean;
  /** The crosses to report. A stored partial may keep more. */
  crosses: Recipe['crosses'];
  /** Why there is no paired test, where models are compared. */
  untestable?: string;
  /** The default metrics that were left out. */
  notes: Note[];
  recipe: Recipe;
}

export type ModelPlan = Model & AskedModel;

/** The columns that a plan reads. Like the recipes it is plain data, so that workers can take it. */
export interface Inputs {
  /** Each column once, however many models read it. */
  requests: ColumnRequest[];
  targets: TargetInputs[];
  /** Whether readers pass missing values on, so that each target can drop, fill or refuse them. */
  keepMissing: boolean;
}

/** A target's columns by their roles. Each is an index among the requests. */
export interface TargetInputs {
  /** One column, a column for each class, or none. */
  labels: number[];
  /** The same for each model. */
  scores: number[][];
  predicted: number[][];
  weights?: number;
  groups?: number;
  units?: number;
  items?: number;
  trials?: number;
  by: [name: string, index: number][];
  search?: number[];
  /** All that the states read, in ascending order. */
  uses: number[];
  where: (Condition & { column: number })[];
  /** The other side's conditions, which no row of this side may meet. Absent if it is proven that none can. */
  otherSide?: TargetInputs['where'];
  fill: (readonly [column: number, value: Key, name: string])[];
  exploded?: number[];
  rowGroups?: TargetSchema['rowGroups'];
  /** An `Origin` as JSON, for the tally. */
  origin: string;
  /** The columns whose keys earlier releases took as they were written. See `admitSpellings`. */
  onceVerbatim: number[];
}

/** How each model's columns were named, and all else that an evaluator needs to read more rows in the same way. */
export interface Origin {
  models: ColumnNames[];
  where?: readonly string[];
  more?: Pick<AllOptions, 'item' | 'trials' | 'fill' | 'explode' | 'relevant'>;
}

export function listRecipes({ targets }: Plan): Recipe[] {
  return targets.map(({ recipe }) => recipe);
}
