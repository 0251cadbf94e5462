import type { LabelRules } from '../columns/truth.js';
import type { StateSpec } from '../state/kinds.js';

/** How a target's rows become its states. Plain data, so that a worker can follow it. */
export interface Recipe {
  labels: LabelRules;
  /** Whether a state reads each row's true class. */
  truth: boolean;
  /** By model, where a state reads predicted classes: those that are given, or each row's highest score. */
  predicted: ('given' | 'highest' | undefined)[];
  /** Whether a state reads each row's group and item. */
  groups: boolean;
  crosses: readonly (readonly string[])[];
  /** 1 without intervals. */
  folds: number;
  seed: number;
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
  states: StateSpec[];
}

/** The part of a recipe that a partial stores. The rest is derived from it and from the options. */
export interface Kept extends Pick<Recipe, 'crosses' | 'folds' | 'seed' | 'states'> {
  meaning: LabelRules['meaning'];
}

export function keptBy({ labels: { meaning }, crosses, folds, seed, states }: Recipe): Kept {
  return { meaning, crosses, folds, seed, states };
}
