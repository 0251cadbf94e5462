// `--options FILE` takes flags as JSON, so that a program in another language need not know each flag's syntax.
import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError, type Option } from 'commander';
import { printable, quote, RanksumError } from '../errors.js';
import { invalidOption, isPlainObject } from '../options/rules.js';

function readOptions(file: string): Record<string, unknown> {
  try {
    const options = JSON.parse(readFileSync(file, 'utf8'));
    if (isPlainObject(options)) return options;
  } catch (cause) {
    if (!(cause instanceof SyntaxError))
      throw new RanksumError('INVALID_FILE', printable((cause as Error).message), { file });
  }
  throw new RanksumError('INVALID_FILE', 'the options must be a JSON object', { file });
}

/** Gives the value that the flag's parser would. Lists and objects are already that. */
function toFlagValue(flag: Option, value: unknown): unknown {
  // A name is taken whole, even with a comma in it.
  if (flag.attributeName() === 'by') return [value].flat().map((cross) => [cross].flat());
  if (flag.flags.endsWith('<columns>')) return [value].flat();
  if (typeof value === 'object' || !flag.parseArg) return value;
  try {
    return flag.parseArg(String(value), undefined);
  } catch (error) {
    if (!(error instanceof InvalidArgumentError)) throw error;
    throw invalidOption(`${flag.long} cannot be ${quote(value)}. ${error.message}`, flag.attributeName());
  }
}

function setFlags(command: Command, file: string): void {
  for (const [name, value] of Object.entries(readOptions(file))) {
    const flag = command.options.find((each) => each.attributeName() === name);
    if (!flag) throw invalidOption(`ranksum ${command.name()} has no option ${quote(name)}`, name);
    if (command.getOptionValueSource(name) === 'cli') throw invalidOption(`${flag.long} is given twice`, name);
    command.setOptionValueWithSource(name, toFlagValue(flag, value), 'cli');
  }
}

export function addOptionsFile(command: Command): void {
  command.option('--options <file>', 'more flags, as a JSON object with their names in camel case');
  command.on('option:options', (file: string) => {
    setFlags(command, file);
    // The action would take it for an option of the job.
    Reflect.deleteProperty(command.opts(), 'options');
  });
}
