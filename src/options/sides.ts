// Two sides of one model. Each side is a target of its own, with the other's options and its own conditions. The
// baseline's comes directly before the candidate's.
import { option } from '../errors.js';
import { invalidOption } from './rules.js';
import type { AllOptions } from './types.js';

/** One of two sets of rows that are compared, with the conditions of both. */
export interface Side {
  role: 'baseline' | 'candidate';
  baseline: readonly string[];
  candidate: readonly string[];
}

export const SIDE_OPTIONS = ['baselineWhere', 'candidateWhere'] as const;

/** The two sides that options ask for, or none. */
export function findSides({ baselineWhere: baseline, candidateWhere: candidate }: AllOptions): Side[] {
  if (!baseline && !candidate) return [];
  if (!baseline?.length || !candidate?.length) {
    const lacking = SIDE_OPTIONS[baseline?.length ? 1 : 0];
    throw invalidOption(`two sets of rows each need a condition: give one in ${option(lacking)}`, lacking);
  }
  return (['baseline', 'candidate'] as const).map((role) => ({
    role,
    baseline: [...baseline],
    candidate: [...candidate],
  }));
}

export function comparesSides(options: AllOptions): boolean {
  return SIDE_OPTIONS.some((name) => options[name] !== undefined);
}
