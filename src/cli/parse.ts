// From the words of a command line to a command, its arguments and its options.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { option, printable, quote, RanksumError } from '../errors.js';
import { invalidOption, isPlainObject } from '../options/rules.js';
import { COMMANDS, type CommandName, listFlags } from './commands.js';
import { type Flag, flagUsage, type JobFlags, MODEL_FLAGS, type OwnFlags, toFlag } from './flags.js';
import { InvalidValue, PARSERS, parseList, SINGLE_VALUES } from './values.js';

export interface Call {
  command: CommandName;
  paths: string[];
  options: JobFlags;
  own: OwnFlags;
}

/** A command's flags, and the values that they have been given so far. */
class FlagValues {
  readonly values: Record<string, unknown> = {};
  readonly #texts = new Map<string, string>();

  constructor(
    readonly command: CommandName,
    readonly flags = listFlags(COMMANDS[command]),
  ) {}

  /** A list grows with each use of its flag. */
  add(name: string, text: string): void {
    const flag = this.flags.get(name) as Flag;
    const { syntax = 'text', effect } = flag;
    const earlier = this.#texts.get(name) ?? text;
    // Either of two values may be the one that was meant. But how a job runs changes no number, so there the later wins.
    if (earlier !== text && syntax in SINGLE_VALUES && effect !== 'run') {
      const both = `${quote(earlier)} and ${quote(text)}`;
      throw invalidOption(`${toFlag(name)} takes one value, but is given ${both}: leave one out`);
    }
    this.#texts.set(name, text);
    try {
      this.values[name] =
        syntax === 'switch' ? flag.default !== true : PARSERS[syntax](text, this.values[name] as never);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      const subject = `option '${flagUsage(name, flag)}' argument '${printable(text)}'`;
      throw invalidOption(`${subject} is invalid. ${error.message}`, name);
    }
  }

  addFile(file: string): void {
    for (const [name, value] of Object.entries(readOptions(file))) {
      const flag = name === 'options' ? undefined : this.flags.get(name);
      if (!flag) throw invalidOption(`ranksum ${this.command} has no option ${quote(name)}`, name);
      if (name in this.values) throw invalidOption(`${toFlag(name)} is given twice`, name);
      // A column's name is taken whole, even with a comma in it. Lists and objects need no parsing.
      if (flag.syntax === 'cross') this.values[name] = [value].flat().map((cross) => [cross].flat());
      else if (flag.syntax === 'columns') this.values[name] = [value].flat();
      else if (flag.syntax === 'switch' || typeof value === 'object') this.values[name] = value;
      else this.add(name, String(value));
    }
  }
}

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

/** One name is a column of values, or of lists of them. Several are a column per class. */
const oneOrMore = (names: string[]) => (names.length === 1 ? names[0] : names);

function splitClassColumns(name: string, text: string): string[] {
  try {
    return parseList(text);
  } catch {
    throw invalidOption(`${option(name)} has an empty name in ${quote(text)}`, name);
  }
}

/** Gives a few values the form that the library takes them in. */
function toOptions({ by, header, ...options }: Record<string, unknown>): JobFlags {
  for (const name of ['score', 'baseline', 'candidate'])
    if (options[name]) options[name] = oneOrMore(options[name] as string[]);
  // In any other task, a comma is a part of the one column's name.
  for (const name of options.task === 'multilabel' ? ['label', 'predicted'] : []) {
    const text = options[name];
    if (text && typeof text === 'string') options[name] = oneOrMore(splitClassColumns(name, text));
  }
  if (Array.isArray(by)) Object.assign(options, { by: [...new Set(by.flat())], slices: by });
  return header === false ? { ...options, header } : options;
}

function fitsArguments(count: number, usages: string[]): boolean {
  const most = usages.at(-1)?.includes('...') ? Infinity : usages.length;
  return count >= usages.filter((usage) => usage.startsWith('<')).length && count <= most;
}

/** Undefined for a line that does not follow a command's usage, such as one that asks for help. */
export function parseCommandLine([first, ...args]: string[]): Call | undefined {
  if (!Object.hasOwn(COMMANDS, first)) return undefined;
  const given = new FlagValues(first as CommandName);
  const { command, flags } = given;
  const names = new Map(Array.from(flags.keys(), (name) => [toFlag(name), name]));
  const withValues = [...names].filter(([word, name]) => args.includes(word) && flags.get(name)?.value);
  const options = Object.fromEntries(withValues.map(([word]) => [word.slice(2), { type: 'string' } as const]));
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });

  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const name = names.get(token.rawName);
    const takes = name && flags.get(name)?.value;
    if (!name || Boolean(takes) !== (token.value !== undefined)) return undefined;
    const { value = '', rawName, inlineValue } = token;
    // Otherwise `--html --json` would write a file of that name.
    const isFlag =
      names.has(value.split('=')[0]) || ((takes === 'file' || takes === 'folder') && /^--|^-h$/.test(value));
    if (isFlag && !inlineValue) {
      const remedy = `for that as its value, write ${rawName}=${value}`;
      throw invalidOption(`${option(name)} needs a value, but ${quote(value)} follows: ${remedy}`, name);
    }
    if (name === 'options') given.addFile(value);
    else given.add(name, value);
  }
  if (!fitsArguments(positionals.length, Object.keys(COMMANDS[command].arguments))) return undefined;

  const [own, ofJob]: Record<string, unknown>[] = [{}, {}];
  for (const [name, value] of Object.entries(given.values))
    (flags.get(name)?.effect || name in MODEL_FLAGS ? ofJob : own)[name] = value;
  return { command, paths: positionals, options: toOptions(ofJob), own };
}

/** Refuses a call that has one of the command's own flags together with another that rules it out. */
export function refuseBeside(
  { command, options, own }: Call,
  name: keyof OwnFlags,
  conflicts: (other: string) => boolean,
): void {
  const other = Object.keys({ ...own, ...options }).find(conflicts);
  if (own[name] === undefined || other === undefined) return;
  const [first, second] = [name, other].map((key) => flagUsage(key, listFlags(COMMANDS[command]).get(key) as Flag));
  throw invalidOption(`option '${first}' cannot be used with option '${second}'`);
}
