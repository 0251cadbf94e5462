// Runs a job, and writes its result or its partial where the flags say.
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import type { Spelling } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { AllOptions, Include, RunOptions } from '../options/types.js';
import { counted } from '../render/format.js';
import { listScorecards, type Result } from '../render/scorecard.js';
import type { Evaluation } from '../run/evaluation.js';
import { STATUS } from './commands.js';
import { checkOutput } from './files.js';
import { asFlag, type OwnFlags } from './flags.js';
import { interruptibly } from './interruption.js';
import { jsonPieces } from './json.js';
import { withProgress } from './progress.js';
import { complain, isTerminal, print, writeTo } from './streams.js';

/** A page draws from parts of a report that nobody may have asked for. The job makes them, and only the page shows them. */
const PAGE_PARTS = ['confusion', 'curves', 'classes'] as const satisfies Include[];

export interface Delivery {
  /** The files that no output may replace. */
  inputs: string[];
  /** Those that the result is named after, unless that is all of them. */
  titles?: string[];
  /** Gives the parts that the user asked for: in a plan, those of a target. Without it, every part is shown. */
  asked?(target?: string): readonly Include[] | undefined;
}

type Form = 'html' | 'markdown' | 'csv' | 'json' | 'text';

/** Any character but ASCII and those of our own numbers may be wider or narrower than one cell. */
const UNUSUAL_WIDTH = /[^ -~±…]/;
let stringWidth: typeof import('string-width').default;

/** string-width takes about 40 ms to load, so only text that needs it waits for it. */
function measure(text: string): number {
  if (!UNUSUAL_WIDTH.test(text)) return text.length;
  stringWidth ??= createRequire(import.meta.url)('string-width').default;
  return stringWidth(text);
}

async function render(form: Form, result: Result, title: string, details = false): Promise<Iterable<string>> {
  if (form === 'json') return jsonPieces(result);
  if (form === 'csv') return (await import('../render/csv.js')).csvPieces(result);
  if (form === 'html') return [(await import('../render/html/page.js')).layOutPage(result, title)];
  if (form === 'markdown') return [(await import('../render/markdown.js')).layOutMarkdown(result, title)];
  return [(await import('../render/text.js')).layOutText(result, { details, detailsOption: '--details', measure })];
}

/** Gives the form to print and the files to write, and refuses any that clash. */
function checkOutputs(flags: OwnFlags, inputs: readonly string[]): { printed: Form; files: [Form, string][] } {
  const printed: Form[] = flags.json ? ['json'] : [];
  const files: [Form, string][] = [];
  for (const form of ['html', 'markdown', 'csv'] as const) {
    const path = flags[form];
    if (path === '-') printed.push(form);
    if (path === '-' || path === undefined) continue;
    checkOutput(`--${form}`, path, inputs);
    const other = files.find(([, known]) => resolve(known) === resolve(path));
    if (other) throw invalidOption(`--${other[0]} and --${form} name the same file`);
    files.push([form, path]);
  }
  if (printed.length > 1) throw invalidOption(`--${printed[0]} and --${printed[1]} cannot both go to standard output`);
  return { printed: printed[0] ?? 'text', files };
}

function describeInputs([first, ...others]: readonly string[]): string {
  const name = first === '-' ? 'standard input' : basename(first);
  return others.length > 0 ? `${name} and ${counted(others.length, 'other')}` : name;
}

function removePageParts(result: Result, asked: Required<Delivery>['asked']): void {
  for (const { entry, models } of listScorecards(result)) {
    const unasked = PAGE_PARTS.filter((part) => !asked(entry?.target)?.includes(part));
    for (const findings of models.flatMap(({ report }) => [report, ...report.slices]))
      for (const part of unasked) Reflect.deleteProperty(findings, part);
  }
}

/** A CSV has no place for notes or for the slices that went unjudged, so those are said even if the gates held. */
async function sayVerdict(result: Result, isCsv: boolean): Promise<number> {
  const hasFailed = 'passed' in result && result.passed === false;
  const notes = isCsv ? (await import('../render/notes.js')).describeNotes(result) : [];
  for (const note of notes) await complain(`note: ${note}`);
  if (hasFailed || isCsv) {
    const { describeFailures, describeUnjudged } = await import('../render/verdict.js');
    const cards = listScorecards(result);
    for (const line of [...describeFailures(cards), ...describeUnjudged(cards)]) await complain(line);
  }
  return hasFailed ? STATUS.gateFailed : STATUS.done;
}

const terminal = () => (isTerminal('stderr') ? process.stderr : undefined);

/** `job` is given the options that the outputs and the process add. Gives the exit status. */
export function deliverResult(
  { inputs, titles = inputs, asked }: Delivery,
  flags: OwnFlags,
  job: (added: AllOptions, spelling?: Spelling) => Promise<Result>,
): Promise<number> {
  const { printed, files } = checkOutputs(flags, inputs);
  const includeIfPossible = flags.html === undefined ? undefined : [...PAGE_PARTS];
  // JSON is the library's result as it is. In the other outputs, notes name flags.
  const spelling = printed === 'json' ? undefined : asFlag;
  return interruptibly(async (signal) => {
    const result = await withProgress(terminal(), (onProgress) =>
      job({ includeIfPossible, signal, onProgress }, spelling),
    );
    signal.throwIfAborted();
    const title = describeInputs(titles);
    const page = includeIfPossible && (await render('html', result, title));
    if (page && asked) removePageParts(result, asked);
    const pieces = async (form: Form) => (form === 'html' && page) || render(form, result, title, flags.details);
    await print(await pieces(printed));
    for (const [form, path] of files)
      await (await import('../node/store/write-whole.js')).writeWhole(path, await pieces(form), signal);
    return sayVerdict(result, printed === 'csv');
  });
}

async function store(evaluation: Evaluation, output: string, signal: AbortSignal): Promise<void> {
  const pieces = (await import('../run/stored.js')).encodeEvaluation(evaluation);
  if (output !== '-')
    return (await import('../node/store/write-whole.js')).writeWhole(output, pieces, signal, evaluation.fileMode);
  for (const piece of pieces) {
    signal.throwIfAborted();
    await writeTo('stdout', piece);
  }
}

/** `job` is given the options that the process adds, and a function that writes its evaluation out. */
export async function deliverPartial(
  inputs: readonly string[],
  output: string,
  job: (run: RunOptions, store: (evaluation: Evaluation) => Promise<void>) => Promise<void>,
): Promise<number> {
  if (output !== '-') checkOutput('--output', output, inputs);
  else if (isTerminal('stdout'))
    throw invalidOption('a partial is binary: give --output a file, or pipe standard output');
  await interruptibly((signal) =>
    withProgress(terminal(), (onProgress) =>
      job({ signal, onProgress }, (evaluation) => store(evaluation, output, signal)),
    ),
  );
  return STATUS.done;
}
