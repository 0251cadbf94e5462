// The options that each way in takes. The table says what each one is.
import type { GivenKeys, GivenNumbers } from '../columns/types.js';
import type { Description, OptionTable, ReportTable } from './table.js';

/** The options of some rows of the table, with their comments. */
type Given<Table> = { [Name in keyof Table]?: Table[Name] extends Description<infer Value> ? Value : never };

/** The options that decide what a report holds. */
export interface ReportOptions extends Given<ReportTable> {}

export type Include = NonNullable<ReportOptions['include']>[number];

type OfGates = 'require' | 'requireEach' | 'minRows' | 'maxUnjudged';
type OfIntervals = 'intervals' | 'folds' | 'seed' | 'weightKind';
type OfRows = 'slices' | 'cut' | 'timeZone' | 'mode' | 'sketchBins' | 'scoreType' | 'missing' | 'unusedLabels';
type OfReports = 'task' | 'metrics' | 'include' | 'includeIfPossible' | OfGates | OfIntervals | OfRows;

/** The options that decide what a metric means. */
export interface MetricOptions extends Omit<ReportOptions, OfReports> {}

/** The columns that a function takes among its options. */
export interface ColumnOptions {
  /** A weight for each row. Weight n equals repeating the row. */
  weights?: GivenNumbers;
  /** A key for each row, such as its user or query. */
  groups?: GivenKeys;
}

export interface FunctionOptions extends MetricOptions, ColumnOptions {
  /** Only needed for 'multilabel', and for 'regression' where a metric is also a binary one. */
  task?: ReportOptions['task'];
}

/** The options that decide how a job runs. They never change its result. */
export interface RunOptions extends Given<OptionTable['run']> {}

/** The options that name the columns of a table or a file, and choose its rows. A name may be a path: `preds.click`. */
export interface NamingOptions extends Given<OptionTable['naming']> {}

/** The options that say how files are read. */
export interface ReadingOptions extends Given<OptionTable['reading']> {}

export interface EvaluateOptions extends ReportOptions, RunOptions {}
export interface TableOptions extends EvaluateOptions, NamingOptions {}
export interface FileOptions extends TableOptions, ReadingOptions {}
export interface AllOptions extends FileOptions, Given<OptionTable['search']> {}

type AllRows = OptionTable['naming'] & ReportTable;
type OfModel = { [Name in keyof AllRows]: AllRows[Name] extends { ofModel: boolean } ? Name : never }[keyof AllRows];

/** What may differ between the models of one target. */
export interface ModelOptions extends Pick<TableOptions, OfModel> {}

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
  /** Each is a column of scores, one for each class, or options of the model's own. */
  models: Readonly<Record<string, string | readonly string[] | ModelOptions>>;
  /** The model that the others are compared with. Without one, each has a report of its own. */
  baseline?: string;
}

/** A plan as it is written. Any option may stand at the top. A target overrides the plan, and a model its target. */
export interface PlanOptions extends Omit<FileOptions, 'memoryLimit'> {
  /** In bytes, or such as `'512MB'`. */
  memoryLimit?: number | string;
  $schema?: string;
  /** For the command: the files to read, from the plan's folder. */
  files?: string | readonly string[];
  targets: Readonly<Record<string, PlanTarget>>;
}

/** Those of `compare`, in either form, or of `evaluate`, where each segment is set against the other rows. */
export interface ExplainOptions
  extends TableOptions,
    Partial<ComparedModels>,
    Pick<AllOptions, 'metric' | 'depth' | 'top'>,
    Required<Pick<AllOptions, 'search'>> {}
