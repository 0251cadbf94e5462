// What each command does. A job loads only the code that it needs.
import { readFileSync } from 'node:fs';
import { RanksumError } from '../errors.js';
import { resultOfFiles, withFiles } from '../node/files.js';
import { ownStandardInput } from '../node/io/standard-input.js';
import { invalidOption } from '../options/rules.js';
import { comparesRuns, withRunColumns } from '../options/runs.js';
import { comparesSides } from '../options/sides.js';
import type { AllOptions } from '../options/types.js';
import type { Job } from '../plan/job.js';
import { resolveComparison, resolveReport } from '../plan/options.js';
import { resolvePlan } from '../plan/written.js';
import type { Result } from '../render/scorecard.js';
import { type CommandName, STATUS } from './commands.js';
import { type Delivery, deliverPartial, deliverResult, PAGE_PARTS } from './deliver.js';
import type { JobFlags } from './flags.js';
import { type Call, refuseBeside } from './parse.js';

/** A job on files, before the process has added its own options. */
interface FileJob extends Delivery {
  paths: string[];
  resolve(added: AllOptions): Job;
}

/** Every file that a job reads. The first names the result: for two runs, that is the candidate's. */
function listInputs(
  paths: string[],
  { join = {}, judgments, baselineRun, candidateRun }: Omit<AllOptions, 'memoryLimit'>,
) {
  const others = [candidateRun, baselineRun, judgments, ...Object.values(join ?? {})].filter(
    (path) => path !== undefined,
  );
  return { inputs: [...paths, ...others], titles: paths.length > 0 ? paths : others };
}

function resolveModels(given: JobFlags): Job {
  const options = withRunColumns(given);
  const lacking = (['baseline', 'candidate'] as const).find((side) => options[side] === undefined);
  if (lacking && !comparesSides(options)) throw invalidOption(`required option '--${lacking} <columns>' not specified`);
  return resolveComparison(options, true);
}

function jobFromFlags({ paths, options }: Call, compares: boolean): FileJob {
  if (paths.length === 0 && !comparesRuns(options)) throw invalidOption("missing required argument 'files'");
  const resolve = (all: JobFlags) => (compares ? resolveModels(all) : resolveReport(all, true));
  return {
    ...listInputs(paths, options),
    paths,
    asked: () => options.include,
    resolve: (added) => resolve({ ...options, ...added }),
  };
}

async function jobFromPlan(file: string, given: string[], options: JobFlags): Promise<FileJob> {
  const plan = (await import('./plan-file.js')).loadPlan(file, options);
  const paths = given.length > 0 ? given : [plan.files ?? []].flat();
  if (paths.length === 0)
    throw invalidOption('there are no files: name them after the plan, or under "files" in it', 'files');
  return {
    inputs: [...listInputs(paths, plan).inputs, file],
    titles: paths,
    paths,
    asked: (target = '') => plan.targets[target].include ?? plan.include,
    resolve: (added) => resolvePlan({ ...plan, ...added }, true),
  };
}

function report(job: FileJob, { own }: Call): Promise<number> {
  return deliverResult(job, own, (added, spelling) => resultOfFiles(job.paths, job.resolve(added), spelling));
}

async function partial(call: Call): Promise<number> {
  const { paths, options, own } = call;
  if (own.output === undefined) throw invalidOption("required option '--output <file>' not specified");
  refuseBeside(call, 'plan', (name) => ['baseline', 'candidate', 'score', 'predicted'].includes(name));
  const compares = Boolean(options.baseline ?? options.candidate) || comparesRuns(options) || comparesSides(options);
  const job = own.plan === undefined ? jobFromFlags(call, compares) : await jobFromPlan(own.plan, paths, options);
  return deliverPartial(job.inputs, own.output, (run, store) => withFiles(job.paths, job.resolve(run), store, true));
}

function explain({ paths, options, own }: Call): Promise<number> {
  return deliverResult(listInputs(paths, options), own, async (added, spelling) =>
    (await import('../node/explain.js')).explanationOfFiles(paths, { ...options, ...added }, spelling),
  );
}

async function readResult(file: string): Promise<Result> {
  const { fromJson } = await import('../render/from-json.js');
  try {
    return fromJson(JSON.parse(readFileSync(file === '-' ? 0 : file, 'utf8')));
  } catch (cause) {
    // The parser's message would quote the file, which may be anything.
    const reason = cause instanceof SyntaxError ? 'it is not JSON' : (cause as Error).message;
    throw new RanksumError('INVALID_FILE', `the result cannot be read: ${reason}`, { file }, { cause });
  }
}

async function bench({ own: { rows = 10_000_000 } }: Call): Promise<number> {
  if (!Number.isSafeInteger(rows) || rows < 1)
    throw invalidOption('--rows must be a whole number above 0, such as 1000000 or 1e6');
  await (await import('../bench/run.js')).runBench({ rows }, console.log);
  return STATUS.done;
}

const ACTIONS: Record<CommandName, (call: Call) => Promise<number>> = {
  eval: (call) => report(jobFromFlags(call, false), call),
  compare: (call) => report(jobFromFlags(call, true), call),
  check: async (call) => report(await jobFromPlan(call.paths[0], call.paths.slice(1), call.options), call),
  explain,
  partial,
  merge: async (call) => (await import('./merge.js')).merge(call),
  show: ({ paths, own }) => deliverResult({ inputs: paths, asked: () => PAGE_PARTS }, own, () => readResult(paths[0])),
  bench,
};

/** Gives the exit status. */
export function act(call: Call): Promise<number> {
  ownStandardInput();
  return ACTIONS[call.command](call);
}
