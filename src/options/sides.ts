import type { AllOptions } from './types.js';

export const SIDE_OPTIONS = ['baselineWhere', 'candidateWhere'] as const;

export function comparesSides(options: AllOptions): boolean {
  return SIDE_OPTIONS.some((name) => options[name] !== undefined);
}
