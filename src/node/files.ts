// Jobs on files.
import { option, quote, RanksumError, relocate, type Spelling } from '../errors.js';
import { abortable } from '../in-order.js';
import { checkRule, invalidOption, NAMES } from '../options/rules.js';
import type { AllOptions } from '../options/types.js';
import { addNotes } from '../partial/tally.js';
import { compile, prepare } from '../plan/compile.js';
import type { Job } from '../plan/job.js';
import { comparesRuns } from '../plan/options.js';
import { explainByOptions } from '../plan/written.js';
import type { Explanation } from '../results.js';
import { Evaluation } from '../run/evaluation.js';
import type { JobResult } from '../run/result/result.js';
import { Supervisor } from '../run/supervisor.js';
import { planSplits } from './io/index.js';
import { NODE } from './platform.js';
import { type JobReader, scanInto } from './scan/evaluation.js';
import { findFilters, findSkips, type Opener, OpenInput, toReadOptions } from './scan/input.js';

export type Paths = string | readonly string[];

/** The share of the time that reading takes, for the progress bar. */
const READ_SHARE = 0.8;

/** The rows of several files are stacked, which is not what one name for both models in two files can mean. */
function checkTwoModels({ form, targets: [{ models }] }: Job, paths: readonly string[]): void {
  if (form !== 'comparison' || paths.length < 2 || models.length < 2 || models[0].name !== models[1].name) return;
  const cause = `both models are the column ${quote(models[0].name)}, and the files' rows are stacked, not paired`;
  const remedy = `give one file, and the other with ${option('join', 'other=FILE')} and ${option('on')} or ${option('inOrder')}`;
  throw invalidOption(`${cause}: ${remedy}; its column is then other.${models[0].name?.slice(0, 60)}`, 'candidate');
}

/** Of two runs, the first stands for the job's own files. */
function findBaselineRun(paths: Paths | undefined, { form, shared }: Job): Paths {
  const { baselineRun, candidateRun, judgments, join } = shared;
  const fault = (reason: string): RanksumError =>
    invalidOption(`${option('baselineRun')} and ${option('candidateRun')} ${reason}`, 'candidateRun');
  if (form !== 'comparison') throw fault('are for a comparison');
  if (baselineRun === undefined || candidateRun === undefined) throw fault('must both be given');
  if (judgments === undefined) throw fault(`need ${option('judgments')}`);
  if ([paths ?? []].flat().length > 0 || join) throw fault(`take no other files, and no ${option('join')}`);
  return baselineRun;
}

function joinsInputs({ shared: { join, on, inOrder, headerless, judgments, format } }: Job): boolean {
  return (join ?? on ?? headerless ?? judgments) !== undefined || inOrder === true || format === 'trec';
}

async function plainReader(paths: readonly string[], job: Job, open: Opener): Promise<JobReader> {
  // Mistakes in the options show before the input is opened, which may wait for a pipe.
  const { inputs, peeked, plan: known } = prepare(job);
  const input = await open(paths, { ...toReadOptions(job, inputs), filters: findFilters(inputs) }, findSkips(inputs));
  const plan = known ?? compile(job, { lengths: await input.readLengths(peeked) });
  return { plan, read: (scan) => scanInto(scan, input.files(plan.inputs.requests)) };
}

/** Reads files into an evaluation, and lends it to `use`. With `isShard`, that only stores it as a partial. */
export async function withFiles<Value>(
  given: Paths,
  job: Job,
  use: (evaluation: Evaluation, supervisor: Supervisor) => Promise<Value>,
  isShard = false,
): Promise<Value> {
  const paths = comparesRuns(job.shared) ? findBaselineRun(given, job) : given;
  checkRule(NAMES, paths ?? null, undefined, 'the paths');
  const names = [paths].flat();
  checkTwoModels(job, names);
  const { signal } = job.shared;
  const inputs: OpenInput[] = [];
  const open: Opener = async (own, options, skips) => {
    const input = new OpenInput(await abortable(planSplits(own, options, skips), signal), options, signal);
    inputs.push(input);
    return input;
  };
  let evaluation: Evaluation | undefined;
  try {
    const { plan, read } = joinsInputs(job)
      ? await (await import('./join/index.js')).joinedReader(names, job, open)
      : await plainReader(names, job, open);
    evaluation = new Evaluation(plan, job.shared, NODE);
    const supervisor = new Supervisor(evaluation, isShard ? 1 : READ_SHARE);
    await read({ plan, evaluation, supervisor, isShard });
    const notes = inputs.flatMap((input) => input.plan.notes);
    // The job's own files are opened first.
    const [own, ...joined] = inputs.map((input) => [...input.plan.inputs]);
    const skipped = own.reduce((rows, { skippedRows = 0 }) => rows + skippedRows, 0);
    for (const [target, tally] of notes.length + skipped > 0 ? evaluation.open(plan).entries() : []) {
      addNotes(tally.notes, notes);
      if (plan.inputs.targets[target].where.length > 0) tally.filteredRows = (tally.filteredRows ?? 0) + skipped;
    }
    if (isShard)
      await (await import('./store/sources.js')).recordSources(evaluation, [own, joined.flat()], job, supervisor.pacer);
    else if (own.length > 1) await (await import('./store/sources.js')).checkNoCopies(own, supervisor.pacer);
    return await use(evaluation, supervisor);
  } catch (error) {
    const isOneEmptyFile = error instanceof RanksumError && error.code === 'EMPTY_INPUT' && names.length === 1;
    throw isOneEmptyFile
      ? relocate(error, { file: names[0] === '-' ? 'stdin' : names[0] })
      : explainByOptions(error, job);
  } finally {
    evaluation?.dispose();
    for (const input of inputs) await input.close();
  }
}

export function resultOfFiles(paths: Paths, job: Job, spelling?: Spelling): Promise<JobResult> {
  return withFiles(paths, job, (_, supervisor) => supervisor.result(spelling));
}

export async function explanationOfFiles(paths: Paths, options: AllOptions, spelling?: Spelling): Promise<Explanation> {
  const { job, finish } = (await import('../explain/explain.js')).prepareExplanation(options, true, spelling);
  return withFiles(paths, job, finish);
}
