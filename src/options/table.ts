// Every option, once. Validation, the command's flags, plans and their schema, and what a partial stores all read this.

import { MAX_CLASSES } from '../columns/classes.js';
import { SPANS } from '../columns/cut.js';
import { canonicalZone } from '../columns/time/zones.js';
import {
  either,
  KEY,
  listOf,
  NAMES,
  number,
  oneOf,
  type Rule,
  recordOf,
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
 */
export type Effect = 'reading' | 'naming' | 'meaning' | 'state' | 'question' | 'run';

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
  /** For the flag's help and the plan's schema alike. */
  help: string;
  /** A value as the flag takes it. */
  example?: string;
  default?: unknown;
  /** A value that means the same as leaving the option out. */
  neutral?: unknown;
  /** Whether the models of one target may differ in it. */
  ofModel?: boolean;
  /** Whether only a program can give it. */
  hidden?: boolean;
}

type Form = Pick<OptionRow, 'rule' | 'syntax' | 'value'>;

function row(effect: Effect, form: Form, help: string, more?: Partial<OptionRow>): OptionRow {
  return { effect, ...form, help, ...more };
}

const numeric = (value: string, rule: Rule): Form => ({ rule, syntax: 'number', value });
const choice = (value: string, ...choices: string[]): Form => ({ rule: oneOf(...choices), syntax: 'text', value });
const text = (value: string): Form => ({ rule: TEXT, syntax: 'text', value });
const texts = (value: string): Form => ({ rule: listOf(`a list of ${value}s`, TEXT, 0), syntax: 'texts', value });
const count = (least: number, most?: number): Form => numeric('count', whole(least, most));

const ON_OFF: Form = { rule: SWITCH, syntax: 'switch' };
const COLUMN = text('column');
const COLUMNS: Form = { rule: NAMES, syntax: 'columns', value: 'columns' };
const NUMBER = number('a number');
const SHARE = numeric('rate', number('a number from 0 to 1', { minimum: 0, maximum: 1 }));
const RATE = numeric('rate', number('a number above 0 and at most 1', { exclusiveMinimum: 0, maximum: 1 }));
const INNER_SHARE = number('a number between 0 and 1', { exclusiveMinimum: 0, exclusiveMaximum: 1 });
const COST = numeric('cost', number('a number from 0 to 1e100', { minimum: 0, maximum: 1e100 }));
const ascending = (what: string, edge: Rule): Rule =>
  refined<number[]>(listOf(`a list of ${what} in ascending order`, edge), (edges) =>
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
const SECTIONS = listOf(`a list, each ${SECTION.expected}`, SECTION, 0);
const ofModel = true;
const hidden = true;

function ofProgram(expected: string, accepts: Rule['accepts']): OptionRow {
  return row('run', { rule: { expected, accepts, schema: {} } }, '', { hidden });
}

// biome-ignore format: one option a line
export const OPTIONS: Record<keyof AllOptions, OptionRow> = {
  label: row('naming', { ...COLUMN, rule: NAMES }, 'true labels, targets or grades (default: label)'),
  score: row('naming', COLUMNS, 'a number or a list per row, or a column per class (default: score)', { ofModel }),
  rank: row('naming', COLUMN, 'places where 1 is the top, instead of scores', { ofModel }),
  predicted: row('naming', { ...COLUMN, rule: NAMES }, 'predicted labels', { ofModel }),
  weight: row('naming', COLUMN, 'row weights'),
  group: row('naming', COLUMN, 'user or query ids, for the per-group metrics'),
  unit: row('naming', COLUMN, 'ids that are independent, such as users; implies intervals'),
  item: row('naming', COLUMN, "the items in a group's list"),
  trials: row('naming', COLUMN, 'the label counts the positives among this many trials'),
  by: row('naming', { rule: either(NAMES.expected, TEXT, listOf('', TEXT, 0)), syntax: 'cross', value: 'columns' }, 'also report each slice', { example: 'country,device for each pair' }),
  where: row('naming', texts('condition'), 'take only the rows that meet this', { example: "'age>=18' or 'country=DE,FR'" }),
  baselineWhere: row('naming', texts('condition'), 'compare two sets of rows, in place of two models', { example: "'day=1'" }),
  candidateWhere: row('naming', texts('condition'), 'the other set of rows'),
  fill: row('naming', { rule: recordOf('an object of values by column', KEY), syntax: 'namedTexts', value: 'column=value' }, 'the value for a missing one'),

  format: row('reading', choice('format', 'csv', 'tsv', 'jsonl', 'parquet', 'arrow', 'npy', 'trec'), 'csv, tsv, jsonl, parquet, arrow, npy or trec'),
  delimiter: row('reading', text('character'), 'the separator in a text file; "tab" for a tab'),
  header: row('reading', ON_OFF, 'without a header, columns go by number, from 1', { default: true }),
  quote: row('reading', choice('style', 'double', 'backslash', 'none'), 'a quote inside quotes: double, backslash or none'),
  encoding: row('reading', text('label'), 'of a text file (default: utf-8)'),
  join: row('reading', { rule: recordOf('an object of paths by name', TEXT), syntax: 'namedTexts', value: 'name=path' }, 'more columns from another file'),
  on: row('reading', COLUMNS, 'the key columns of a join'),
  inOrder: row('reading', ON_OFF, 'join rows by their position'),
  headerless: row('reading', { rule: NAMES, syntax: 'names', value: 'names' }, 'the joined inputs that have no header'),
  judgments: row('reading', text('file'), 'the (group, item, label) rows that grade a ranking'),
  baselineRun: row('reading', text('file'), 'to compare two runs by their judgments: the run to beat'),
  candidateRun: row('reading', text('file'), 'the new run'),

  task: row('meaning', choice('task', 'binary', 'multiclass', 'multilabel', 'regression', 'ranking'), 'binary (default), multiclass, multilabel, regression or ranking'),
  positive: row('meaning', { rule: KEY, syntax: 'text', value: 'label' }, 'needed unless labels are 0/1, false/true or -1/1'),
  classes: row('meaning', { rule: either(`a count from 2 to ${MAX_CLASSES}, or a list of the labels`, whole(2), listOf('', KEY, 2)), syntax: 'classes', value: 'classes' }, 'a count, or the labels in the order of the scores'),
  logits: row('meaning', ON_OFF, 'the scores are logits', { neutral: false, ofModel }),
  trainSampleRate: row('meaning', RATE, 'the share of negatives kept in training', { neutral: 1, ofModel }),
  evalSampleRate: row('meaning', RATE, 'the share of negatives kept in these rows', { neutral: 1 }),
  softLabels: row('meaning', ON_OFF, 'a label may be anywhere from 0 to 1', { neutral: false }),
  unknownPredictions: row('meaning', choice('policy', 'error', 'wrong'), 'wrong: a prediction outside the classes is a miss', { neutral: 'error' }),
  scoreType: row('meaning', choice('type', 'f32', 'f64'), 'f32 rounds the scores to single precision', { neutral: 'f64' }),
  cut: row('meaning', { rule: recordOf('an object that gives each column ascending edges, or hour, day, week or month', either('', EDGES, oneOf(...SPANS))), syntax: 'cuts', value: 'column=cut' }, 'slice a number at ascending edges, or a time by hour, day, week or month', { example: 'age=18,25' }),
  timeZone: row('meaning', { ...text('zone'), rule: ZONE }, 'of cuts, and of times without an offset: Europe/Berlin (default: UTC)'),
  mode: row('meaning', choice('mode', 'exact', 'sketch'), 'exact, or sketch: bounded size, with bounds', { default: 'exact' }),

  missing: row('state', choice('policy', 'error', 'drop'), 'error, or drop such rows and count them', { default: 'error' }),
  sketchBins: row('state', count(2, 2 ** 24), 'per slice and class', { default: 65536 }),
  slices: row('state', { rule: listOf('a list of lists of column names', listOf('', TEXT), 0) }, 'the crosses of the by columns'),
  threshold: row('state', numeric('probability', NUMBER), 'positive from this probability up (default: 0.5)', { ofModel }),
  scoreThreshold: row('state', numeric('score', NUMBER), 'the same for the scores as given, before logits and corrections', { ofModel }),
  relevantFrom: row('state', numeric('grade', number('a number above 0', { exclusiveMinimum: 0 })), 'the least grade that is relevant (default: any above 0)'),
  intervals: row('state', ON_OFF, 'add an interval to every metric'),
  folds: row('state', count(2, 4096), 'that the units are dealt into', { default: 64 }),
  seed: row('state', numeric('number', whole(0, 2 ** 32 - 1)), 'of the hash that puts a unit in its fold', { default: 0 }),
  weightKind: row('state', choice('kind', 'counts', 'importance'), 'whole weights are counts of independent rows, or importance'),

  metrics: row('question', { rule: listOf('a list of metric names', TEXT), syntax: 'names', value: 'names' }, "the metrics; default stands for the task's", { example: 'default,fBeta@2' }),
  include: row('question', { rule: SECTIONS, syntax: 'names', value: 'parts' }, 'any of confusion, curves, thresholds, classes, gains and calibration'),
  includeIfPossible: row('question', { rule: SECTIONS }, '', { hidden }),
  require: row('question', texts('gate'), 'fail unless this holds', { example: "'rocAuc>=0.7'" }),
  requireEach: row('question', texts('gate'), 'fail unless this holds in every slice', { example: "'rocAuc.high>=0'" }),
  unusedLabels: row('question', choice('policy', 'error', 'ignore'), 'ignore: allow joined labels that no row matches', { neutral: 'error' }),
  minRows: row('question', count(0), 'smaller slices are not judged', { default: 100 }),
  maxUnjudged: row('question', SHARE, 'the share of the rows whose slices may go unjudged (default: 0.01)'),
  level: row('question', numeric('level', INNER_SHARE), 'of a confidence interval', { default: 0.95 }),
  average: row('question', choice('average', 'macro', 'micro', 'weighted'), 'over classes: macro (default), micro or weighted'),
  multiClass: row('question', choice('scheme', 'ovr', 'ovo'), 'for rocAuc: each class against the rest (ovr, default) or each other (ovo)', { neutral: 'ovr' }),
  zeroDivision: row('question', { rule: either('a number from 0 to 1, or NaN', SHARE.rule, oneOf(NaN)), syntax: 'numberOrNaN', value: 'value' }, 'precision, recall and F at 0/0', { default: 0 }),
  beta: row('question', numeric('number', number('a number above 0 and at most 1e100', { exclusiveMinimum: 0, maximum: 1e100 })), 'for fBeta and bestFBeta', { neutral: 1 }),
  k: row('question', count(1), 'the cut-off of the top-k metrics'),
  fpr: row('question', SHARE, 'for recallAtFpr'),
  precision: row('question', SHARE, 'for recallAtPrecision'),
  recall: row('question', SHARE, 'for precisionAtRecall and fprAtRecall'),
  maxFpr: row('question', RATE, 'makes rocAuc the standardised partial area', { neutral: 1 }),
  falsePositiveCost: row('question', COST, 'for minimumCost', { default: 1 }),
  falseNegativeCost: row('question', COST, 'for minimumCost', { default: 1 }),
  thresholds: row('question', { rule: listOf('a list of numbers', NUMBER), syntax: 'numbers', value: 'numbers' }, 'add a table of the decisions at each'),
  maxPoints: row('question', numeric('count', either('a whole number of 2 or more', whole(2), oneOf(Infinity))), 'the most points in a curve'),
  baseRate: row('question', numeric('rate', INNER_SHARE), 'what normalizedEntropy is measured against'),
  bins: row('question', count(1, 1_000_000), 'of calibration and gains', { default: 10 }),
  binning: row('question', choice('binning', 'quantile', 'uniform'), 'of calibration: quantile or uniform', { default: 'quantile' }),
  binEdges: row('question', { rule: BIN_EDGES, syntax: 'numbers', value: 'numbers' }, 'of the calibration table, in ascending order'),
  groupWeight: row('question', choice('weight', 'rows', 'equal', 'positives'), 'for groupAuc: rows, equal or positives', { default: 'rows' }),
  gain: row('question', choice('gain', 'linear', 'exponential'), 'for ndcg: linear or exponential', { default: 'linear' }),
  zeroTargets: row('question', choice('policy', 'skip'), 'skip: mape leaves out rows whose target is 0'),
  quantile: row('question', numeric('quantile', SHARE.rule), 'for pinballLoss (default: 0.5)'),
  power: row('question', numeric('power', POWER), 'for tweedieDeviance (default: 0)'),
  kappaWeights: row('question', choice('weights', 'linear', 'quadratic'), 'for cohenKappa: linear or quadratic'),

  threads: row('run', count(1, 1024), 'the most threads to use'),
  memoryLimit: row('run', { rule: number('a number of bytes above 0', { exclusiveMinimum: 0 }), syntax: 'size', value: 'size' }, 'such as 512MB; beyond it, rows spill to disk'),
  tempDir: row('run', text('folder'), 'where they spill'),
  ignoreColumnNames: row('run', ON_OFF, 'merge partials whose columns had other names'),
  signal: ofProgram('an AbortSignal', (value) => typeof (value as AbortSignal | null)?.throwIfAborted === 'function'),
  onProgress: ofProgram('a function', (value) => typeof value === 'function'),
};

export const OPTION_ROWS = new Map(Object.entries(OPTIONS)) as ReadonlyMap<string, OptionRow>;
