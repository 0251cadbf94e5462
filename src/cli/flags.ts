// The command's flags, made from the option table.
import { type Command, Option } from 'commander';
import { option, quote, type Spelling } from '../errors.js';
import { describeOption } from '../options/help.js';
import { invalidOption } from '../options/rules.js';
import { type Effect, OPTION_ROWS, type OptionRow } from '../options/table.js';
import type { AllOptions } from '../options/types.js';
import { PARSERS, type Parser, parseList, SINGLE_VALUES } from './values.js';

const HEADINGS: Record<Effect, string> = {
  naming: 'Columns and rows:',
  reading: 'Files:',
  meaning: 'What the rows mean:',
  state: 'What is kept of them:',
  question: 'What is reported:',
  search: 'The search:',
  run: 'Resources:',
};

export const ALL_EFFECTS = Object.keys(HEADINGS) as Effect[];

function toFlag(name: string): string {
  const kebab = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  // A switch that is on by default has a flag that turns it off.
  return OPTION_ROWS.get(name)?.default === true ? `--no-${kebab}` : `--${kebab}`;
}

export const asFlag: Spelling = (name, value) => {
  // The crosses have no flag of their own.
  const flag = toFlag(name === 'slices' ? 'by' : name);
  if (value === undefined || OPTION_ROWS.get(name)?.syntax === 'switch') return flag;
  return /^[\w=.,-]+$/.test(value) ? `${flag} ${value}` : `${flag} '${value}'`;
};

/** A flag that takes one value. Two different ones are refused, since either may be the one that was meant. */
export function singleFlag(syntax: string, help: string, parse: (text: string) => unknown = String): Option {
  const flag = new Option(syntax, help);
  let earlier: string | undefined;
  return flag.argParser((text) => {
    if (earlier !== undefined && earlier !== text)
      throw invalidOption(
        `${flag.long} takes one value, but is given ${quote(earlier)} and ${quote(text)}: leave one out`,
      );
    earlier = text;
    return parse(text);
  });
}

export function listFlag(syntax: string, help: string, parse: Parser): Option {
  return new Option(syntax, help).argParser<unknown>((text, earlier) => parse(text, earlier as never));
}

function makeFlag(name: string, { syntax, effect, value, default: fallback }: OptionRow): Option {
  const { help, example } = describeOption(name);
  if (syntax === 'switch' || syntax === undefined) return new Option(toFlag(name), help).default(undefined);
  const words = `${toFlag(name)} <${value}>`;
  const text = `${help}${example ? `: ${example}` : ''}${fallback === undefined ? '' : ` (default: ${fallback})`}`;
  const single = SINGLE_VALUES[syntax as keyof typeof SINGLE_VALUES];
  // How a job runs changes no number, so there a later flag may replace an earlier one, such as a script's default.
  if (single) return (effect === 'run' ? listFlag : singleFlag)(words, text, single);
  // A list of names can be repeated too, but commas are the usual way.
  return listFlag(words, /^(columns|names|numbers)$/.test(syntax) ? text : `${text}; repeatable`, PARSERS[syntax]);
}

/** Adds the flags of the options that `wanted` chooses. Those of a search are only offered with `searches`. */
export function addOptionFlags(
  command: Command,
  wanted: (name: string, row: OptionRow) => boolean,
  searches = false,
): void {
  for (const [name, row] of OPTION_ROWS)
    if (row.syntax && (searches || row.effect !== 'search') && wanted(name, row))
      command.addOption(makeFlag(name, row).helpGroup(HEADINGS[row.effect]));
}

export const FILES = 'CSV, TSV, JSON, Parquet or Arrow files, folders of them, or - for standard input';

/** One name is a column of scores, or of lists of them; several are a column per class. */
export function oneOrMore(names: string[]): string | string[] {
  return names.length === 1 ? names[0] : names;
}

function columnsIn(text: string, name: string): string | string[] {
  try {
    return oneOrMore(parseList(text));
  } catch {
    throw invalidOption(`${option(name)} has an empty name in ${quote(text)}`, name);
  }
}

/** The library's options for the flags that come from the table. */
export function flagsToOptions(flags: object): AllOptions {
  const { by, score, header, ...options } = flags as { by?: string[][]; score?: string[]; header?: boolean };
  const { task, label, predicted } = flags as AllOptions;
  // In any other task, a comma is a part of the one column's name.
  const perClass = Object.entries(task === 'multilabel' ? { label, predicted } : {}).flatMap(([name, text]) =>
    text && typeof text === 'string' ? [[name, columnsIn(text, name)]] : [],
  );
  return {
    ...options,
    ...Object.fromEntries(perClass),
    ...(header === false && { header }),
    ...(score && { score: oneOrMore(score) }),
    ...(by && { by: [...new Set(by.flat())], slices: by }),
  };
}

/** The parser would take a flag for the value of the one before it, and `--html --json` would write a file of that name. */
export function checkValues({ commands }: Command, [name, ...words]: readonly string[]): void {
  const flags = commands.find((command) => command.name() === name)?.options ?? [];
  const find = (word: string | undefined): Option | undefined => flags.find(({ long }) => long === word?.split('=')[0]);
  for (let at = 0; at < words.length && words[at] !== '--'; at++) {
    const flag = words[at].includes('=') ? undefined : find(words[at]);
    if (!flag?.required) continue;
    const next = words[++at];
    const isPath = /<(file|folder)>$/.test(flag.flags);
    if (!find(next) && !(isPath && /^--|^-h$/.test(next ?? ''))) continue;
    const key = flag.attributeName();
    throw invalidOption(
      `${option(key)} needs a value, but ${quote(next)} follows: for that as its value, write ${flag.long}=${next}`,
      key,
    );
  }
}
