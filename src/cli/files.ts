// The files that the command itself reads and writes, apart from a job's rows.
import { accessSync, constants, fstatSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { printable, RanksumError } from '../errors.js';

export function unreadable(file: string, what: string, reason: string, cause: unknown): RanksumError {
  return new RanksumError('INVALID_FILE', `${what} cannot be read: ${reason}`, { file }, { cause });
}

/** Reads a file or standard input whole. `what` names it in an error. */
export function readWhole<Value>(file: string, what: string, parse: (text: string) => Value): Value {
  try {
    return parse(new TextDecoder().decode(readFileSync(file === '-' ? 0 : file)));
  } catch (cause) {
    // The parser's message would quote the file, which may be anything.
    const reason = cause instanceof SyntaxError ? 'it is not JSON' : printable((cause as Error).message);
    throw unreadable(file, what, reason, cause);
  }
}

function tryStat(path: string): Stats | undefined {
  try {
    return path === '-' ? fstatSync(0) : statSync(path);
  } catch {
    // The reader explains an input that cannot be opened.
    return undefined;
  }
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function findFault(output: string, inputs: readonly string[]): string | undefined {
  const folder = dirname(output);
  if (output === '' || output === '-' || output.endsWith(sep)) return 'needs the name of a file';
  if (!tryStat(folder)?.isDirectory()) return 'is in a folder that does not exist';
  if (!isWritable(folder)) return 'is in a folder that cannot be written to';
  const existing = tryStat(output);
  if (existing && !existing.isFile()) return 'exists, and is not a regular file';
  for (const input of inputs) {
    const stats = tryStat(input);
    if (existing && stats?.dev === existing.dev && stats.ino === existing.ino) return 'would overwrite an input';
    if (input !== '-' && stats?.isDirectory() && (realpathSync(folder) + sep).startsWith(realpathSync(input) + sep)) {
      return 'is inside an input folder, where the next run would read it';
    }
  }
  return undefined;
}

/** Refuses an output that cannot or must not be written, before a long job is spent on it. */
export function checkOutput(flag: string, output: string, inputs: readonly string[]): void {
  const fault = findFault(output, inputs);
  if (fault) throw new RanksumError('INVALID_OPTION', `${flag} "${output}" ${fault}`);
}
