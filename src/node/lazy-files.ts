// Importing the package must load no reader, so these load theirs when they are called.

import type { WithMetrics } from '../api/types.js';
import { withRunColumns } from '../options/runs.js';
import type {
  ComparedModels,
  CompareOptions,
  ExplainOptions,
  FileOptions,
  Plan,
  ReadingOptions,
  TwoSides,
} from '../options/types.js';
import type { JobOptions } from '../plan/options.js';
import { resolveComparison, resolvePlan, resolveReport } from '../plan/options.js';
import type { CheckResult, Comparison, Explanation, Report } from '../results.js';
import type { Result } from '../run/result/result.js';

type Paths = string | readonly string[];

type TwoRuns = Omit<CompareOptions, keyof ComparedModels> &
  Partial<ComparedModels> &
  Required<Pick<CompareOptions, 'baselineRun' | 'candidateRun' | 'judgments'>>;

async function run(paths: Paths, jobOptions: JobOptions): Promise<Result> {
  return (await import('./files.js')).resultOfFiles(paths, jobOptions);
}

/** The report of files, folders or `-` for standard input, decoded on the worker pool. */
export async function evaluateFiles<Name extends string>(
  paths: Paths,
  options: WithMetrics<FileOptions, Name> = {},
): Promise<Report> {
  return (await run(paths, resolveReport(options, true))) as Report;
}

/** Two models' reports on the same rows, their differences, and any intervals and gates. Two runs take no paths. */
export async function compareFiles<Name extends string>(
  paths: Paths,
  options: WithMetrics<CompareOptions, Name> | WithMetrics<TwoRuns, Name> | WithMetrics<FileOptions & TwoSides, Name>,
): Promise<Comparison> {
  return (await run(paths, resolveComparison(withRunColumns(options), true))) as Comparison;
}

/** Runs a plan: every model on every target, in one pass over the files. The paths replace the plan's own `files`. */
export async function checkFiles(paths: Paths | undefined, plan: Plan): Promise<CheckResult> {
  const jobOptions = resolvePlan(plan, true);
  return (await run((paths?.length ? paths : plan.files) as Paths, jobOptions)) as CheckResult;
}

/** Finds the segments of files where a metric went wrong. */
export async function explainFiles(paths: Paths, options: ExplainOptions & ReadingOptions): Promise<Explanation> {
  return (await import('./explain.js')).explanationOfFiles(paths, options);
}
