import { MAX_CLASSES } from '../columns/classes.js';
import { isMissing } from '../columns/keys.js';
import { quote, RanksumError } from '../errors.js';
import type { ReportOptions, RunOptions } from './types.js';

type Rule = [expected: string, accepts: (value: unknown) => boolean];

export function invalidOption(reason: string): RanksumError {
  return new RanksumError('INVALID_OPTION', reason);
}

function number(expected: string, accepts: (value: number) => boolean): Rule {
  return [expected, (value) => typeof value === 'number' && accepts(value)];
}

function whole(lowest: number, highest = Infinity): Rule {
  const range = highest < Infinity ? `from ${lowest} to ${highest}` : `of ${lowest} or more`;
  return number(`a whole number ${range}`, (value) => Number.isInteger(value) && value >= lowest && value <= highest);
}

export function oneOf(...choices: unknown[]): Rule {
  return [`${choices.length > 1 ? 'one of ' : ''}${choices.map(quote).join(', ')}`, (value) => choices.includes(value)];
}

export function listOf(expected: string, [, accepts]: Rule, least = 1): Rule {
  return [expected, (value) => Array.isArray(value) && value.length >= least && Array.from(value).every(accepts)];
}

export function either(expected: string, ...rules: Rule[]): Rule {
  return [expected, (value) => rules.some(([, accepts]) => accepts(value))];
}

export const TEXT: Rule = ['text', (value) => typeof value === 'string'];
const KEY: Rule = ['a number, string, bigint or boolean', (value) => !isMissing(value) && Object(value) !== value];
const SHARE = number('a number from 0 to 1', (value) => value >= 0 && value <= 1);
const RATE = number('a number above 0 and at most 1', (value) => value > 0 && value <= 1);
const INNER_SHARE = number('a number between 0 and 1', (value) => value > 0 && value < 1);

/** In the order in which a stored partial lists them. */
export const REPORT_RULES: Record<keyof ReportOptions, Rule> = {
  task: oneOf('binary', 'multiclass', 'regression', 'ranking'),
  metrics: listOf('a list of metric names', TEXT),
  include: listOf('a list of "confusion", "curves" and "thresholds"', oneOf('confusion', 'curves', 'thresholds'), 0),
  slices: listOf('a list of lists of column names', listOf('', TEXT), 0),
  mode: oneOf('exact', 'sketch'),
  sketchBins: whole(2, 2 ** 24),
  scoreType: oneOf('f32', 'f64'),
  missing: oneOf('error', 'drop'),
  positive: KEY,
  classes: either(`a count from 2 to ${MAX_CLASSES}, or a list of the labels`, whole(2), listOf('', KEY, 2)),
  average: oneOf('macro', 'micro', 'weighted'),
  threshold: number('a number', (value) => !Number.isNaN(value)),
  zeroDivision: number('a number from 0 to 1, or NaN', (value) => !(value < 0 || value > 1)),
  beta: number('a number above 0 and at most 1e100', (value) => value > 0 && value <= 1e100),
  k: whole(1),
  fpr: SHARE,
  precision: SHARE,
  maxFpr: RATE,
  maxPoints: either('a whole number of 2 or more', whole(2), oneOf(Infinity)),
  logits: oneOf(true, false),
  trainSampleRate: RATE,
  evalSampleRate: RATE,
  baseRate: INNER_SHARE,
  bins: whole(1, 1_000_000),
  binning: oneOf('quantile', 'uniform'),
  groupWeight: oneOf('rows', 'equal', 'positives'),
  gain: oneOf('linear', 'exponential'),
  zeroTargets: oneOf('skip'),
  level: INNER_SHARE,
};

export const RUN_RULES: Record<keyof RunOptions, Rule> = {
  threads: whole(1, 1024),
  memoryLimit: number('a number of bytes above 0', (value) => value > 0),
  tempDir: TEXT,
  signal: ['an AbortSignal', (value) => typeof (value as AbortSignal | null)?.throwIfAborted === 'function'],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

const RULES = new Map<string, Rule>(Object.entries({ ...REPORT_RULES, ...RUN_RULES }));

export function checkRule([expected, accepts]: Rule, value: unknown, subject: string): void {
  if (value !== undefined && !accepts(value))
    throw invalidOption(`${subject} must be ${expected}, found ${quote(value)}`);
}

/** An unknown name is refused, since a misspelt `weights` or `positive` would silently give another number. */
export function checkOption(name: string, value: unknown, subject = name): void {
  const rule = RULES.get(name);
  if (rule) checkRule(rule, value, subject);
  else if (value !== undefined) throw invalidOption(`unknown option ${quote(name)}`);
}

export function checkIsOptions(options: unknown): void {
  if (typeof options === 'object' && options !== null && !Array.isArray(options) && !ArrayBuffer.isView(options))
    return;
  throw invalidOption(`expected an object of options, found ${quote(options)}`);
}
