// What each command does. A job loads only the code that it needs.
import { explanationOfFiles, resultOfFiles, withFiles } from '../node/files.js';
import { ownStandardInput } from '../node/io/standard-input.js';
import { invalidOption } from '../options/rules.js';
import type { AllOptions } from '../options/types.js';
import type { Job } from '../plan/job.js';
import { comparesRuns, comparesSides, isComparison, resolveComparison, resolveReport } from '../plan/options.js';
import { resolvePlan } from '../plan/written.js';
import { type CommandName, STATUS } from './commands.js';
import { type Delivery, deliverPartial, deliverResult } from './deliver.js';
import { readWhole, unreadable } from './files.js';
import type { JobFlags } from './flags.js';
import { type Call, refuseBeside } from './parse.js';

/** A job on files, before the process has added its own options. */
interface FileJob extends Delivery {
  paths: string[];
  resolve(added: AllOptions): Job;
}

/** Every file that a job reads. The first names the result: for two runs, that is the candidate's. */
function listInputs(paths: string[], options: Omit<AllOptions, 'memoryLimit'>): Delivery {
  const { candidateRun, baselineRun, judgments, join } = options;
  const others = [candidateRun, baselineRun, judgments, ...Object.values(join ?? {})].flatMap((path) => path ?? []);
  return { inputs: [...paths, ...others], titles: paths.length > 0 ? paths : others };
}

function resolveModels(options: JobFlags): Job {
  const lacking = (['baseline', 'candidate'] as const).find((side) => options[side] === undefined);
  if (lacking && !comparesSides(options) && !comparesRuns(options))
    throw invalidOption(`required option '--${lacking} <columns>' not specified`);
  return resolveComparison(options, true);
}

function jobFromFlags({ paths, options }: Call, compares: boolean): FileJob {
  if (paths.length === 0 && !comparesRuns(options)) throw invalidOption("missing required argument 'files'");
  const resolve = (added: AllOptions) =>
    compares ? resolveModels({ ...options, ...added }) : resolveReport({ ...options, ...added }, true);
  return { ...listInputs(paths, options), paths, asked: () => options.include, resolve };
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
  const job =
    own.plan === undefined ? jobFromFlags(call, isComparison(options)) : await jobFromPlan(own.plan, paths, options);
  return deliverPartial(job.inputs, own.output, (run, store) => withFiles(job.paths, job.resolve(run), store, true));
}

function explain({ paths, options, own }: Call): Promise<number> {
  return deliverResult(listInputs(paths, options), own, (added, spelling) =>
    explanationOfFiles(paths, { ...options, ...added }, spelling),
  );
}

async function show({ paths, own }: Call): Promise<number> {
  const { fromJson } = await import('../render/from-json.js');
  const read = async () => readWhole(paths[0], 'the result', (text) => fromJson(JSON.parse(text)));
  return deliverResult({ inputs: paths }, own, read).catch((cause: unknown) => {
    // Only the top of a stored result is checked, so damage further in shows when it is laid out.
    throw cause instanceof TypeError ? unreadable(paths[0], 'the result', 'a part of it is damaged', cause) : cause;
  });
}

async function bench({ own: { rows = 10_000_000 } }: Call): Promise<number> {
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
  show,
  bench,
};

/**
 * The `gc` function that `node --expose-gc` would give, which a job needs to keep to its memory limit. The flag holds
 * for the whole process, so the library never sets it. It is set on first use, which few jobs reach.
 */
function collectGarbage(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
  // Only a new context gets the function.
  globalThis.gc = process.getBuiltinModule('node:vm').runInNewContext('gc');
  globalThis.gc?.();
}

/** Gives the exit status. */
export function act(call: Call): Promise<number> {
  globalThis.gc ??= collectGarbage as NodeJS.GCFunction;
  ownStandardInput();
  return ACTIONS[call.command](call);
}
