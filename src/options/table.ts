// Every option, once. Its type, its validation, its flag, its key in a plan and what a partial stores all come from here.
// An editor shows an option's comment, and the command's help the text in its row.
import { MAX_CLASSES } from '../columns/classes.js';
import { SPANS } from '../columns/cut.js';
import { canonicalZone } from '../columns/time/zones.js';
import type { Progress } from '../results.js';
import {
  either,
  KEY,
  listRule,
  makeRule,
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

/** How the text of a flag becomes a value. See src/cli/values.ts. */
export type Syntax = 'switch' | 'text' | 'number' | 'numberOrNaN' | 'classes' | 'size' | ListSyntax;
type ListSyntax = 'texts' | 'numbers' | 'names' | 'columns' | 'cross' | 'namedTexts' | 'cuts';

/** What an option's value may be, its flag's syntax, and what the help calls the value. Without a syntax, it has no flag. */
type Form<Value> = [rule: Rule<Value>, syntax?: Syntax, value?: string];

interface Traits {
  default?: unknown;
  /** A value that means the same as leaving the option out. */
  neutral?: unknown;
  /** Whether the models of one target may differ in it. */
  ofModel?: boolean;
  /** A value as the flag takes it. */
  example?: string;
}

export interface Description<Value = unknown> extends Traits {
  rule: Rule<Value>;
  syntax?: Syntax;
  value?: string;
  /** Without help, only a program can give it. */
  help?: string;
}

function row<Value, More extends Traits = object>([rule, syntax, value]: Form<Value>, help?: string, more?: More) {
  return { rule, syntax, value, help, ...more } as Description<Value> & More;
}

const NUMBER = number('a number');
const numeric = (value: string, rule = NUMBER): Form<number> => [rule, 'number', value];
const count = (least: number, most?: number) => numeric('count', whole(least, most));
const text = (value: string): Form<string> => [TEXT, 'text', value];
const texts = (value: string): Form<readonly string[]> => [listRule(`a list of ${value}s`, TEXT, 0), 'texts', value];
const names = (syntax: Syntax, value: string): Form<string | readonly string[]> => [NAMES, syntax, value];
const choice = <Choice extends string>(value: string, ...all: Choice[]): Form<Choice> => [oneOf(...all), 'text', value];
const ascending = (what: string, edge: Rule<number>) =>
  refined(listRule(`a list of ${what} in ascending order`, edge), (edges) =>
    edges.every((each, at) => Number.isFinite(each) && (at === 0 || each > edges[at - 1])),
  );

const ON_OFF: Form<boolean> = [SWITCH, 'switch'];
const COLUMN = text('column');
const COLUMNS = names('columns', 'columns');
const SHARE = number('a number from 0 to 1', { minimum: 0, maximum: 1 });
const INNER_SHARE = number('a number between 0 and 1', { exclusiveMinimum: 0, exclusiveMaximum: 1 });
const RATE = numeric('rate', number('a number above 0 and at most 1', { exclusiveMinimum: 0, maximum: 1 }));
const COST = numeric('cost', number('a number from 0 to 1e100', { minimum: 0, maximum: 1e100 }));
const BETA = number('a number above 0 and at most 1e100', { exclusiveMinimum: 0, maximum: 1e100 });
const POWER = either('a number of at most 0, or at least 1', number('', { maximum: 0 }), number('', { minimum: 1 }));
const CROSS = either(NAMES.expected, TEXT, listRule('', TEXT, 0));
const CLASSES = either(`a count from 2 to ${MAX_CLASSES}, or a list of the labels`, whole(2), listRule('', KEY, 2));
const CUT = either('', ascending('finite numbers', NUMBER), oneOf(...SPANS));
const CUTS = recordRule('an object that gives each column ascending edges, or hour, day, week or month', CUT);
const ZONE = refined(
  { ...TEXT, expected: 'an IANA time zone, such as Europe/Berlin' },
  (name) => canonicalZone(name) !== undefined,
);
const SECTION = oneOf('confusion', 'curves', 'thresholds', 'classes', 'gains', 'calibration');
const SECTIONS = listRule(`a list, each ${SECTION.expected}`, SECTION, 0);
const SIGNAL = makeRule<AbortSignal>('an AbortSignal', (value) => typeof Object(value).throwIfAborted === 'function');
const LISTENER = makeRule<(progress: Progress) => void>('a function', (value) => typeof value === 'function');
const ofModel = true;

/** The options, by what they act on. */
// biome-ignore format: one option a line
export const BY_EFFECT = {
  /** Which columns and rows are taken. */
  naming: {
    /** The column of true labels, by default "label". In a multilabel task it may be one column per class. */
    label: row(names('text', 'column'), 'true labels, targets or grades (default: label)'),
    /** The column of scores, or one per class; by default "score", unless `predicted` is given. */
    score: row(COLUMNS, 'a number or a list per row, or a column per class (default: score)', { ofModel }),
    /** In place of `score`: a column of ranks, where 1 is the top. */
    rank: row(COLUMN, 'places where 1 is the top, instead of scores', { ofModel }),
    /** The column of predicted labels. In a multilabel task it may be one column per class. */
    predicted: row(names('text', 'column'), 'predicted labels', { ofModel }),
    weight: row(COLUMN, 'row weights'),
    group: row(COLUMN, 'user or query ids, for the per-group metrics'),
    /** The column whose values are independent, such as the user. It implies `intervals`. */
    unit: row(COLUMN, 'ids that are independent, such as users; implies intervals'),
    /** The column of the items in a group's list. An item twice in a group is then an error. */
    item: row(COLUMN, "the items in a group's list"),
    /** The column of the number of trials among which the label counts the positives. */
    trials: row(COLUMN, 'the label counts the positives among this many trials'),
    /** Columns of lists of one length in each row. Each position becomes a row. Without `group`, each input row is a group. */
    explode: row(COLUMNS, 'lists of one length in each row; each position becomes a row'),
    /** The column of the ids that each row's query got, best first. `baseline` and `candidate` stand for it. */
    retrieved: row(COLUMN, "a list of the ids that a row's query got, best first", { ofModel }),
    /** The column of the ids that it should have got. It implies the ranking task. */
    relevant: row(COLUMN, 'a list of the ids that it should have got'),
    /** The columns to slice by. */
    by: row([CROSS, 'cross', 'columns'], 'also report each slice', { example: 'country,device for each pair' }),
    /** Conditions that a row must meet, such as `age>=18` and `country=DE,FR`. */
    where: row(texts('condition'), 'take only the rows that meet this', { example: "'age>=18' or 'country=DE,FR'" }),
    /** For a comparison of one model on two sets of rows: the conditions of each. */
    baselineWhere: row(texts('condition'), 'compare two sets of rows, in place of two models', { example: "'day=1'" }),
    candidateWhere: row(texts('condition'), 'the other set of rows'),
    /** By column, the value that stands for a missing one. */
    fill: row([recordRule('an object of values by column', KEY), 'namedTexts', 'column=value'], 'the value for a missing one'),
  },

  /** How files become columns. */
  reading: {
    format: row(choice('format', 'csv', 'tsv', 'jsonl', 'parquet', 'arrow', 'npy', 'trec'), 'csv, tsv, jsonl, parquet, arrow, npy or trec'),
    delimiter: row(text('character'), 'the separator in a text file; "tab" for a tab'),
    /** False where the file has no header row: columns then go by number, from 1. */
    header: row(ON_OFF, 'without a header, columns go by number, from 1', { default: true }),
    /** How a quote is written inside a quoted field, or 'none' where no field is quoted. */
    quote: row(choice('style', 'double', 'backslash', 'none'), 'a quote inside quotes: double, backslash or none'),
    /** A label that `TextDecoder` knows. The default is UTF-8. */
    encoding: row(text('label'), 'of a text file (default: utf-8)'),
    /** More files, by the name under which their columns appear: `{ truth: path }` gives `truth.clicked`. */
    join: row([recordRule('an object of paths by name', TEXT), 'namedTexts', 'name=path'], 'more columns from another file'),
    /** The key columns of `join`. */
    on: row(COLUMNS, 'the key columns of a join'),
    /** Pairs the rows of `join` by position. */
    inOrder: row(ON_OFF, 'join rows by their position'),
    /** The names of the joined inputs that have no header row. */
    headerless: row(names('names', 'names'), 'the joined inputs that have no header'),
    /** A file of (group, item, label) that grades a ranking. */
    judgments: row(text('file'), 'the (group, item, label) rows that grade a ranking'),
    /** With `judgments`, in place of a comparison's files: two runs, which need not share their items. */
    baselineRun: row(text('file'), 'to compare two runs by their judgments: the run to beat'),
    candidateRun: row(text('file'), 'the new run'),
  },

  /** What the rows mean. Partials that differ in one of these never merge. */
  meaning: {
    task: row(choice('task', 'binary', 'multiclass', 'multilabel', 'regression', 'ranking'), 'binary (default), multiclass, multilabel, regression or ranking'),
    /** The positive label, where the labels are not 0/1, false/true or −1/1. */
    positive: row([KEY, 'text', 'label'], 'needed unless labels are 0/1, false/true or -1/1'),
    /** A count (labels 0..n−1) or the labels in column order. The scores are then a matrix with a column for each. */
    classes: row([CLASSES, 'classes', 'classes'], 'a count, or the labels in the order of the scores'),
    /** Whether the scores are logits, not probabilities. */
    logits: row(ON_OFF, 'the scores are logits', { neutral: false, ofModel }),
    /** The share of negatives kept in the training data: maps each probability to p / (p + (1 − p) / r). */
    trainSampleRate: row(RATE, 'the share of negatives kept in training', { neutral: 1, ofModel }),
    /** The share of negatives kept in these rows: weights each negative by 1 / r. */
    evalSampleRate: row(RATE, 'the share of negatives kept in these rows', { neutral: 1 }),
    /** Whether a label may be anywhere from 0 to 1. */
    softLabels: row(ON_OFF, 'a label may be anywhere from 0 to 1', { neutral: false }),
    /** With `classes`, 'wrong' counts any other predicted label, or none, as a miss. */
    unknownPredictions: row(choice('policy', 'error', 'wrong'), 'wrong: a prediction outside the classes is a miss', { neutral: 'error' }),
    /** In a multilabel task, 'skip' scores each class on the rows that have a label for it. */
    missingLabels: row(choice('policy', 'skip'), 'skip: score each class on its labelled rows'),
    /** 'f32' rounds the scores to single precision first. */
    scoreType: row(choice('type', 'f32', 'f64'), 'f32 rounds the scores to single precision', { neutral: 'f64' }),
    /** Cuts `by` columns: `{ age: [18, 25] }` gives `<18`, `[18,25)` and `>=25`, and `{ time: 'day' }` gives dates. */
    cut: row([CUTS, 'cuts', 'column=cut'], 'slice a number at ascending edges, or a time by hour, day, week or month', { example: 'age=18,25' }),
    /** An IANA name, for cuts, for `Date` objects, and for every time without an offset. Default UTC. */
    timeZone: row([ZONE, 'text', 'zone'], 'of cuts, and of times without an offset: Europe/Berlin (default: UTC)'),
    mode: row(choice('mode', 'exact', 'sketch'), 'exact, or sketch: bounded size, with bounds', { default: 'exact' }),
  },

  /** What is kept of the rows. Partials merge if what they keep is the same. */
  state: {
    /** 'drop' leaves out rows with a null or NaN value, and counts them in `droppedRows`. */
    missing: row(choice('policy', 'error', 'drop'), 'error, or drop such rows and count them', { default: 'error' }),
    sketchBins: row(count(2, 2 ** 24), 'per slice and class', { default: 65536 }),
    /** Lists of `by` names, each list a cross. By default each name alone. */
    slices: row([listRule('a list of lists of column names', listRule('', TEXT), 0)], 'the crosses of the by columns'),
    /** A row is predicted positive when its probability, after `logits` and `trainSampleRate`, is at least this. */
    threshold: row(numeric('probability'), 'positive from this probability up (default: 0.5)', { ofModel }),
    /** The same for the scores as given. This is the scale of an operating point's `threshold`. */
    scoreThreshold: row(numeric('score'), 'the same for the scores as given, before logits and corrections', { ofModel }),
    /** The least grade that is relevant. By default any grade above 0 is. */
    relevantFrom: row(numeric('grade', number('a number above 0', { exclusiveMinimum: 0 })), 'the least grade that is relevant (default: any above 0)'),
    /** Adds an interval to every metric. Units, and a gate on `.low` or `.high`, imply it. */
    intervals: row(ON_OFF, 'add an interval to every metric'),
    /** The number of folds that the units are spread over. The default is 64. */
    folds: row(count(2, 4096), 'that the units are dealt into', { default: 64 }),
    /** Chooses another spread of the units over the folds. */
    seed: row(numeric('number', whole(0, 2 ** 32 - 1)), 'of the hash that puts a unit in its fold', { default: 0 }),
  },

  /** Only what is read from the states at the end, so a stored partial can be asked anew. */
  question: {
    /**
     * What whole weights mean to an interval without a unit: `counts` if a row stands for so many independent rows, and
     * `importance` if it is one row that matters more.
     */
    weightKind: row(choice('kind', 'counts', 'importance'), 'whole weights are counts of independent rows, or importance'),
    /** Names such as `rocAuc` and `ndcg@10`; `default` stands for the task's defaults. */
    metrics: row([listRule('a list of metric names', TEXT), 'names', 'names'], "the metrics; default stands for the task's", { example: 'default,fBeta@2' }),
    /** The tables and curves to add to the metrics. */
    include: row([SECTIONS, 'names', 'parts'], 'any of confusion, curves, thresholds, classes, gains and calibration'),
    /** @internal Like `include`, but left out where the rows or the state cannot serve them. */
    includeIfPossible: row([SECTIONS]),
    /** Gates such as `rocAuc>=0.7`, `rocAuc.low>0` or `candidate.pcoc<=1.05`. */
    require: row(texts('gate'), 'fail unless this holds', { example: "'rocAuc>=0.7'" }),
    /** Gates that every slice of at least `minRows` rows must pass. */
    requireEach: row(texts('gate'), 'fail unless this holds in every slice', { example: "'rocAuc.high>=0'" }),
    /** With 'ignore', a joined input may hold labels that no row matches. */
    unusedLabels: row(choice('policy', 'error', 'ignore'), 'ignore: allow joined labels that no row matches', { neutral: 'error' }),
    /** The default is 100. */
    minRows: row(count(0), 'smaller slices are not judged', { default: 100 }),
    /** The share of the rows whose slices `requireEach` may leave unjudged. By default 0.01, and no slice of 10,000 rows. */
    maxUnjudged: row(numeric('rate', SHARE), 'the share of the rows whose slices may go unjudged (default: 0.01)'),
    /** The confidence level of an interval. The default is 0.95. */
    level: row(numeric('level', INNER_SHARE), 'of a confidence interval', { default: 0.95 }),
    /** How the classes' values become one. The default is 'macro'. */
    average: row(choice('average', 'macro', 'micro', 'weighted'), 'over classes: macro (default), micro or weighted'),
    /** Whether a multiclass AUC sets each class against the rest or against each other one. */
    multiClass: row(choice('scheme', 'ovr', 'ovo'), 'for rocAuc: each class against the rest (ovr, default) or each other (ovo)', { neutral: 'ovr' }),
    /** What precision, recall and F are at 0/0. The default is 0. */
    zeroDivision: row([either('a number from 0 to 1, or NaN', SHARE, oneOf(NaN)), 'numberOrNaN', 'value'], 'precision, recall and F at 0/0', { default: 0 }),
    /** How many times as much recall counts as precision in an F score. */
    beta: row(numeric('number', BETA), 'for fBeta and bestFBeta', { neutral: 1 }),
    /** How many of the highest scores count. */
    k: row(count(1), 'the cut-off of the top-k metrics'),
    /** The highest false positive rate allowed. */
    fpr: row(numeric('rate', SHARE), 'for recallAtFpr'),
    /** The lowest precision allowed. */
    precision: row(numeric('rate', SHARE), 'for recallAtPrecision'),
    /** The lowest recall allowed. */
    recall: row(numeric('rate', SHARE), 'for precisionAtRecall and fprAtRecall'),
    /** Makes the AUC the standardised area up to this false positive rate. */
    maxFpr: row(RATE, 'makes rocAuc the standardised partial area', { neutral: 1 }),
    /** What a false alarm costs in `minimumCost`. The default is 1. */
    falsePositiveCost: row(COST, 'for minimumCost', { default: 1 }),
    /** What a miss costs there. The default is 1. */
    falseNegativeCost: row(COST, 'for minimumCost', { default: 1 }),
    /** The thresholds of a threshold table, on the scale of `threshold`. */
    thresholds: row([listRule('a list of numbers', NUMBER), 'numbers', 'numbers'], 'add a table of the decisions at each'),
    /** The most points in a curve. */
    maxPoints: row(numeric('count', either('a whole number of 2 or more', whole(2), oneOf(Infinity))), 'the most points in a curve'),
    /** The positive rate that normalized entropy is measured against; by default that of the rows. */
    baseRate: row(numeric('rate', INNER_SHARE), 'what normalizedEntropy is measured against'),
    /** The number of bins in a calibration curve, a gains table or a stability index. The default is 10. */
    bins: row(count(1, 1_000_000), 'of calibration and gains', { default: 10 }),
    binning: row(choice('binning', 'quantile', 'uniform'), 'of calibration: quantile or uniform', { default: 'quantile' }),
    /** The ascending edges of the calibration table's bins. The first bin starts at 0, and the last ends at 1. */
    binEdges: row([ascending('probabilities', SHARE), 'numbers', 'numbers'], 'of the calibration table, in ascending order'),
    /** What a group weighs in `groupAuc`. The default is its rows. */
    groupWeight: row(choice('weight', 'rows', 'equal', 'positives'), 'for groupAuc: rows, equal or positives', { default: 'rows' }),
    /** What a grade g earns in NDCG: g, or 2^g − 1. */
    gain: row(choice('gain', 'linear', 'exponential'), 'for ndcg: linear or exponential', { default: 'linear' }),
    /** 'skip' leaves the rows whose target is 0 out of MAPE. */
    zeroTargets: row(choice('policy', 'skip'), 'skip: mape leaves out rows whose target is 0'),
    /** The quantile that a pinball loss is of. The default is 0.5. */
    quantile: row(numeric('quantile', SHARE), 'for pinballLoss (default: 0.5)'),
    /** The power of a Tweedie deviance: 0, the default, is normal, 1 Poisson and 2 gamma. */
    power: row(numeric('power', refined(POWER, Number.isFinite)), 'for tweedieDeviance (default: 0)'),
    /** How a disagreement in Cohen's kappa grows with the distance between two classes. */
    kappaWeights: row(choice('weights', 'linear', 'quadratic'), 'for cohenKappa: linear or quadratic'),
  },

  /** Only `explain` takes these. */
  search: {
    /** The columns in which to look for segments. Numbers and times are cut at quantiles, unless `cut` says otherwise. */
    search: row(COLUMNS, 'the columns in which to look for segments'),
    /** By default `rocAuc` for a binary task, and else the task's first. */
    metric: row(text('name'), "the metric to explain (default: rocAuc, or the task's first)"),
    /** The most columns in one segment: 3. */
    depth: row(count(1, 6), 'the most columns in one segment', { default: 3 }),
    /** The most segments to give: 5. */
    top: row(count(1, 100), 'the most segments to give', { default: 5 }),
  },

  /** Only time and memory, never the result. */
  run: {
    threads: row(count(1, 1024), 'the most threads to use'),
    /** In bytes, over all workers. */
    memoryLimit: row([number('a number of bytes above 0', { exclusiveMinimum: 0 }), 'size', 'size'], 'such as 512MB; beyond it, rows spill to disk'),
    tempDir: row(text('folder'), 'where they spill'),
    /** Lets partials merge whose columns had other names. */
    ignoreColumnNames: row(ON_OFF, 'merge partials whose columns had other names'),
    signal: row([SIGNAL]),
    onProgress: row([LISTENER]),
  },
};

export type OptionTable = typeof BY_EFFECT;
export type Effect = keyof OptionTable;
export type OptionRow = Description & { effect: Effect };

export const OPTION_ROWS: ReadonlyMap<string, OptionRow> = new Map(
  Object.entries(BY_EFFECT).flatMap(([effect, rows]) =>
    Object.entries<Description>(rows).map(([name, own]) => [name, Object.assign(own, { effect: effect as Effect })]),
  ),
);

/** The options that decide a report. */
export type ReportTable = OptionTable['meaning'] & OptionTable['state'] & OptionTable['question'];
export const OPTIONS = Object.fromEntries(OPTION_ROWS) as unknown as ReportTable &
  OptionTable['search'] &
  OptionTable['run'];
