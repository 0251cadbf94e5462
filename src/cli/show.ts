import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { RanksumError } from '../errors.js';
import type { Result } from '../render/result-kinds.js';
import { EXIT_STATUS, examples } from './help.js';
import { PAGE_PARTS } from './page-parts.js';
import { addOutputFlags, deliverResult, splitOutputs } from './reporting.js';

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

export function defineShow(command: Command): void {
  command.description('write a stored JSON result in another form');
  command.argument('<result>', 'what --json printed, or - for standard input');
  addOutputFlags(command);
  command.addHelpText('after', [examples('ranksum show monday.json --html monday.html'), EXIT_STATUS].join('\n'));
  command.action((file: string, given: object) =>
    deliverResult([file], { ...splitOutputs(given)[0], asked: () => PAGE_PARTS }, () => readResult(file)),
  );
}
