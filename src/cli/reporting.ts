// What the commands with a result share: from the flags that ask for an output to its delivery and the exit status.
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Spelling } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { AllOptions, Include } from '../options/types.js';
import type { JobOptions } from '../plan/options.js';
import { counted } from '../render/format.js';
import type { Result } from '../render/result-kinds.js';
import { checkOutput } from './check-output.js';
import { asFlag, singleFlag } from './flags.js';
import { interruptibly } from './interruption.js';
import { type AskedParts, PAGE_PARTS, removePageParts } from './page-parts.js';
import { withProgress } from './progress.js';
import { complain, print } from './streams.js';

const GATE_FAILED = 3;
const STANDARD_OUTPUT = '-';

export interface OutputFlags {
  details?: boolean;
  json?: boolean;
  html?: string;
  markdown?: string;
  csv?: string;
  asked: AskedParts;
}

export const OUTPUT_FLAGS = ['details', 'json', 'html', 'markdown', 'csv'];

/** Splits a command's flags into those of the outputs and the others. */
export function splitOutputs(flags: object): [OutputFlags, object] {
  const { details, json, html, markdown, csv, ...others } = flags as Partial<OutputFlags> & { include?: Include[] };
  return [{ details, json, html, markdown, csv, asked: () => others.include }, others];
}

export function addOutputFlags(command: Command): void {
  const flags = [
    new Option('--details', 'also print every metric of every slice and model'),
    new Option('--json', 'print JSON in place of the tables'),
    singleFlag('--html <file>', 'also write a page with charts; - prints it'),
    singleFlag('--markdown <file>', 'also write a summary for a pull request; - prints it'),
    singleFlag('--csv <file>', 'also write a line for each value; - prints them'),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup('Output:'));
}

type OutputFormat = 'html' | 'markdown' | 'csv' | 'json' | 'text';
type Render = (result: Result, options: { title: string; details: boolean }) => Promise<Iterable<string>>;

/** Any character but ASCII and those of our own numbers may be wider or narrower than one cell. */
const UNUSUAL_WIDTH = /[^ -~\n±…]/;

const renderText: Render = async (result, { details }) => {
  const { layOutText } = await import('../render/text.js');
  const plan = { details, detailsOption: '--details' };
  const text = layOutText(result, { ...plan, measure: ({ length }) => length });
  if (!UNUSUAL_WIDTH.test(text)) return [text];
  // string-width takes about 40 ms to load, so only text that needs it waits for it.
  const { default: measure }: typeof import('string-width') = createRequire(import.meta.url)('string-width');
  return [layOutText(result, { ...plan, measure })];
};

/** Each is loaded when it is asked for, since every run waits for what the command imports. */
const RENDERS: Record<OutputFormat, Render> = {
  html: async (result, { title }) => [(await import('../render/html/page.js')).layOutPage(result, title)],
  markdown: async (result, { title }) => [(await import('../render/markdown.js')).layOutMarkdown(result, title)],
  csv: async (result) => (await import('../render/csv.js')).csvPieces(result),
  json: async (result) => (await import('../render/json.js')).jsonPieces(result),
  text: renderText,
};

/** Gives the form to print and the files to write, and refuses any that clash. */
function checkOutputs(
  flags: OutputFlags,
  inputs: readonly string[],
): { printed: OutputFormat; files: [OutputFormat, string][] } {
  const printed: OutputFormat[] = flags.json ? ['json'] : [];
  const files: [OutputFormat, string][] = [];
  for (const name of ['html', 'markdown', 'csv'] as const) {
    const path = flags[name];
    if (path === undefined) continue;
    if (path === STANDARD_OUTPUT) {
      printed.push(name);
      continue;
    }
    checkOutput(`--${name}`, path, inputs);
    const other = files.find(([, known]) => resolve(known) === resolve(path));
    if (other) throw invalidOption(`--${other[0]} and --${name} name the same file`);
    files.push([name, path]);
  }
  if (printed.length > 1) throw invalidOption(`--${printed[0]} and --${printed[1]} cannot both go to standard output`);
  return { printed: printed[0] ?? 'text', files };
}

function describeInputs([first, ...others]: readonly string[]): string {
  const name = first === '-' ? 'standard input' : basename(first);
  return others.length > 0 ? `${name} and ${counted(others.length, 'other')}` : name;
}

/**
 * Runs `job`, which is given the options that the outputs and the process add, and delivers its result.
 * `guarded` are more files that no output may replace.
 */
export async function deliverResult(
  inputs: readonly string[],
  flags: OutputFlags,
  job: (added: AllOptions, spelling?: Spelling) => Promise<Result>,
  guarded: readonly string[] = [],
): Promise<void> {
  const { printed, files } = checkOutputs(flags, [...inputs, ...guarded]);
  // JSON is the library's result as it is. In the other outputs, notes name flags.
  const spelling = printed === 'json' ? undefined : asFlag;
  await interruptibly(async (signal) => {
    const includeIfPossible = flags.html === undefined ? undefined : [...PAGE_PARTS];
    const result = await withProgress(process.stderr, (onProgress) =>
      job({ includeIfPossible, signal, onProgress }, spelling),
    );
    signal.throwIfAborted();
    const options = { title: describeInputs(inputs), details: flags.details === true };
    const page = flags.html === undefined ? undefined : await RENDERS.html(result, options);
    if (page) removePageParts(result, flags.asked);
    const render = async (form: OutputFormat) => (form === 'html' && page ? page : RENDERS[form](result, options));
    for (const text of await render(printed)) await print(text);
    for (const [name, path] of files) {
      const { writeWhole } = await import('../node/write-whole.js');
      await writeWhole(path, await render(name), signal);
    }
    if (printed === 'csv') {
      for (const note of (await import('../render/grids/notes.js')).describeNotes(result)) complain(`note: ${note}`);
    }
    // A CSV has no place for the slices that went unjudged, so they are named here even if the gates held.
    const hasFailed = 'passed' in result && result.passed === false;
    if (!hasFailed && printed !== 'csv') return;
    const { describeFailures, describeUnjudged } = await import('../render/failures.js');
    for (const line of [...describeFailures(result), ...describeUnjudged(result)]) complain(line);
    if (hasFailed) process.exitCode = GATE_FAILED;
  });
}

/** The files besides its main input that a job reads. */
export function otherInputs({ join = {}, judgments, baselineRun, candidateRun }: AllOptions): string[] {
  return [...Object.values(join), judgments, baselineRun, candidateRun].filter((path) => path !== undefined);
}

/** Delivers the result of a job on files. `resolveJob` is given the options that the outputs and the process add. */
export function deliverFiles(
  paths: string[],
  flags: OutputFlags,
  resolveJob: (added: AllOptions) => JobOptions,
  guarded: readonly string[] = [],
): Promise<void> {
  const job = async (added: AllOptions, spelling?: Spelling): Promise<Result> =>
    (await import('../node/files.js')).resultOfFiles(paths, resolveJob(added), spelling);
  const others = otherInputs(resolveJob({}).shared);
  // Two runs are given by their own flags.
  return deliverResult(paths.length > 0 ? paths : others.toReversed(), flags, job, [...guarded, ...others]);
}
