// A comparison of two runs, each in a file of its own.
import { option } from '../errors.js';
import { invalidOption } from './rules.js';
import type { AllOptions, ComparedModels } from './types.js';

export function comparesRuns({ baselineRun, candidateRun }: AllOptions): boolean {
  return (baselineRun ?? candidateRun) !== undefined;
}

/** For two runs, `baseline` and `candidate` name a column in each, and need not be given. */
export function withRunColumns<Options extends AllOptions & Partial<ComparedModels>>(options: Options): Options {
  if (!comparesRuns(options ?? {})) return options;
  return { ...options, baseline: options.baseline ?? 'score', candidate: options.candidate ?? 'score' };
}

/** The job's own files: those that were given or, for two runs, the first. */
export function withBaselineRun<Paths>(paths: Paths, options: AllOptions, isComparison: boolean): Paths | string {
  if (!comparesRuns(options)) return paths;
  const { baselineRun, candidateRun, judgments, join } = options;
  const both = `${option('baselineRun')} and ${option('candidateRun')}`;
  const refuse = (reason: string): never => {
    throw invalidOption(`${both} ${reason}`, 'candidateRun');
  };
  if (!isComparison) refuse('are for a comparison');
  if (baselineRun === undefined || candidateRun === undefined) return refuse('must both be given');
  if (judgments === undefined) refuse(`need ${option('judgments')}`);
  if ([paths ?? []].flat().length > 0 || join) refuse(`take no other files, and no ${option('join')}`);
  return baselineRun;
}
