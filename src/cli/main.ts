// This first script stays small: it reads the command line, and only then loads the engine.
import { printable, RanksumError, spell } from '../errors.js';
import { warmPool } from '../node/pool/threads.js';
import { OPTIONS } from '../options/table.js';
import { STATUS } from './commands.js';
import { asFlag } from './flags.js';
import { type Call, parseCommandLine } from './parse.js';
import { complain } from './streams.js';

/** Workers take longer to start than the engine takes to load, so they start first where the flags leave no doubt. */
function startWorkers({ command, paths, options, own }: Call): void {
  const readsPaths = ['eval', 'compare', 'explain', 'partial'].includes(command) && own.plan === undefined;
  if (readsPaths && OPTIONS.threads.rule.accepts(options.threads ?? 1)) warmPool(paths, options);
}

/** Gives the exit status. */
async function run(words: string[]): Promise<number> {
  const call = parseCommandLine(words);
  if (!call) return (await import('./help.js')).showUsage(words);
  startWorkers(call);
  return (await import('./actions.js')).act(call);
}

/** Says what went wrong, and gives the exit status. */
async function report(error: unknown): Promise<number> {
  if (error instanceof RanksumError) {
    await complain(printable(new RanksumError(error.code, spell(error.wording, asFlag), error).message));
    return error.code === 'WORKER_FAILED' ? STATUS.failed : STATUS.badInput;
  }
  // The system's refusal needs no stack. Anything else is a fault of ours, and does.
  const { syscall, message, stack = String(error) }: NodeJS.ErrnoException = Object(error);
  await complain(syscall ? message : stack);
  return STATUS.failed;
}

// Standard input may still be open, and would keep the process alive.
run(process.argv.slice(2)).catch(report).then(process.exit);
