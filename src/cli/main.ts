import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { printable, RanksumError, spell } from '../errors.js';
import { ownStandardInput } from '../node/io/standard-input.js';
import { defineBench } from './bench.js';
import { defineCheck } from './check.js';
import { exposeCollector } from './collector.js';
import { defineCompare } from './compare.js';
import { defineEval } from './eval.js';
import { defineExplain } from './explain.js';
import { asFlag, checkValues } from './flags.js';
import { EXIT_STATUS, examples, putCommonFlagsFirst } from './help.js';
import { defineMerge } from './merge.js';
import { addOptionsFile } from './options-file.js';
import { definePartial } from './partial.js';
import { defineShow } from './show.js';
import { complain, writeTo } from './streams.js';

const FAILED = 1;
const BAD_INPUT = 2;

const EXAMPLES = examples(
  'ranksum eval predictions.csv --label clicked --score p_click',
  "ranksum compare scored/ --baseline p_live --candidate p_new --unit user --require 'rocAuc.low>0'",
  'ranksum check plan.json --markdown verdict.md',
  'ranksum eval --help',
);

/** Says what went wrong, and returns the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  if (error instanceof RanksumError) {
    complain(printable(new RanksumError(error.code, spell(error.wording, asFlag), error).message));
    return error.code === 'WORKER_FAILED' ? FAILED : BAD_INPUT;
  }
  // The system's refusal needs no stack. Anything else is a fault of ours, and does.
  complain(error instanceof Error ? ('syscall' in error ? error.message : String(error.stack)) : String(error));
  return FAILED;
}

exposeCollector();
ownStandardInput();
const { version } = createRequire(import.meta.url)('../../package.json');
const program = new Command('ranksum')
  .description("Evaluate a model's predictions, exactly and fast.")
  .version(version)
  .exitOverride()
  .configureOutput({
    // Off a terminal, the parser would wrap help at 80 columns.
    getOutHelpWidth: () => process.stdout.columns ?? 120,
    outputError: (message) => complain(message.replace(/^error: /, '')),
  })
  .addHelpText('after', [EXAMPLES, EXIT_STATUS].join('\n'));
const JOBS = {
  eval: defineEval,
  compare: defineCompare,
  check: defineCheck,
  explain: defineExplain,
  partial: definePartial,
  merge: defineMerge,
};
const COMMANDS = { ...JOBS, show: defineShow, bench: defineBench };
const [asked] = process.argv.slice(2);
for (const [name, define] of Object.entries(COMMANDS)) {
  // Making a command's flags takes a millisecond or two, so a job does not wait for those of the others.
  if (name !== asked && Object.hasOwn(COMMANDS, asked)) continue;
  const command = program.command(name);
  define(command);
  if (!Object.hasOwn(JOBS, name)) continue;
  addOptionsFile(command);
  putCommonFlagsFirst(command);
}

const streams = [process.stdout, process.stderr];
// A failed write reaches its caller. Without a listener it would also crash the process.
for (const stream of streams) stream.on('error', () => {});

async function run(): Promise<never> {
  try {
    checkValues(program, process.argv.slice(2));
    await program.parseAsync();
  } catch (error) {
    process.exitCode = report(error);
  }
  // Standard input may still be open, and would keep the process alive.
  await Promise.allSettled(streams.map((stream) => writeTo(stream, '')));
  process.exit();
}

run();
