// What the commands with a result share: from the flags that ask for an output to its delivery and the exit status.
import { basename, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Draft } from '../engine/draft.js';
import type { Result } from '../engine/result.js';
import type { Spelling } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { AllOptions, Include } from '../options/types.js';
import { counted } from '../render/format.js';
import { checkOutput } from './check-output.js';
import { asFlag, singleFlag } from './flags.js';
import { interruptibly } from './interruption.js';
import { withProgress } from './progress.js';
import { complain, print } from './streams.js';

const GATE_FAILED = 3;
const STANDARD_OUTPUT = '-';
const FOR_PAGE: Include[] = ['confusion', 'curves', 'classes'];

export interface OutputFlags {
  json?: boolean;
  html?: string;
  markdown?: string;
  csv?: string;
}

export const OUTPUT_FLAGS = ['json', 'html', 'markdown', 'csv'];

/** A command's flags as those of the outputs, and the others. */
export function splitOutputs({ json, html, markdown, csv, ...others }: OutputFlags): [OutputFlags, object] {
  return [{ json, html, markdown, csv }, others];
}

export function addOutputFlags(command: Command): void {
  const flags = [
    new Option('--json', 'print JSON in place of the table'),
    singleFlag('--html <file>', 'also write a self-contained page with charts'),
    singleFlag('--markdown <file>', 'also write a summary for a pull request; - prints it in place of the table'),
    singleFlag('--csv <file>', 'also write a line for each value; - prints them in place of the table'),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup('Output:'));
}

type Render = (result: Result, title: string) => Promise<Iterable<string>>;

/** Each is loaded when it is asked for, since every run waits for what the command imports. */
const RENDERS: Record<'html' | 'markdown' | 'csv' | 'json' | 'table', Render> = {
  html: async (result, title) => [(await import('../render/html/page.js')).toHtml(result, title)],
  markdown: async (result, title) => [(await import('../render/markdown.js')).toMarkdown(result, title)],
  csv: async (result) => (await import('../render/csv.js')).csvPieces(result),
  json: async (result) => (await import('../render/json.js')).jsonPieces(result),
  table: async (result) => [(await import('../render/text.js')).toText(result)],
};

/** What is printed, and the files that are written, once they are known to be sound. */
function outputsOf(
  flags: OutputFlags,
  inputs: readonly string[],
): { printed: keyof typeof RENDERS; files: [keyof typeof RENDERS, string][] } {
  const printed: (keyof typeof RENDERS)[] = flags.json ? ['json'] : [];
  const files: [keyof typeof RENDERS, string][] = [];
  for (const name of ['html', 'markdown', 'csv'] as const) {
    const path = flags[name];
    if (path === undefined) continue;
    if (path === STANDARD_OUTPUT && name !== 'html') {
      printed.push(name);
      continue;
    }
    checkOutput(`--${name}`, path, inputs);
    const other = files.find(([, known]) => resolve(known) === resolve(path));
    if (other) throw invalidOption(`--${other[0]} and --${name} name the same file`);
    files.push([name, path]);
  }
  if (printed.length > 1) throw invalidOption(`--${printed[0]} and --${printed[1]} cannot both go to standard output`);
  return { printed: printed[0] ?? 'table', files };
}

function titleOf([first, ...others]: readonly string[]): string {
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
  const { printed, files } = outputsOf(flags, [...inputs, ...guarded]);
  // JSON is the library's result as it is. In the other outputs, notes name flags.
  const spelling = printed === 'json' ? undefined : asFlag;
  await interruptibly(async (signal) => {
    const includeIfPossible = flags.html === undefined ? undefined : FOR_PAGE;
    const result = await withProgress(process.stderr, (onProgress) =>
      job({ includeIfPossible, signal, onProgress }, spelling),
    );
    signal.throwIfAborted();
    for (const text of await RENDERS[printed](result, titleOf(inputs))) await print(text);
    for (const [name, path] of files) {
      const { writeWhole } = await import('../node/write-whole.js');
      await writeWhole(path, await RENDERS[name](result, titleOf(inputs)), signal);
    }
    if (printed === 'csv') {
      for (const note of (await import('../render/grids/notes.js')).describeNotes(result)) complain(`note: ${note}`);
    }
    if (result.passed !== false) return;
    for (const failure of (await import('../render/failures.js')).describeFailures(result)) complain(failure);
    process.exitCode = GATE_FAILED;
  });
}

/** The files besides its main input that a job reads. */
export function otherInputs({ join = {}, judgments }: AllOptions): string[] {
  return [...Object.values(join), ...(judgments === undefined ? [] : [judgments])];
}

/** Delivers the result of a job on files. `draftOf` is given the options that the outputs and the process add. */
export function deliverFiles(
  paths: string[],
  flags: OutputFlags,
  draftOf: (added: AllOptions) => Draft,
  guarded: readonly string[] = [],
): Promise<void> {
  const job = async (added: AllOptions, spelling?: Spelling): Promise<Result> =>
    (await import('../node/files.js')).resultOfFiles(paths, draftOf(added), spelling);
  return deliverResult(paths, flags, job, [...guarded, ...otherInputs(draftOf({}).shared)]);
}
