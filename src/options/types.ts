import type { GivenKeys, GivenNumbers, Key } from '../columns/types.js';
import type { Task } from '../results.js';

export type Average = 'macro' | 'micro' | 'weighted';
export type Include = 'confusion' | 'curves' | 'thresholds' | 'classes' | 'gains' | 'calibration';

/** The options that decide what a metric means. */
export interface MetricOptions {
  /** The positive label, where the labels are not 0/1, false/true or −1/1. */
  positive?: Key;
  /** A count (labels 0..n−1) or the labels in column order. The scores are then a matrix with a column for each. */
  classes?: number | readonly Key[];
  /** How the classes' values become one. The default is 'macro'. */
  average?: Average;
  /** A row is predicted positive when its probability, after `logits` and `trainSampleRate`, is at least this. */
  threshold?: number;
  /** The same for the scores as given. This is the scale of an operating point's `threshold`. */
  scoreThreshold?: number;
  /** The thresholds of a threshold table, on the scale of `threshold`. */
  thresholds?: readonly number[];
  /** What precision, recall and F are at 0/0. The default is 0. */
  zeroDivision?: number;
  /** How many times as much recall counts as precision in an F score. */
  beta?: number;
  /** How many of the highest scores count. */
  k?: number;
  /** The highest false positive rate allowed. */
  fpr?: number;
  /** The lowest precision allowed. */
  precision?: number;
  /** The lowest recall allowed. */
  recall?: number;
  /** Makes the AUC the standardised area up to this false positive rate. */
  maxFpr?: number;
  /** The most points in a curve. */
  maxPoints?: number;
  /** What a false alarm costs in `minimumCost`. The default is 1. */
  falsePositiveCost?: number;
  /** What a miss costs there. The default is 1. */
  falseNegativeCost?: number;
  /** Whether the scores are logits, not probabilities. */
  logits?: boolean;
  /** The share of negatives kept in the training data: maps each probability to p / (p + (1 − p) / r). */
  trainSampleRate?: number;
  /** The share of negatives kept in these rows: weights each negative by 1 / r. */
  evalSampleRate?: number;
  /** The positive rate that normalized entropy is measured against; by default that of the rows. */
  baseRate?: number;
  /** Whether a label may be anywhere from 0 to 1. */
  softLabels?: boolean;
  /** The number of bins in a calibration curve, a gains table or a stability index. The default is 10. */
  bins?: number;
  binning?: 'quantile' | 'uniform';
  /** The ascending edges of the calibration table's bins. The first bin starts at 0, and the last ends at 1. */
  binEdges?: readonly number[];
  /** What a group weighs in `groupAuc`. The default is its rows. */
  groupWeight?: 'rows' | 'equal' | 'positives';
  /** What a grade g earns in NDCG: g, or 2^g − 1. */
  gain?: 'linear' | 'exponential';
  /** The least grade that is relevant. By default any grade above 0 is. */
  relevantFrom?: number;
  /** 'skip' leaves the rows whose target is 0 out of MAPE. */
  zeroTargets?: 'skip';
  /** The quantile that a pinball loss is of. The default is 0.5. */
  quantile?: number;
  /** The power of a Tweedie deviance: 0, the default, is normal, 1 Poisson and 2 gamma. */
  power?: number;
  /** How a disagreement in Cohen's kappa grows with the distance between two classes. */
  kappaWeights?: 'linear' | 'quadratic';
  /** Whether a multiclass AUC sets each class against the rest or against each other one. */
  multiClass?: 'ovr' | 'ovo';
  /** With `classes`, 'wrong' counts any other predicted label, or none, as a miss. */
  unknownPredictions?: 'error' | 'wrong';
  /** In a multilabel task, 'skip' scores each class on the rows that have a label for it. */
  missingLabels?: 'skip';
  /** The confidence level of an interval. The default is 0.95. */
  level?: number;
}

/** The columns that a function takes among its options. */
export interface ColumnOptions {
  /** A weight for each row. Weight n equals repeating the row. */
  weights?: GivenNumbers;
  /** A key for each row, such as its user or query. */
  groups?: GivenKeys;
}

export interface FunctionOptions extends MetricOptions, ColumnOptions {
  /** Only needed for 'multilabel', and for 'regression' where a metric is also a binary one. */
  task?: Task;
}

/** The options that decide what a report holds. */
export interface ReportOptions extends MetricOptions {
  task?: Task;
  /** Names such as `rocAuc` and `ndcg@10`; `default` stands for the task's defaults. */
  metrics?: readonly string[];
  /** The tables and curves to add to the metrics. */
  include?: readonly Include[];
  /** @internal Like `include`, but left out where the rows or the state cannot serve them. */
  includeIfPossible?: readonly Include[];
  /** Lists of `by` names, each list a cross. By default each name alone. */
  slices?: readonly (readonly string[])[];
  /** Cuts `by` columns: `{ age: [18, 25] }` gives `<18`, `[18,25)` and `>=25`, and `{ time: 'day' }` gives dates. */
  cut?: Readonly<Record<string, readonly number[] | 'hour' | 'day' | 'week' | 'month'>>;
  /** An IANA name, for cuts, for `Date` objects, and for every time without an offset. Default UTC. */
  timeZone?: string;
  mode?: 'exact' | 'sketch';
  sketchBins?: number;
  /** 'f32' rounds the scores to single precision first. */
  scoreType?: 'f32' | 'f64';
  /** 'drop' leaves out rows with a null or NaN value, and counts them in `droppedRows`. */
  missing?: 'error' | 'drop';
  /** Adds a jackknife interval to every metric. Units, and a gate on `.low` or `.high`, imply it. */
  intervals?: boolean;
  /** The number of folds that the units are spread over. The default is 64. */
  folds?: number;
  /** Chooses another spread of the units over the folds. */
  seed?: number;
  /**
   * What whole weights mean to an interval without a unit: `counts` if a row stands for so many independent rows, and
   * `importance` if it is one row that matters more.
   */
  weightKind?: 'counts' | 'importance';
  /** Gates such as `rocAuc>=0.7`, `rocAuc.low>0` or `candidate.pcoc<=1.05`. */
  require?: readonly string[];
  /** Gates that every slice of at least `minRows` rows must pass. */
  requireEach?: readonly string[];
  /** With 'ignore', a joined input may hold labels that no row matches. */
  unusedLabels?: 'error' | 'ignore';
  /** The default is 100. */
  minRows?: number;
  /** The share of the rows whose slices `requireEach` may leave unjudged. By default 0.01, and no slice of 10,000 rows. */
  maxUnjudged?: number;
}

export interface Progress {
  /** The rows read so far. */
  rows: number;
  /** The share of the work done, from 0 to 1. Absent while the size of the input is unknown. */
  fraction?: number;
}

/** The options that decide how a job runs. They never change its result. */
export interface RunOptions {
  threads?: number;
  /** In bytes, over all workers. */
  memoryLimit?: number;
  tempDir?: string;
  /** Lets partials merge whose columns had other names. */
  ignoreColumnNames?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface EvaluateOptions extends ReportOptions, RunOptions {}

/** The options that name the columns of a table or a file, and choose its rows. A name may be a path: `preds.click`. */
export interface NamingOptions {
  /** The column of true labels, by default "label". In a multilabel task it may be one column per class. */
  label?: string | readonly string[];
  /** The column of scores, or one per class; by default "score", unless `predicted` is given. */
  score?: string | readonly string[];
  /** In place of `score`: a column of ranks, where 1 is the top. */
  rank?: string;
  /** The column of predicted labels. In a multilabel task it may be one column per class. */
  predicted?: string | readonly string[];
  weight?: string;
  group?: string;
  /** The column whose values are independent, such as the user. It implies `intervals`. */
  unit?: string;
  /** The column of the items in a group's list. An item twice in a group is then an error. */
  item?: string;
  /** The column of the number of trials among which the label counts the positives. */
  trials?: string;
  /** Columns of lists of one length in each row. Each position becomes a row. Without `group`, each input row is a group. */
  explode?: string | readonly string[];
  /** The column of the ids that each row's query got, best first. `baseline` and `candidate` stand for it. */
  retrieved?: string;
  /** The column of the ids that it should have got. It implies the ranking task. */
  relevant?: string;
  /** The columns to slice by. */
  by?: string | readonly string[];
  /** Conditions that a row must meet, such as `age>=18` and `country=DE,FR`. */
  where?: readonly string[];
  /** For a comparison of one model on two sets of rows: the conditions of each. */
  baselineWhere?: readonly string[];
  candidateWhere?: readonly string[];
  /** By column, the value that stands for a missing one. */
  fill?: Readonly<Record<string, Key>>;
}

/** The options that say how files are read. */
export interface ReadingOptions {
  format?: 'csv' | 'tsv' | 'jsonl' | 'parquet' | 'arrow' | 'npy' | 'trec';
  delimiter?: string;
  /** False where the file has no header row: columns then go by number, from 1. */
  header?: boolean;
  /** How a quote is written inside a quoted field, or 'none' where no field is quoted. */
  quote?: 'double' | 'backslash' | 'none';
  /** A label that `TextDecoder` knows. The default is UTF-8. */
  encoding?: string;
  /** More files, by the name under which their columns appear: `{ truth: path }` gives `truth.clicked`. */
  join?: Readonly<Record<string, string>>;
  /** The key columns of `join`. */
  on?: string | readonly string[];
  /** Pairs the rows of `join` by position. */
  inOrder?: boolean;
  /** The names of the joined inputs that have no header row. */
  headerless?: string | readonly string[];
  /** A file of (group, item, label) that grades a ranking. */
  judgments?: string;
  /** With `judgments`, in place of a comparison's files: two runs, which need not share their items. */
  baselineRun?: string;
  candidateRun?: string;
}

export interface TableOptions extends EvaluateOptions, NamingOptions {}

export interface FileOptions extends TableOptions, ReadingOptions {}

/** What may differ between the models of one target. */
export interface ModelOptions
  extends Pick<
    TableOptions,
    'score' | 'rank' | 'retrieved' | 'predicted' | 'logits' | 'trainSampleRate' | 'threshold' | 'scoreThreshold'
  > {}

/** A column of scores, one for each class, or options of the model's own. */
type WrittenModel = string | readonly string[] | ModelOptions;

export interface ComparedModels {
  /** The model to beat. */
  baseline: string | readonly string[];
  candidate: string | readonly string[];
  /** Whether the two columns hold predicted labels, not scores. */
  asLabels?: boolean;
}

/** The options that make a comparison one of two sets of rows. */
export type TwoSides = Required<Pick<NamingOptions, 'baselineWhere' | 'candidateWhere'>>;

export interface CompareOptions extends Omit<FileOptions, 'score' | 'predicted'>, ComparedModels {}

/** One thing that is predicted, and the models that predict it. */
export interface PlanTarget extends ReportOptions, NamingOptions {
  models: Readonly<Record<string, WrittenModel>>;
  /** The model that the others are compared with. Without one, each has a report of its own. */
  baseline?: string;
}

/** Any option may stand at the top. A target overrides the plan, and a model its target. */
export interface PlanOptions extends Omit<TableOptions, 'memoryLimit'>, ReadingOptions {
  /** In bytes, or such as `'512MB'`. */
  memoryLimit?: number | string;
  $schema?: string;
  /** For the command: the files to read, from the plan's folder. */
  files?: string | readonly string[];
  targets: Readonly<Record<string, PlanTarget>>;
}

export interface SearchOptions {
  /** The columns in which to look for segments. Numbers and times are cut at quantiles, unless `cut` says otherwise. */
  search: string | readonly string[];
  /** By default `rocAuc` for a binary task, and else the task's first. */
  metric?: string;
  /** The most columns in one segment: 3. */
  depth?: number;
  /** The most segments to give: 5. */
  top?: number;
}

/** Those of `compare`, in either form, or of `evaluate`, where each segment is set against the other rows. */
export interface ExplainOptions extends TableOptions, Partial<ComparedModels>, SearchOptions {}

export interface AllOptions extends TableOptions, ReadingOptions, Partial<SearchOptions> {}

export type Plan = PlanOptions;
