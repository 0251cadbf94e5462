// Every option, once. Validation, the command's flags, plans and their schema, and what a partial stores all read this.

import { MAX_CLASSES } from '../columns/classes.js';
import { SPANS } from '../columns/cut.js';
import { canonicalZone } from '../columns/time/zones.js';
import {
  either,
  KEY,
  listRule,
  NAMES,
  number,
  oneOf,
  type Rule,
  recordRule,
  refined,
  SWITCH,
  TEXT,
  whole,
} from './rules.js';
import type { AllOptions } from './types.js';

/**
 * What an option acts on.
 * - reading: how files become columns. naming: which columns and rows are taken. run: only time and memory.
 * - meaning: what the rows mean. Partials that differ in one never merge.
 * - state: what is kept of the rows. Partials merge if what they keep is the same.
 * - question: only what is read from the state at the end, so a stored partial can be asked anew.
 * - search: only `explain` takes it.
 */
export type Effect = 'reading' | 'naming' | 'meaning' | 'state' | 'question' | 'search' | 'run';

/** How the text of a flag becomes a value. See src/cli/values.ts. */
export type Syntax =
  | 'switch'
  | 'text'
  | 'texts'
  | 'number'
  | 'numberOrNaN'
  | 'numbers'
  | 'names'
  | 'columns'
  | 'cross'
  | 'classes'
  | 'size'
  | 'namedTexts'
  | 'cuts';

export interface OptionRow {
  effect: Effect;
  rule: Rule;
  /** Without a syntax, it has no flag. */
  syntax?: Syntax;
  /** What the flag's value is called in the help. */
  value?: string;
  default?: unknown;
  /** A value that means the same as leaving the option out. */
  neutral?: unknown;
  /** Whether the models of one target may differ in it. */
  ofModel?: boolean;
  /** Whether only a program can give it. */
  hidden?: boolean;
}

type OptionSyntax = Pick<OptionRow, 'rule' | 'syntax' | 'value'>;

function row(effect: Effect, form: OptionSyntax, more?: Partial<OptionRow>): OptionRow {
  return { effect, ...form, ...more };
}

const numeric = (value: string, rule: Rule): OptionSyntax => ({ rule, syntax: 'number', value });
const choice = (value: string, ...choices: string[]): OptionSyntax => ({
  rule: oneOf(...choices),
  syntax: 'text',
  value,
});
const text = (value: string): OptionSyntax => ({ rule: TEXT, syntax: 'text', value });
const texts = (value: string): OptionSyntax => ({
  rule: listRule(`a list of ${value}s`, TEXT, 0),
  syntax: 'texts',
  value,
});
const count = (least: number, most?: number): OptionSyntax => numeric('count', whole(least, most));

const ON_OFF: OptionSyntax = { rule: SWITCH, syntax: 'switch' };
const COLUMN = text('column');
const COLUMNS: OptionSyntax = { rule: NAMES, syntax: 'columns', value: 'columns' };
const NUMBER = number('a number');
const SHARE = numeric('rate', number('a number from 0 to 1', { minimum: 0, maximum: 1 }));
const RATE = numeric('rate', number('a number above 0 and at most 1', { exclusiveMinimum: 0, maximum: 1 }));
const INNER_SHARE = number('a number between 0 and 1', { exclusiveMinimum: 0, exclusiveMaximum: 1 });
const COST = numeric('cost', number('a number from 0 to 1e100', { minimum: 0, maximum: 1e100 }));
const ascending = (what: string, edge: Rule): Rule =>
  refined<number[]>(listRule(`a list of ${what} in ascending order`, edge), (edges) =>
    edges.every((each, at) => Number.isFinite(each) && (at === 0 || each > edges[at - 1])),
  );
const EDGES = ascending('finite numbers', NUMBER);
const BIN_EDGES = ascending('probabilities', SHARE.rule);
const POWER = refined(
  either('a number of at most 0, or at least 1', number('', { maximum: 0 }), number('', { minimum: 1 })),
  Number.isFinite,
);
const ZONE = refined<string>(
  { ...TEXT, expected: 'an IANA time zone, such as Europe/Berlin' },
  (name) => canonicalZone(name) !== undefined,
);
const SECTION = oneOf('confusion', 'curves', 'thresholds', 'classes', 'gains', 'calibration');
const SECTIONS = listRule(`a list, each ${SECTION.expected}`, SECTION, 0);
const ofModel = true;
const hidden = true;

function ofProgram(expected: string, accepts: Rule['accepts']): OptionRow {
  return row('run', { rule: { expected, accepts, schema: {} } }, { hidden });
}

// biome-ignore format: one option a line
export const OPTIONS: Record<keyof AllOptions, OptionRow> = {
  label: row('naming', { ...COLUMN, rule: NAMES }),
  score: row('naming', COLUMNS, { ofModel }),
  rank: row('naming', COLUMN, { ofModel }),
  predicted: row('naming', { ...COLUMN, rule: NAMES }, { ofModel }),
  weight: row('naming', COLUMN),
  group: row('naming', COLUMN),
  unit: row('naming', COLUMN),
  item: row('naming', COLUMN),
  trials: row('naming', COLUMN),
  explode: row('naming', COLUMNS),
  retrieved: row('naming', COLUMN, { ofModel }),
  relevant: row('naming', COLUMN),
  by: row('naming', { rule: either(NAMES.expected, TEXT, listRule('', TEXT, 0)), syntax: 'cross', value: 'columns' }),
  where: row('naming', texts('condition')),
  baselineWhere: row('naming', texts('condition')),
  candidateWhere: row('naming', texts('condition')),
  fill: row('naming', { rule: recordRule('an object of values by column', KEY), syntax: 'namedTexts', value: 'column=value' }),

  format: row('reading', choice('format', 'csv', 'tsv', 'jsonl', 'parquet', 'arrow', 'npy', 'trec')),
  delimiter: row('reading', text('character')),
  header: row('reading', ON_OFF, { default: true }),
  quote: row('reading', choice('style', 'double', 'backslash', 'none')),
  encoding: row('reading', text('label')),
  join: row('reading', { rule: recordRule('an object of paths by name', TEXT), syntax: 'namedTexts', value: 'name=path' }),
  on: row('reading', COLUMNS),
  inOrder: row('reading', ON_OFF),
  headerless: row('reading', { rule: NAMES, syntax: 'names', value: 'names' }),
  judgments: row('reading', text('file')),
  baselineRun: row('reading', text('file')),
  candidateRun: row('reading', text('file')),

  task: row('meaning', choice('task', 'binary', 'multiclass', 'multilabel', 'regression', 'ranking')),
  positive: row('meaning', { rule: KEY, syntax: 'text', value: 'label' }),
  classes: row('meaning', { rule: either(`a count from 2 to ${MAX_CLASSES}, or a list of the labels`, whole(2), listRule('', KEY, 2)), syntax: 'classes', value: 'classes' }),
  logits: row('meaning', ON_OFF, { neutral: false, ofModel }),
  trainSampleRate: row('meaning', RATE, { neutral: 1, ofModel }),
  evalSampleRate: row('meaning', RATE, { neutral: 1 }),
  softLabels: row('meaning', ON_OFF, { neutral: false }),
  unknownPredictions: row('meaning', choice('policy', 'error', 'wrong'), { neutral: 'error' }),
  missingLabels: row('meaning', choice('policy', 'skip')),
  scoreType: row('meaning', choice('type', 'f32', 'f64'), { neutral: 'f64' }),
  cut: row('meaning', { rule: recordRule('an object that gives each column ascending edges, or hour, day, week or month', either('', EDGES, oneOf(...SPANS))), syntax: 'cuts', value: 'column=cut' }),
  timeZone: row('meaning', { ...text('zone'), rule: ZONE }),
  mode: row('meaning', choice('mode', 'exact', 'sketch'), { default: 'exact' }),

  missing: row('state', choice('policy', 'error', 'drop'), { default: 'error' }),
  sketchBins: row('state', count(2, 2 ** 24), { default: 65536 }),
  slices: row('state', { rule: listRule('a list of lists of column names', listRule('', TEXT), 0) }),
  threshold: row('state', numeric('probability', NUMBER), { ofModel }),
  scoreThreshold: row('state', numeric('score', NUMBER), { ofModel }),
  relevantFrom: row('state', numeric('grade', number('a number above 0', { exclusiveMinimum: 0 }))),
  intervals: row('state', ON_OFF),
  folds: row('state', count(2, 4096), { default: 64 }),
  seed: row('state', numeric('number', whole(0, 2 ** 32 - 1)), { default: 0 }),
  weightKind: row('question', choice('kind', 'counts', 'importance')),

  metrics: row('question', { rule: listRule('a list of metric names', TEXT), syntax: 'names', value: 'names' }),
  include: row('question', { rule: SECTIONS, syntax: 'names', value: 'parts' }),
  includeIfPossible: row('question', { rule: SECTIONS }, { hidden }),
  require: row('question', texts('gate')),
  requireEach: row('question', texts('gate')),
  unusedLabels: row('question', choice('policy', 'error', 'ignore'), { neutral: 'error' }),
  minRows: row('question', count(0), { default: 100 }),
  maxUnjudged: row('question', SHARE),
  level: row('question', numeric('level', INNER_SHARE), { default: 0.95 }),
  average: row('question', choice('average', 'macro', 'micro', 'weighted')),
  multiClass: row('question', choice('scheme', 'ovr', 'ovo'), { neutral: 'ovr' }),
  zeroDivision: row('question', { rule: either('a number from 0 to 1, or NaN', SHARE.rule, oneOf(NaN)), syntax: 'numberOrNaN', value: 'value' }, { default: 0 }),
  beta: row('question', numeric('number', number('a number above 0 and at most 1e100', { exclusiveMinimum: 0, maximum: 1e100 })), { neutral: 1 }),
  k: row('question', count(1)),
  fpr: row('question', SHARE),
  precision: row('question', SHARE),
  recall: row('question', SHARE),
  maxFpr: row('question', RATE, { neutral: 1 }),
  falsePositiveCost: row('question', COST, { default: 1 }),
  falseNegativeCost: row('question', COST, { default: 1 }),
  thresholds: row('question', { rule: listRule('a list of numbers', NUMBER), syntax: 'numbers', value: 'numbers' }),
  maxPoints: row('question', numeric('count', either('a whole number of 2 or more', whole(2), oneOf(Infinity)))),
  baseRate: row('question', numeric('rate', INNER_SHARE)),
  bins: row('question', count(1, 1_000_000), { default: 10 }),
  binning: row('question', choice('binning', 'quantile', 'uniform'), { default: 'quantile' }),
  binEdges: row('question', { rule: BIN_EDGES, syntax: 'numbers', value: 'numbers' }),
  groupWeight: row('question', choice('weight', 'rows', 'equal', 'positives'), { default: 'rows' }),
  gain: row('question', choice('gain', 'linear', 'exponential'), { default: 'linear' }),
  zeroTargets: row('question', choice('policy', 'skip')),
  quantile: row('question', numeric('quantile', SHARE.rule)),
  power: row('question', numeric('power', POWER)),
  kappaWeights: row('question', choice('weights', 'linear', 'quadratic')),

  search: row('search', COLUMNS),
  metric: row('search', text('name')),
  depth: row('search', count(1, 6), { default: 3 }),
  top: row('search', count(1, 100), { default: 5 }),

  threads: row('run', count(1, 1024)),
  memoryLimit: row('run', { rule: number('a number of bytes above 0', { exclusiveMinimum: 0 }), syntax: 'size', value: 'size' }),
  tempDir: row('run', text('folder')),
  ignoreColumnNames: row('run', ON_OFF),
  signal: ofProgram('an AbortSignal', (value) => typeof (value as AbortSignal | null)?.throwIfAborted === 'function'),
  onProgress: ofProgram('a function', (value) => typeof value === 'function'),
};

export const OPTION_ROWS = new Map(Object.entries(OPTIONS)) as ReadonlyMap<string, OptionRow>;
