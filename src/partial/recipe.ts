import type { LabelRules } from '../columns/truth.js';
import type { StateSpec } from '../state/kinds.js';

/** What a target keeps of its rows. A partial stores this, and the rest of the recipe follows from the options. */
export interface Kept {
  meaning: LabelRules['meaning'];
  crosses: readonly (readonly string[])[];
  /** 1 without intervals. */
  folds: number;
  seed: number;
  states: StateSpec[];
}

/** The part of a target's plan that turns rows into its states. Plain data, so that a worker can follow it. */
export interface Recipe extends Kept {
  labels: LabelRules;
  /** Whether a state reads each row's true class. */
  truth: boolean;
  /** By model, where a state reads predicted classes: those that are given, or each row's highest score. */
  predicted: ('given' | 'highest' | undefined)[];
  /** Whether a state reads each row's group and item. */
  groups: boolean;
  /** The unit of resampling. All rows of one unit go in the same fold. */
  unit: 'units' | 'groups' | 'rows';
  /** Whether each group is an input row that was exploded, and so has no id that could decide its fold. */
  hasNamelessGroups: boolean;
  /** Whether a weight is a number of independent rows, which are then shared among the folds. */
  weightsCount: boolean;
  dropMissing: boolean;
  scoreType?: 'f32' | 'f64';
  evalSampleRate?: number;
  /**
   * By model, what is sure to find a NaN score, so that a pass of its own is needless: its sums, or the sort of
   * the very arrays that were given.
   */
  findsNaN: ('sums' | 'sort' | undefined)[];
  /** Whether the sums are sure to find a regression target that is not finite. */
  sumsReadLabels: boolean;
}
