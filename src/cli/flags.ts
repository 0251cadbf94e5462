// A flag is a row of the option table, or one of the few that only the command has.
import type { Spelling } from '../errors.js';
import { OPTION_ROWS, type OptionRow, type Syntax } from '../options/table.js';
import type { AllOptions, ComparedModels } from '../options/types.js';

export type Flag = Partial<OptionRow> & { help?: string };

/** Without a name for its value, it is a switch. */
export function ownFlag(help: string, value?: string, syntax: Syntax = value ? 'text' : 'switch'): Flag {
  return { help, value, syntax };
}

export const OUTPUT_FLAGS = {
  details: ownFlag('also print every metric of every slice and model'),
  json: ownFlag('print JSON in place of the tables'),
  html: ownFlag('also write a page with charts; - prints it', 'file'),
  markdown: ownFlag('also write a summary for a pull request; - prints it', 'file'),
  csv: ownFlag('also write a line for each value; - prints them', 'file'),
};

export const MODEL_FLAGS = {
  baseline: ownFlag('the scores of the model to beat', 'columns', 'columns'),
  candidate: ownFlag('the scores of the new model', 'columns', 'columns'),
  asLabels: ownFlag('both hold predicted labels, not scores'),
};

/** The values of the flags that go to the library. */
export type JobFlags = AllOptions & Partial<ComparedModels>;

/** The values of the flags that the command keeps to itself. */
export interface OwnFlags {
  details?: boolean;
  json?: boolean;
  html?: string;
  markdown?: string;
  csv?: string;
  output?: string;
  plan?: string;
  rows?: number;
}

/** Whether a stored partial can be asked this anew. */
export const isQuestion = (name: string): boolean =>
  OPTION_ROWS.get(name)?.effect === 'question' || name === 'intervals';

export function toFlag(name: string): string {
  const kebab = name.replace(/[A-Z]/g, '-$&').toLowerCase();
  // A switch that is on by default has a flag that turns it off.
  return OPTION_ROWS.get(name)?.default === true ? `--no-${kebab}` : `--${kebab}`;
}

/** Such as `--label <column>`. */
export const flagUsage = (name: string, { value }: Flag): string => toFlag(name) + (value ? ` <${value}>` : '');

export const asFlag: Spelling = (name, value) => {
  // The crosses have no flag of their own.
  const flag = toFlag(name === 'slices' ? 'by' : name);
  if (value === undefined || OPTION_ROWS.get(name)?.syntax === 'switch') return flag;
  return /^[\w=.,-]+$/.test(value) ? `${flag} ${value}` : `${flag} '${value}'`;
};
