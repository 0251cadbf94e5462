// Importing the package must load no reader, so these load theirs when they are called.
import type { Asking, AskingPlan, CheckResultFor, ComparisonFor, ReportFor } from '../api/types.js';
import type {
  ComparedModels,
  CompareOptions,
  ExplainOptions,
  FileOptions,
  PlanOptions,
  ReadingOptions,
  TwoSides,
} from '../options/types.js';
import type { Job } from '../plan/job.js';
import { resolveComparison, resolveReport } from '../plan/options.js';
import { resolvePlan } from '../plan/written.js';
import type { Explanation } from '../results.js';
import type { Paths } from './files.js';

type TwoRuns = Omit<CompareOptions, keyof ComparedModels> &
  Partial<ComparedModels> &
  Required<Pick<CompareOptions, 'baselineRun' | 'candidateRun' | 'judgments'>>;

async function run<Asked>(paths: Paths, job: Job): Promise<Asked> {
  return (await import('./files.js')).resultOfFiles(paths, job) as Promise<Asked>;
}

/** The report of files, folders or `-` for standard input, decoded on the worker pool. */
export async function evaluateFiles<Name extends string = 'default', Gate extends string = never>(
  paths: Paths,
  options: Asking<FileOptions, Name, Gate> = {},
): Promise<ReportFor<NoInfer<Name>, NoInfer<Gate>>> {
  return run(paths, resolveReport(options, true));
}

/** Two models' reports on the same rows, their differences, and any intervals and gates. Two runs take no paths. */
export async function compareFiles<Name extends string = 'default', Gate extends string = never>(
  paths: Paths,
  options:
    | Asking<CompareOptions, Name, Gate>
    | Asking<TwoRuns, Name, Gate>
    | Asking<FileOptions & TwoSides, Name, Gate>,
): Promise<ComparisonFor<NoInfer<Name>, NoInfer<Gate>>> {
  return run(paths, resolveComparison(options, true));
}

/** Runs a plan: every model on every target, in one pass over the files. The paths replace the plan's own `files`. */
export async function checkFiles<const Given extends PlanOptions>(
  paths: Paths | undefined,
  plan: AskingPlan<Given>,
): Promise<CheckResultFor<Given>> {
  const job = resolvePlan(plan, true);
  return run((paths?.length ? paths : plan.files) as Paths, job);
}

/** Finds the segments of files where a metric went wrong. */
export async function explainFiles(paths: Paths, options: ExplainOptions & ReadingOptions): Promise<Explanation> {
  return (await import('./files.js')).explanationOfFiles(paths, options);
}
